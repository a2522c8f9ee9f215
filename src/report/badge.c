// An SVG badge: one backend's coverage, or that of all the chosen ones together.
#include "base/escape.h"
#include "base/strings.h"
#include "matrix/tally.h"
#include "report/format.h"
#include "report/opening.h"

enum { LETTER_WIDTH = 7, PADDING = 6 };

// textLength makes the text fit, whichever font the viewer has.
static int append_part(GString *out, int x, const char *colour, const char *text) {
    int length = (int)g_utf8_strlen(text, -1) * LETTER_WIDTH, width = length + 2 * PADDING;
    g_autofree char *safe = escaped(escape_xml, text);
    g_string_append_printf(out,
                           "  <rect x=\"%d\" width=\"%d\" height=\"20\" fill=\"%s\"/>\n"
                           "  <text x=\"%d\" y=\"14\" textLength=\"%d\" fill=\"#fff\">%s</text>\n",
                           x, width, colour, x + PADDING, length, safe);
    return x + width;
}

void format_badge(GString *out, const Selection *selection, const Style *style G_GNUC_UNUSED) {
    guint working = 0, cells = 0;
    for (guint column = 0; column < selection->columns->len; column++) {
        Tally tally = tally_of(selection->report, selection_backend(selection, column));
        working += tally.working;
        cells += tally.cells;
    }
    double percent = tally_percent(working, cells);
    g_autofree char *label = selection->columns->len == 1
                                 ? g_strconcat(selection_name(selection, 0), " ops", NULL)
                                 : g_strdup("op coverage");
    gboolean has_coverage = report_has_coverage(selection->report);
    guint ops = selection->report->rows->len;
    g_autofree char *value =
        has_coverage ? g_strdup_printf("%.1f%%", percent) : g_strdup_printf("%u op%s", ops, plural(ops));
    g_autoptr(GString) parts = g_string_new(NULL);
    const char *colour = !has_coverage   ? "#0969da"
                         : percent >= 90 ? "#1a7f37"
                         : percent >= 50 ? "#9a6700"
                                         : "#cf222e";
    int width = append_part(parts, append_part(parts, 0, "#555", label), colour, value);
    g_autofree char *title = escaped(escape_xml, label);
    g_string_append_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\" role=\"img\" "
        "font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\">\n"
        "  <title>%s: %s</title>\n%s</svg>\n",
        width, title, value, parts->str);
}
