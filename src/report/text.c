// The text and markdown formats: which sections each view has.
#include "report/format.h"
#include "report/sections.h"

enum {
    MOST_BACKENDS_IN_DETAIL = 3,
    STEP_SUMMARY_LIMIT = 1 << 20, // GitHub drops a longer summary whole
};

static void write_cells(Page *page, const Selection *selection, Markup markup, gboolean full) {
    guint columns = selection->columns->len;
    gboolean detailed = full || columns <= MOST_BACKENDS_IN_DETAIL;
    for (guint column = 0; detailed && column < columns; column++)
        section_gaps(page, selection, column, markup);
    if (!detailed)
        section_gap_names(page, selection);
    section_findings(page, selection, full);
    for (guint column = 0; detailed && column < columns; column++)
        section_working(page, selection, column);
    if (!detailed) {
        section_matrix(page, selection, markup);
        page_paragraph(page);
        page_text(page, "For places, reasons and conditions, add --only-backend NAME or --view full.");
    }
}

static void write_view(GString *out, const Selection *selection, const Style *style, Markup markup) {
    g_autoptr(Page) page = page_new(out, markup, style);
    gboolean full = style->view == VIEW_FULL;
    gboolean is_grid = !full && style->view != VIEW_REPORT;
    section_summary(page, selection, !is_grid);
    section_reading(page, selection, is_grid, full);
    if (style->view == VIEW_MATRIX) {
        section_matrix(page, selection, markup);
    } else if (style->view == VIEW_DTYPES) {
        section_dtypes(page, selection);
    } else {
        write_cells(page, selection, markup, full);
        section_synonyms(page, selection);
        section_inferred(page, selection, full);
        section_unattributed(page, selection->report, full);
        section_unneeded_waivers(page, selection->report);
        section_diagnostics(page, selection->report, full);
    }
}

void format_text(GString *out, const Selection *selection, const Style *style) {
    write_view(out, selection, style, MARKUP_TERMINAL);
}

void format_markdown(GString *out, const Selection *selection, const Style *style) {
    static const char CUT[] =
        "\n\nCut at the 1 MiB that a step summary can hold. `--view full` is never cut.\n";
    write_view(out, selection, style, MARKUP_MARKDOWN);
    if (style->view != VIEW_REPORT || out->len <= STEP_SUMMARY_LIMIT)
        return;
    const char *line_end = g_strrstr_len(out->str, STEP_SUMMARY_LIMIT - sizeof CUT, "\n");
    g_string_append(g_string_truncate(out, line_end ? line_end - out->str : 0), CUT);
}
