// One page that needs nothing else. The heat map is plain HTML, so it reads without scripts too;
// rules/html/report.js adds the filters and the evidence, from the JSON report that the page holds.
#include "base/embedded.h"
#include "base/escape.h"
#include "base/strings.h"
#include "matrix/tally.h"
#include "report/format.h"
#include "report/json.h"
#include "report/sections.h"

#include <string.h>

static void append_element(GString *out, const char *before, const char *text, const char *after) {
    g_string_append(out, before);
    escape_xml(out, text ? text : "");
    g_string_append(out, after);
}

static void append_head(GString *out, const char *script) {
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_append_printf(out,
                           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                           "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                           "<link rel=\"icon\" href=\"data:,\">\n<title>Op coverage</title>\n"
                           "<style>\n%s</style>\n</head>\n<body>\n",
                           hash, embedded_text("html/report.css"));
}

static void append_bar(GString *out, const char *name, Tally tally) {
    append_element(out, "<li><b>", name, "</b>");
    g_string_append_printf(out, "<span>%.1f%% <small>%u of %u</small></span><div class=\"bar\">",
                           tally_percent(tally.working, tally.cells), tally.working, tally.cells);
    for (int status = 0; status < STATUS_COUNT; status++)
        if (tally.of_status[status] > 0)
            g_string_append_printf(out, "<i class=\"%s\" style=\"flex:%u\" title=\"%u %s\"></i>",
                                   STATUS_NAMES[status], tally.of_status[status], tally.of_status[status],
                                   STATUS_NAMES[status]);
    g_string_append(out, "</div></li>\n");
}

static void append_summary(GString *out, const Selection *selection) {
    const Report *report = selection->report;
    g_string_append_printf(out, "<header>\n<h1>Op coverage</h1>\n<p>%u op%s, %u backend%s, %d test%s",
                           report->rows->len, plural(report->rows->len), report->backends->len,
                           plural(report->backends->len), report->test_count, plural(report->test_count));
    if (selection->findings->len > 0)
        g_string_append_printf(out, ", <a href=\"#findings\">%u finding%s</a>", selection->findings->len,
                               plural(selection->findings->len));
    if (report->diagnostics->len > 0)
        g_string_append_printf(out, ", <a href=\"#diagnostics\">%u diagnostic%s</a>",
                               report->diagnostics->len, plural(report->diagnostics->len));
    g_string_append(out, "</p>\n<ul id=\"coverage\">\n");
    for (guint column = 0; column < selection->columns->len; column++)
        append_bar(out, selection_name(selection, column),
                   tally_of(report, selection_backend(selection, column)));
    g_string_append(out, "</ul>\n<p id=\"legend\">");
    for (int status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(out, "<span><b class=\"%s\">%s</b> %s</span> ", STATUS_NAMES[status],
                               STATUS_MARKS[status], STATUS_NAMES[status]);
    g_string_append(out, "<span><b class=\"flagged\"></b> has a finding</span></p>\n</header>\n");
}

// The script counts on the rows and columns standing as they do in the JSON.
static void append_matrix(GString *out, const Selection *selection) {
    g_string_append(
        out, "<table id=\"matrix\" aria-label=\"Ops by backend\">\n<thead><tr><th scope=\"col\">op</th>");
    for (guint column = 0; column < selection->columns->len; column++)
        append_element(out, "<th scope=\"col\">", selection_name(selection, column), "</th>");
    g_string_append(out, "<th scope=\"col\">tests</th><th scope=\"col\">class</th></tr></thead>\n<tbody>\n");
    for (guint i = 0; i < selection->rows->len; i++) {
        const Row *row = selection->rows->pdata[i];
        append_element(out, "<tr><th scope=\"row\">", row->name, "</th>");
        for (guint column = 0; column < selection->columns->len; column++) {
            Status status = selection_cell(selection, row, column).cell->status;
            g_string_append(g_string_append(out, "<td class=\""), STATUS_NAMES[status]);
            g_string_append(g_string_append(g_string_append(out, "\">"), STATUS_MARKS[status]), "</td>");
        }
        g_string_append_printf(out, "<td class=\"aside\">%u</td>", row->tests->len);
        append_element(out, "<td class=\"aside\">", row->class, "</td></tr>\n");
    }
    g_string_append(out, "</tbody>\n</table>\n");
}

static void append_cell_link(GString *out, const Finding *finding) {
    g_string_append_uri_escaped(g_string_append(out, "<a href=\"#op="), finding->op, NULL, FALSE);
    if (finding->backend != NULL)
        g_string_append_uri_escaped(g_string_append(out, "&amp;backend="), finding->backend, NULL, FALSE);
    append_element(out, "\">", finding->op, finding->backend ? " in " : "");
    append_element(out, "", finding->backend, "</a>: ");
}

static void append_findings(GString *out, const Selection *selection) {
    if (selection->findings->len == 0)
        return;
    g_string_append(out, "<section id=\"findings\">\n<h2>Findings</h2>\n<ul>\n");
    for (guint i = 0; i < selection->findings->len; i++) {
        const Finding *finding = selection->findings->pdata[i];
        append_element(out, "<li><b>", finding->id, "</b> ");
        append_cell_link(out, finding);
        append_element(out, "", finding->message, finding->waiver ? "; waived: " : "");
        append_element(out, "", finding->waiver, " ");
        g_autofree char *place = g_strdup_printf("%s:%d", finding->file, finding->line);
        append_element(out, "<code>", *finding->file != '\0' ? place : NULL, "</code></li>\n");
    }
    g_string_append(out, "</ul>\n</section>\n");
}

static void append_diagnostics(GString *out, const GArray *diagnostics) {
    if (diagnostics->len == 0)
        return;
    g_string_append(out, "<section id=\"diagnostics\">\n<h2>Diagnostics</h2>\n<ul>\n");
    for (guint i = 0; i < diagnostics->len; i++) {
        g_autofree char *text = diagnostic_describe(&g_array_index(diagnostics, Diagnostic, i));
        append_element(out, "<li>", text, "</li>\n");
    }
    g_string_append(out, "</ul>\n</section>\n");
}

// With no "<" in it, the JSON cannot end its element.
static void append_data(GString *out, const Selection *selection, const Style *style) {
    g_autoptr(GString) link_base = g_string_new(NULL);
    style_append_link(link_base, style, "", 0);
    append_element(out, "<script id=\"report\" type=\"application/json\" data-link-base=\"", link_base->str,
                   "\">");
    g_autoptr(GString) json = g_string_new(NULL);
    put_report(&(JsonWriter){.out = json, .one_line_from = 1}, selection);
    const char *text = json->str;
    for (const char *bracket; (bracket = strchr(text, '<')) != NULL; text = bracket + 1)
        g_string_append(g_string_append_len(out, text, bracket - text), "\\u003c");
    g_string_append(g_string_append(out, text), "</script>\n");
}

void format_html(GString *out, const Selection *selection, const Style *style) {
    const char *script = embedded_text("html/report.js");
    append_head(out, script);
    append_summary(out, selection);
    g_string_append(out, "<main>\n<div id=\"map\">\n");
    append_matrix(out, selection);
    g_string_append(out, "</div>\n</main>\n");
    append_findings(out, selection);
    append_diagnostics(out, selection->report->diagnostics);
    append_data(out, selection, style);
    g_string_append_printf(out, "<script>%s</script>\n</body>\n</html>\n", script);
}
