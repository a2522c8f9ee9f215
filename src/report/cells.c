#include "report/sections.h"

enum { SHORT_LIST = 12 };

void phrase_op(Page *page, const Row *row, const Cell *cell) {
    const char *spelling = row_spelling(row, cell);
    page_text(page, spelling);
    if (spellings_are_alike(spelling, row->name))
        return;
    page_glue(page);
    page_printf(page, "(%s)", row->name);
}

void phrase_op_named(Page *page, const Report *report, const char *op, const char *backend) {
    const Row *row = report_find_row(report, op);
    int index = backend != NULL ? report_find_backend(report, backend) : -1;
    if (row == NULL)
        page_text(page, op);
    else
        phrase_op(page, row, index >= 0 ? row->cells->pdata[index] : NULL);
}

void phrase_ops(Page *page, const Report *report, const GPtrArray *ops, const char *backend) {
    for (guint i = 0; i < ops->len; i++) {
        page_text(page, i > 0 ? ", " : "");
        phrase_op_named(page, report, ops->pdata[i], backend);
    }
}

void phrase_test(Page *page, const Test *test) {
    page_place(page, test->file, test->line);
    if (test->status != TEST_RUNS)
        page_printf(page, " (%s)", TEST_STATUS_NAMES[test->status]);
    if (test->traits_only)
        page_text(page, " (traits only)");
}

static void phrase_conditions(Page *page, const Cell *cell) {
    for (guint i = 0; i < cell->conditions->len; i++) {
        page_text(page, i > 0 ? "; " : "");
        page_code(page, cell->conditions->pdata[i]);
    }
}

void phrase_elsewhere(Page *page, const Report *report, const Row *row, guint most_places) {
    for (guint i = 0, named = 0; i < row->cells->len; i++) {
        const Cell *cell = row->cells->pdata[i];
        if (!status_works(cell->status))
            continue;
        page_text(page, named > 0 ? ", " : "");
        page_label(page, ((Backend *)report->backends->pdata[i])->name,
                   named++ < most_places ? cell_best(cell) : NULL);
        if (cell_is_assumed(cell))
            page_text(page, " (assumed)");
    }
}

// The columns that gaps and working ops share: op, status, place.
static CellAt start_row(Page *page, const GArray *cells, guint index) {
    CellAt at = g_array_index(cells, CellAt, index);
    if (index == 0 || !g_str_equal(at.row->class, g_array_index(cells, CellAt, index - 1).row->class))
        page_group(page, at.row->class);
    page_cell(page);
    phrase_op(page, at.row, at.cell);
    page_cell(page);
    page_status(page, at.cell->status, STATUS_NAMES[at.cell->status], NULL);
    page_cell(page);
    if (cell_best(at.cell) != NULL)
        page_place(page, cell_best(at.cell)->file, cell_best(at.cell)->line);
    return at;
}

static void test_cell(Page *page, const Row *row) {
    page_cell(page);
    if (row->tests->len > 0)
        phrase_test(page, &g_array_index(row->tests, Test, 0));
}

static int compare_likes(const void *a, const void *b) {
    return g_strcmp0(((const CellAt *)a)->cell->like, ((const CellAt *)b)->cell->like);
}

// Many gaps share one comparable op, so its places stand once. Reorders `gaps`.
static void edit_places(Page *page, const Report *report, GArray *gaps, const char *backend) {
    g_array_sort(gaps, compare_likes);
    const Cell *shown = NULL;
    for (guint i = 0; i < gaps->len; i++) {
        const Cell *cell = g_array_index(gaps, CellAt, i).cell;
        if (cell->edit->len == 0 || (shown != NULL && g_strcmp0(shown->like, cell->like) == 0))
            continue;
        if (shown == NULL) {
            page_heading(page, "What to edit in %s, going by comparable ops", backend);
            page_table(page, 2, (const char *[]){"Like", "Role", "Place", NULL});
        }
        shown = cell;
        for (guint j = 0; j < cell->edit->len; j++) {
            const EditPlace *place = &g_array_index(cell->edit, EditPlace, j);
            page_cell(page);
            if (j == 0)
                phrase_op_named(page, report, cell->like ? cell->like : "any op", backend);
            page_cell_text(page, place->role);
            page_cell(page);
            page_place(page, place->file, place->line);
        }
    }
}

