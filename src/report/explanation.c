#include "report/explanation.h"

#include "report/sections.h"

static void evidence_rows(Page *page, const GArray *list, const char *verdict) {
    for (guint i = 0; i < list->len; i++) {
        const Evidence *evidence = &g_array_index(list, Evidence, i);
        page_cell_text(page, verdict);
        page_cell(page);
        page_place(page, evidence->file, evidence->line);
        page_cell(page);
        page_code(page, evidence->source ? evidence->source : evidence->symbol);
        page_cell(page);
        page_code(page, evidence->rule);
        page_cell_text(page, evidence->note);
    }
}

static void fact(Page *page, const char *name, const char *value) {
    if (value != NULL) {
        page_item(page);
        page_printf(page, "%s: %s", name, value);
    }
}

static void gap_help(Page *page, const Report *report, CellAt at) {
    if (row_works_anywhere(at.row)) {
        fact(page, "works in", "");
        phrase_elsewhere(page, report, at.row, G_MAXUINT);
    }
    if (at.cell->composed_of->len > 0) {
        fact(page, "can be built from", "");
        page_list(page, at.cell->composed_of);
    }
    if (at.cell->like != NULL && at.cell->edit->len > 0) {
        page_item(page);
        page_printf(page, "edit the places that %s touches: ", at.cell->like);
        phrase_edit_places(page, at.cell);
    }
}

static void explain_cell(Page *page, const Report *report, CellAt at) {
    const Cell *cell = at.cell;
    page_heading(page, "%s in %s:", at.row->name, at.backend);
    page_text(page, " ");
    page_status(page, cell->status, STATUS_NAMES[cell->status], NULL);
    page_table(page, 1, (const char *[]){"Evidence", "Place", "source:", "rule:", "why:", NULL});
    evidence_rows(page, cell->evidence, "kept");
    evidence_rows(page, cell->discarded, "discarded");
    fact(page, "reason", cell->reason);
    fact(page, "waived", cell->waiver);
    if (cell->dtypes->len > 0) {
        fact(page, "dtypes", "");
        page_list(page, cell->dtypes);
    }
    for (guint i = 0; i < cell->conditions->len; i++) {
        fact(page, "condition", "");
        page_code(page, cell->conditions->pdata[i]);
    }
    for (guint i = 0; i < cell->skips->len; i++) {
        const Skip *skip = &g_array_index(cell->skips, Skip, i);
        fact(page, "skip entry", "");
        phrase_skip(page, skip);
        page_text(page, " at ");
        page_place(page, skip->file, skip->line);
    }
    if (!status_works(cell->status))
        gap_help(page, report, at);
}

static void explain_row(Page *page, const Selection *selection, const Row *row) {
    page_heading(page, "%s (%s)", row->name, row->class);
    page_paragraph(page);
    page_text(page, row->spellings->len > 0 ? "Spelt in the sources: " : "The sources never name it.");
    page_list(page, row->spellings);
    for (guint column = 0; column < selection->columns->len; column++)
        explain_cell(page, selection->report, selection_cell(selection, row, column));
    page_heading(page, "Tests of %s (%u)", row->name, row->tests->len);
    page_table(page, 1, (const char *[]){"Test", "Place", NULL});
    for (guint i = 0; i < row->tests->len; i++) {
        page_cell(page);
        page_code(page, g_array_index(row->tests, Test, i).symbol);
        page_cell(page);
        phrase_test(page, &g_array_index(row->tests, Test, i));
    }
}

void explanation_to_page(GString *out, const Selection *selection, Markup markup, const Style *style) {
    g_autoptr(Page) page = page_new(out, markup, style);
    for (guint i = 0; i < selection->rows->len; i++)
        explain_row(page, selection, selection->rows->pdata[i]);
    section_findings(page, selection, TRUE);
    section_diagnostics(page, selection->report, TRUE);
}
