#include "report/sections.h"

#include "base/strings.h"
#include "catalog/dtype.h"
#include "matrix/tally.h"
#include "report/opening.h"

#include <string.h>

const char *const STATUS_MARKS[STATUS_COUNT] = {"yes", "part", "stub", "no", "-", "?"};

static void count_row(Page *page, const char *name, Tally tally, const Tally *all, gboolean has_coverage) {
    page_cell_text(page, name);
    page_cell(page);
    if (has_coverage)
        page_printf(page, "%.1f%%", tally_percent(tally.working, tally.cells));
    for (int status = 0; status < STATUS_COUNT; status++) {
        page_cell(page);
        if (all->of_status[status] > 0 || status == STATUS_SUPPORTED ||
            (status == STATUS_MISSING && has_coverage))
            page_printf(page, "%u", tally.of_status[status]);
    }
    page_cell(page);
    if (all->assumed > 0)
        page_printf(page, "%u", tally.assumed);
    page_cell(page);
    if (all->waived > 0)
        page_printf(page, "%u", tally.waived);
}

void section_summary(Page *page, const Selection *selection, gboolean with_tests) {
    const Report *report = selection->report;
    page_heading(page, "Op coverage: %u op%s, %u backend%s", report->rows->len, plural(report->rows->len),
                 report->backends->len, plural(report->backends->len));
    if (with_tests && report->test_count > 0)
        page_printf(page, ", %d test%s", report->test_count, plural(report->test_count));
    Tally all = tally_overall(report);
    gboolean has_coverage = report_has_coverage(report);
    page_table(page, G_MAXUINT,
               (const char *[]){"backend", "coverage", "supported", "partial", "stub", "rejected", "missing",
                                "unknown", "assumed", "waived", NULL});
    for (guint column = 0; column < selection->columns->len; column++)
        count_row(page, selection_name(selection, column),
                  tally_of(report, selection_backend(selection, column)), &all, has_coverage);
    if (selection->columns->len > 1 && selection->columns->len == report->backends->len)
        count_row(page, "overall", all, &all, has_coverage);
    if (selection->rows->len < report->rows->len) {
        page_paragraph(page);
        page_printf(page, "The filters keep %u of the %u ops.", selection->rows->len, report->rows->len);
    }
}

void section_matrix(Page *page, const Selection *selection, Markup markup) {
    if (selection->rows->len == 0)
        return;
    gboolean brief = markup == MARKUP_TERMINAL;
    page_heading(page, "Ops by backend");
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    g_ptr_array_add(titles, "op");
    for (guint column = 0; column < selection->columns->len; column++)
        g_ptr_array_add(titles, (char *)selection_name(selection, column));
    g_ptr_array_add(titles, "test");
    page_table(page, G_MAXUINT, strings_terminated(titles));
    g_autoptr(GPtrArray) rows = selection_rows_by_class(selection);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (i == 0 || !g_str_equal(row->class, ((Row *)rows->pdata[i - 1])->class))
            page_group(page, row->class);
        page_cell(page);
        phrase_op(page, row, NULL);
        for (guint column = 0; column < selection->columns->len; column++) {
            const Cell *cell = selection_cell(selection, row, column).cell;
            page_cell(page);
            page_status(page, cell->status, (brief ? STATUS_MARKS : STATUS_NAMES)[cell->status],
                        cell_best(cell));
            if (cell_is_assumed(cell))
                page_text(page, brief ? "*" : " (assumed)");
        }
        const Test *test = row_running_test(row);
        page_cell(page);
        if (test != NULL && brief)
            page_text(page, "yes");
        else if (test != NULL)
            page_place(page, test->file, test->line);
    }
    page_paragraph(page);
    Tally all = tally_overall(selection->report);
    for (int status = 0; brief && status < STATUS_COUNT; status++) {
        if (all.of_status[status] == 0 || g_str_equal(STATUS_MARKS[status], STATUS_NAMES[status]))
            continue;
        page_separate(page, ", ");
        page_status(page, status, STATUS_MARKS[status], NULL);
        page_printf(page, " = %s", STATUS_NAMES[status]);
    }
    if (brief && all.assumed > 0)
        page_text(page, ", * = assumed");
}

static void dtype_grid(Page *page, const Selection *selection, guint column) {
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    g_autoptr(GPtrArray) untyped = g_ptr_array_new();
    g_autoptr(GArray) cells = selection_column(selection, column, WORKING_STATUSES);
    for (guint i = 0; i < cells->len; i++) {
        CellAt at = g_array_index(cells, CellAt, i);
        for (guint d = 0; d < at.cell->dtypes->len; d++)
            strings_add_once(titles, at.cell->dtypes->pdata[d]);
        if (at.cell->dtypes->len == 0)
            g_ptr_array_add(untyped, (char *)at.row->name);
    }
    dtypes_sort(titles);
    g_ptr_array_insert(titles, 0, "op");
    page_heading(page, "Dtypes in %s", selection_name(selection, column));
    page_table(page, G_MAXUINT, strings_terminated(titles));
    const char *class = NULL;
    for (guint i = 0; i < cells->len; i++) {
        CellAt at = g_array_index(cells, CellAt, i);
        if (at.cell->dtypes->len == 0)
            continue;
        if (g_strcmp0(class, at.row->class) != 0)
            page_group(page, class = at.row->class);
        page_cell(page);
        phrase_op(page, at.row, at.cell);
        page_text(page, cell_is_assumed(at.cell) ? " (assumed)" : NULL);
        for (guint d = 1; d < titles->len; d++) {
            Status status =
                strings_contain(at.cell->dtypes, titles->pdata[d]) ? STATUS_SUPPORTED : STATUS_MISSING;
            page_cell(page);
            page_status(page, status, STATUS_MARKS[status], NULL);
        }
    }
    page_paragraph(page);
    page_text(page, cells->len == 0 ? "No op works." : untyped->len > 0 ? "Dtypes not known: " : NULL);
    g_ptr_array_sort(untyped, strings_compare);
    phrase_ops(page, selection->report, untyped, selection_name(selection, column));
}

void section_dtypes(Page *page, const Selection *selection) {
    for (guint column = 0; column < selection->columns->len; column++)
        dtype_grid(page, selection, column);
}
