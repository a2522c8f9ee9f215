#include "sample.h"

#include "logic/when.h"
#include "report/changes.h"
#include "report/json.h"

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

Cond sample_when(Report *report, const char *op, const char *backend, const char *when) {
    g_autofree char *text = g_strdelimit(g_strdup(when), "'", '"');
    g_autoptr(cJSON) json = json_parse(text, "when", NULL);
    Cell *cell = sample_cell(report, op, backend);
    Logic *logic = ((Backend *)report->backends->pdata[report_find_backend(report, backend)])->logic;
    cr_assert(logic_from_json(logic, json, "when", &cell->when, NULL), "%s", text);
    cell->has_when = TRUE;
    return cell->accepts = cell->strict = cell->when;
}

Report *sample_read(const char *text, GError **error) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "report.json", NULL);
    scratch_write(folder, "report.json", text);
    return report_read_json(path, error);
}

Report *sample_stored(const Report *report) {
    g_autofree char *json = sample_render(report, format_json, (Style){0}, (Filter){0});
    Report *stored = sample_read(json, NULL);
    cr_assert_not_null(stored, "%s", json);
    return stored;
}

void assert_changes(const Report *before, const Report *after, const char *expected) {
    g_autoptr(GArray) changes = diff_reports(before, after);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        g_autofree char *text = change_describe(&g_array_index(changes, Change, i));
        g_string_append_printf(all, "%s%s\n", g_array_index(changes, Change, i).regression ? "!" : "", text);
    }
    cr_assert(g_str_equal(all->str, expected), "got:\n%sexpected:\n%s", all->str, expected);
}
