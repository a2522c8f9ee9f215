#include "sample.h"

static const char *const BACKENDS[] = {"cpu", "npu", "gpu", "dsp"};
static const char LETTERS[] = "sptrmu";

Report *sample_report(const char *grid) {
    Report *report = report_new();
    g_auto(GStrv) rows = g_strsplit(grid, " ", -1);
    for (size_t i = 0; i < strlen(strchr(rows[0], ':') + 1); i++)
        report_add_backend(report, BACKENDS[i]);
    for (int line = 1; rows[line - 1] != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(rows[line - 1], ":", 2);
        Row *row = report_add_row(report, parts[0], g_str_equal(parts[0], "add") ? "binary" : "unary");
        Test test = {"test.py", line,      report_printf(report, "test_%s", row->name),
                     row->name, TEST_RUNS, FALSE};
        g_array_append_val(row->tests, test);
        for (guint i = 0; i < row->cells->len; i++) {
            Cell *cell = row->cells->pdata[i];
            cell->status = strchr(LETTERS, parts[1][i]) - LETTERS;
            Evidence evidence = {report_printf(report, "%s.c", BACKENDS[i]),
                                 line * 10,
                                 row->name,
                                 row->name,
                                 "{op}",
                                 NULL,
                                 NULL};
            if (cell->status < STATUS_MISSING)
                g_array_append_val(cell->evidence, evidence);
        }
    }
    report_sort_rows(report);
    return report;
}

Cell *sample_cell(Report *report, const char *op, const char *backend) {
    return report_find_row(report, op)->cells->pdata[report_find_backend(report, backend)];
}

Finding *sample_finding(Report *report, const char *id, const char *op, const char *backend) {
    Finding finding = {id, op, backend, "cpu.c", 7, "look here", NULL};
    g_array_append_val(report->findings, finding);
    return &g_array_index(report->findings, Finding, report->findings->len - 1);
}

char *sample_render(const Report *report, Render *format, Style style, Filter filter) {
    g_autoptr(Selection) selection = selection_new(report, &filter, NULL);
    cr_assert_not_null(selection);
    GString *out = g_string_new(NULL);
    style.width = style.width > 0 ? style.width : 100;
    format(out, selection, &style);
    return g_string_free(out, FALSE);
}
