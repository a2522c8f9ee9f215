#include "report/explanation.h"

#include "base/strings.h"
#include "report/sections.h"

static void fact(Page *page, const char *name, const char *value) {
    if (value != NULL) {
        page_item(page);
        page_printf(page, "%s: %s", name, value);
    }
}

static void cell_facts(Page *page, const Report *report, CellAt at) {
    const Cell *cell = at.cell;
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
    if (!status_works(cell->status) && row_works_anywhere(at.row)) {
        fact(page, "works in", "");
        phrase_elsewhere(page, report, at.row, G_MAXUINT);
    }
    if (cell->composed_of->len > 0) {
        fact(page, "can be built from", "");
        page_list(page, cell->composed_of);
    }
}

static void start_places(Page *page, const char *source_title, const char *note_title) {
    page_table(page, 0, (const char *[]){"Place", source_title, "rule:", note_title, NULL});
}

static void place_row(Page *page, Evidence place) {
    page_cell(page);
    page_place(page, place.file, place.line);
    page_cell(page);
    page_code(page, place.source ? place.source : place.symbol);
    page_cell(page);
    page_code(page, place.rule);
    page_cell_text(page, place.note);
}

static void cell_places(Page *page, const Cell *cell) {
    start_places(page, "Source", "note:");
    page_group(page, "evidence");
    for (guint i = 0; i < cell->evidence->len; i++)
        place_row(page, g_array_index(cell->evidence, Evidence, i));

    start_places(page, "Pattern", "on");
    page_group(page, "skip entries");
    for (guint i = 0; i < cell->skips->len; i++) {
        Skip skip = g_array_index(cell->skips, Skip, i);
        place_row(page, (Evidence){skip.file, skip.line, .source = skip.pattern, .note = skip.platform});
    }

    g_autofree char *title = g_strconcat("what to edit, going by ", cell->like, NULL);
    start_places(page, "Source", "Role");
    page_group(page, title);
    for (guint i = 0; i < cell->edit->len; i++) {
        EditPlace place = g_array_index(cell->edit, EditPlace, i);
        place_row(page, (Evidence){place.file, place.line, .note = place.role});
    }
}

// By reason. A macro can make one line name the op many times; the line stands once for each reason.
static void discarded_places(Page *page, CellAt at) {
    const GArray *discarded = at.cell->discarded;
    if (discarded->len == 0)
        return;
    page_heading(page, "Discarded in %s", at.backend);
    start_places(page, "Source", "Note");
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (guint i = 0; i < discarded->len; i++)
        strings_add_once(reasons, g_array_index(discarded, Evidence, i).note);
    for (guint reason = 0; reason < reasons->len; reason++) {
        g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        page_group(page, reasons->pdata[reason]);
        for (guint i = 0; i < discarded->len; i++) {
            Evidence place = g_array_index(discarded, Evidence, i);
            if (!g_str_equal(place.note, reasons->pdata[reason]) ||
                !g_hash_table_add(shown, g_strdup_printf("%d:%s", place.line, place.file)))
                continue;
            place.note = NULL;
            place.rule = g_strcmp0(place.rule, "none") == 0 ? NULL : place.rule;
            place_row(page, place);
        }
    }
}

static void explain_tests(Page *page, const Row *row) {
    if (row->tests->len == 0)
        page_heading(page, "No test of %s", row->name);
    else
        page_heading(page, "Tests of %s (%u)", row->name, row->tests->len);
    page_table(page, 1, (const char *[]){"Test", "Place", NULL});
    for (guint i = 0; i < row->tests->len; i++) {
        page_cell(page);
        page_code(page, g_array_index(row->tests, Test, i).symbol);
        page_cell(page);
        phrase_test(page, &g_array_index(row->tests, Test, i));
    }
}

static void explain_row(Page *page, const Selection *selection, const Row *row) {
    page_heading(page, "%s (%s)", row->name, row->class);
    page_paragraph(page);
    page_text(page, row->spellings->len > 0 ? "Spellings: " : NULL);
    page_list(page, row->spellings);
    for (guint column = 0; column < selection->columns->len; column++) {
        CellAt at = selection_cell(selection, row, column);
        page_heading(page, "%s in %s:", row->name, at.backend);
        page_text(page, " ");
        page_status(page, at.cell->status, STATUS_NAMES[at.cell->status], NULL);
        cell_facts(page, selection->report, at);
        cell_places(page, at.cell);
    }
    explain_tests(page, row);
}

void explanation_to_page(GString *out, const Selection *selection, Markup markup, const Style *style) {
    g_autoptr(Page) page = page_new(out, markup, style);
    for (guint i = 0; i < selection->rows->len; i++)
        explain_row(page, selection, selection->rows->pdata[i]);
    section_findings(page, selection, TRUE);
    g_autoptr(GArray) cells = selection_cells(selection, ALL_STATUSES);
    for (guint i = 0; i < cells->len; i++)
        discarded_places(page, g_array_index(cells, CellAt, i));
    section_diagnostics(page, selection->report, TRUE);
}
