#include "report/explanation.h"

#include "base/strings.h"
#include "logic/phrases.h"
#include "report/sections.h"

static void fact(Page *page, const char *name, const char *value) {
    if (value != NULL) {
        page_item(page);
        page_printf(page, "%s: %s", name, value);
    }
}

// Whether `conditions` is the whole of `when`, which may also hold a registration's types and opsets.
static gboolean says_all(CellAt at) {
    g_autofree char *conditions = phrases_join(at.cell->conditions);
    return g_str_equal(conditions, logic_sentence(at.logic, at.cell->when));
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
    if (cell->has_when && status_works(cell->status) && cell->when != COND_TRUE && !says_all(at)) {
        fact(page, "runs where", "");
        page_code(page, logic_sentence(at.logic, cell->when));
    }
    if (cell->assumed->len > 0) {
        fact(page, "assumed, as these were not found or not followed", "");
        page_list(page, cell->assumed);
    }
    if (cell->kernels->len > 0) {
        fact(page, "read", "");
        page_list(page, cell->kernels);
    }
    const Backend *backend = report->backends->pdata[report_find_backend(report, at.backend)];
    fact(page, "taken to be",
         backend->built != COND_TRUE && cell->evidence->len > 0 ? logic_sentence(at.logic, backend->built)
                                                                : NULL);
    if (!status_works(cell->status) && row_works_anywhere(at.row)) {
        fact(page, "works in", "");
        phrase_elsewhere(page, report, at.row, G_MAXUINT);
    }
    if (cell->composed_of->len > 0) {
        fact(page, "can be built from", "");
        phrase_ops(page, report, cell->composed_of, at.backend);
    }
}

static void cell_path(Page *page, const Cell *cell) {
    page_table(page, 2, (const char *[]){"Step", "Place", "What", NULL});
    page_group(page, "path");
    // Registrations for many types lead the same way, which stands once.
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cell->path->len; i++) {
        const PathStep *step = &g_array_index(cell->path, PathStep, i);
        if (!g_hash_table_add(shown, g_strdup_printf("%s:%d:%s", step->file, step->line, step->text)))
            continue;
        page_cell(page);
        page_printf(page, "%u.", g_hash_table_size(shown));
        page_cell(page);
        page_place(page, step->file, step->line);
        page_cell_text(page, step->text);
    }
}

static void cell_limits(Page *page, CellAt at) {
    page_table(page, 0, (const char *[]){"Place", "Source", "Effect", NULL});
    page_group(page, "limits");
    for (guint i = 0; i < at.cell->limits->len; i++) {
        const Limit *limit = &g_array_index(at.cell->limits, Limit, i);
        page_cell(page);
        page_place(page, limit->file, limit->line);
        page_cell(page);
        page_code(page, limit->source);
        page_cell_text(page, limit->crashes ? "fails, with no fallback" : "declines");
        if (limit->when != COND_TRUE) {
            page_text(page, limit->crashes ? ", where " : " where ");
            page_code(page, limit_sentence(at.logic, at.cell, limit));
        }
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

    g_autofree char *title =
        g_strconcat("what to edit, going by ", cell->like ? cell->like : "what every op touches", NULL);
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
        page_text(page, cell_is_assumed(at.cell) ? " (assumed)" : NULL);
        cell_facts(page, selection->report, at);
        cell_path(page, at.cell);
        cell_limits(page, at);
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