void section_gaps(Page *page, const Selection *selection, guint column, Markup markup) {
    g_autoptr(GArray) gaps = selection_column(selection, column, GAP_STATUSES);
    if (gaps->len == 0)
        return;
    page_heading(page, "Gaps in %s (%u)", selection_name(selection, column), gaps->len);
    page_table(page, 2,
               (const char *[]){"Op", "Status", "Place", "Reason", "waived:", "tested at", "works in",
                                "build from", "edit like", NULL});
    for (guint i = 0; i < gaps->len; i++) {
        CellAt at = start_row(page, gaps, i);
        page_cell_text(page, at.cell->reason);
        page_cell_text(page, at.cell->waiver);
        test_cell(page, at.row);
        page_cell(page);
        phrase_elsewhere(page, selection->report, at.row, markup == MARKUP_MARKDOWN ? G_MAXUINT : 1);
        page_cell(page);
        phrase_ops(page, selection->report, at.cell->composed_of, at.backend);
        page_cell(page);
        if (at.cell->edit->len > 0 && at.cell->like != NULL)
            phrase_op_named(page, selection->report, at.cell->like, at.backend);
    }
    edit_places(page, selection->report, gaps, selection_name(selection, column));
}

// A backend that has a handful of ops is quicker read by what it has.
static void gap_names_row(Page *page, const Selection *selection, guint column, Status status) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), others = g_ptr_array_new();
    for (guint i = 0; i < selection->rows->len; i++) {
        CellAt at = selection_cell(selection, selection->rows->pdata[i], column);
        g_ptr_array_add(at.cell->status == status ? names : others, (char *)at.row->name);
    }
    if (names->len == 0)
        return;
    page_cell_text(page, selection_name(selection, column));
    page_cell(page);
    page_status(page, status, STATUS_NAMES[status], NULL);
    gboolean inverted = !selection->filtered && names->len > SHORT_LIST && names->len > 3 * others->len;
    page_cell_text(page, !inverted ? NULL : others->len > 0 ? "every op except " : "every op");
    phrase_ops(page, selection->report, inverted ? others : names, selection_name(selection, column));
}

void section_gap_names(Page *page, const Selection *selection) {
    g_autoptr(GArray) all = selection_cells(selection, GAP_STATUSES);
    if (all->len == 0)
        return;
    page_heading(page, "Gaps (%u)", all->len);
    page_table(page, 2, (const char *[]){"Backend", "Status", "Ops", NULL});
    for (guint column = 0; column < selection->columns->len; column++)
        for (int status = STATUS_STUB; status < STATUS_COUNT; status++)
            if (selection->statuses & 1U << status)
                gap_names_row(page, selection, column, status);
}

void section_working(Page *page, const Selection *selection, guint column) {
    g_autoptr(GArray) cells = selection_column(selection, column, WORKING_STATUSES);
    if (cells->len == 0)
        return;
    page_heading(page, "Implemented in %s (%u)", selection_name(selection, column), cells->len);
    page_table(page, 2,
               (const char *[]){"Op", "Status", "Place", "tested at", "dtypes",
                                "conditions:", "assumed:", "skip entries:", NULL});
    for (guint i = 0; i < cells->len; i++) {
        CellAt at = start_row(page, cells, i);
        test_cell(page, at.row);
        page_cell(page);
        page_list(page, at.cell->dtypes);
        page_cell(page);
        phrase_conditions(page, at.cell);
        page_cell(page);
        page_list(page, at.cell->assumed);
        page_cell(page);
        if (at.cell->skips->len > 0)
            page_printf(page, "%u", at.cell->skips->len);
    }
}
