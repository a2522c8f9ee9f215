// One page that needs nothing else. The heat map is plain HTML, so it reads without scripts too;
// rules/html/report.js adds the filters and the evidence, from the JSON report that the page holds.
#include "report/html.h"

#include "base/embedded.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/strings.h"
#include "catalog/catalog.h"
#include "matrix/tally.h"
#include "report/format.h"
#include "report/json.h"
#include "report/opening.h"
#include "report/sections.h"

#include <string.h>

void html_append_element(GString *out, const char *before, const char *text, const char *after) {
    g_string_append(out, before);
    escape_xml(out, text ? text : "");
    g_string_append(out, after);
}

void html_append_head(GString *out, const char *title, const char *extra_css, const char *script) {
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
                           "<link rel=\"icon\" href=\"data:,\">\n",
                           hash);
    html_append_element(out, "<title>", title, "</title>\n");
    g_string_append_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n", embedded_text("html/report.css"),
                           extra_css ? extra_css : "");
}

// With no "<" in it, the JSON cannot end its element.
void html_append_data(GString *out, const Style *style, const char *json) {
    g_autoptr(GString) link_base = g_string_new(NULL);
    style_append_link(link_base, style, "", 0);
    html_append_element(out, "<script id=\"report\" type=\"application/json\" data-link-base=\"",
                        link_base->str, "\">");
    for (const char *bracket; (bracket = strchr(json, '<')) != NULL; json = bracket + 1)
        g_string_append(g_string_append_len(out, json, bracket - json), "\\u003c");
    g_string_append(g_string_append(out, json), "</script>\n");
}

static void append_place(GString *out, const Style *style, const char *file, int line) {
    if (file == NULL || *file == '\0')
        return;
    g_autofree char *place = g_strdup_printf("%s:%d", file, line);
    g_autoptr(GString) link = g_string_new(NULL);
    style_append_link(link, style, file, line);
    if (style->link_base != NULL)
        html_append_element(out, "<a href=\"", link->str, "\">");
    html_append_element(out, "<code>", place, style->link_base ? "</code></a>" : "</code>");
}

static void append_bar(GString *out, const char *name, Tally tally, gboolean has_coverage) {
    html_append_element(out, "<li><b>", name, "</b>");
    if (has_coverage)
        g_string_append_printf(out, "<span>%.1f%% <small>%u of %u", tally_percent(tally.working, tally.cells),
                               tally.working, tally.cells);
    else
        g_string_append_printf(out, "<span>%u op%s<small>", tally.working, plural(tally.working));
    if (tally.assumed > 0)
        g_string_append_printf(out, ", %u*", tally.assumed);
    g_string_append(out, "</small></span><div class=\"bar\">");
    for (int status = 0; status < STATUS_COUNT; status++)
        if (tally.of_status[status] > 0)
            g_string_append_printf(out, "<i class=\"%s\" style=\"flex:%u\" title=\"%u %s\"></i>",
                                   STATUS_NAMES[status], tally.of_status[status], tally.of_status[status],
                                   STATUS_NAMES[status]);
    g_string_append(out, "</div></li>\n");
}

// What changes the meaning of every figure below it.
static void append_caveats(GString *out, const Selection *selection) {
    g_autofree char *op_list = opening_op_list(selection->report);
    if (op_list != NULL)
        html_append_element(out, "<p class=\"caveat\">", op_list, "</p>\n");
    for (guint column = 0; column < selection->columns->len; column++) {
        g_autofree char *flags =
            opening_backend(selection->report, selection_backend(selection, column), TRUE);
        if (flags == NULL)
            continue;
        html_append_element(out, "<p class=\"caveat\"><b>", selection_name(selection, column), "</b>: ");
        html_append_element(out, "", flags, "</p>\n");
    }
}

static void append_summary(GString *out, const Selection *selection, const char *title) {
    const Report *report = selection->report;
    html_append_element(out, "<header>\n<h1>", title, "</h1>\n");
    g_string_append_printf(out, "<p>%u op%s, %u backend%s, %d test%s", report->rows->len,
                           plural(report->rows->len), report->backends->len, plural(report->backends->len),
                           report->test_count, plural(report->test_count));
    if (selection->findings->len > 0)
        g_string_append_printf(out, ", <a href=\"#findings\">%u finding%s</a>", selection->findings->len,
                               plural(selection->findings->len));
    if (report->diagnostics->len > 0)
        g_string_append_printf(out, ", <a href=\"#diagnostics\">%u diagnostic%s</a>",
                               report->diagnostics->len, plural(report->diagnostics->len));
    g_string_append(out, ", <a href=\"#rules\">how it was read");
    if (report->left_out->len > 0)
        g_string_append(out, " and what was left out");
    g_string_append(out, "</a></p>\n");
    append_caveats(out, selection);
    g_string_append(out, "<ul id=\"coverage\">\n");
    for (guint column = 0; column < selection->columns->len; column++)
        append_bar(out, selection_name(selection, column),
                   tally_of(report, selection_backend(selection, column)), report_has_coverage(report));
    g_string_append(out, "</ul>\n<p id=\"legend\">");
    for (int status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(out, "<span><b class=\"%s\">%s</b> %s</span> ", STATUS_NAMES[status],
                               STATUS_MARKS[status], STATUS_NAMES[status]);
    if (tally_overall(report).assumed > 0)
        html_append_element(out, "<span title=\"", ASSUMED_MEANS,
                            "\"><b class=\"supported assumed\">yes*</b> assumed</span> ");
    g_string_append(out, "<span><b class=\"flagged\"></b> has a finding</span></p>\n</header>\n");
}

// The catalogue's other names for the op, which the search finds it by.
static void append_synonyms(GString *out, const Catalog *catalog, const Row *row) {
    const Op *op = catalog_op(catalog, row->name);
    if (op == NULL || *op->synonyms == NULL)
        return;
    g_autofree char *synonyms = g_strjoinv(" ", op->synonyms);
    html_append_element(out, " data-synonyms=\"", synonyms, "\"");
}

// The script counts on the rows and columns standing as they do in the JSON.
static void append_matrix(GString *out, const Selection *selection) {
    g_autoptr(Catalog) catalog = catalog_load(NULL);
    g_string_append(
        out, "<table id=\"matrix\" aria-label=\"Ops by backend\">\n<thead><tr><th scope=\"col\">op</th>");
    for (guint column = 0; column < selection->columns->len; column++)
        html_append_element(out, "<th scope=\"col\">", selection_name(selection, column), "</th>");
    g_string_append(out, "<th scope=\"col\">tests</th><th scope=\"col\">class</th></tr></thead>\n<tbody>\n");
    for (guint i = 0; i < selection->rows->len; i++) {
        const Row *row = selection->rows->pdata[i];
        append_synonyms(g_string_append(out, "<tr"), catalog, row);
        const char *spelling = row_spelling(row, NULL);
        html_append_element(out, "><th scope=\"row\">", spelling, "");
        if (!spellings_are_alike(spelling, row->name))
            html_append_element(out, " <small>(", row->name, ")</small>");
        g_string_append(out, "</th>");
        for (guint column = 0; column < selection->columns->len; column++) {
            const Cell *cell = selection_cell(selection, row, column).cell;
            Status status = cell->status;
            g_string_append(g_string_append(out, "<td class=\""), STATUS_NAMES[status]);
            g_string_append(out, cell_is_assumed(cell) ? " assumed" : "");
            g_string_append(g_string_append(g_string_append(out, "\">"), STATUS_MARKS[status]),
                            cell_is_assumed(cell) ? "*</td>" : "</td>");
        }
        g_string_append_printf(out, "<td class=\"aside\">%u</td>", row->tests->len);
        html_append_element(out, "<td class=\"aside\">", row->class, "</td></tr>\n");
    }
    g_string_append(out, "</tbody>\n</table>\n");
}

// A finding about tests names no backend. Its own is the one that it points into, or else one that has the
// op.
static const char *backend_of(const Selection *selection, const Finding *finding) {
    const Row *row = report_find_row(selection->report, finding->op);
    const char *working = NULL;
    for (guint column = 0; finding->backend == NULL && row != NULL && column < selection->columns->len;
         column++) {
        CellAt at = selection_cell(selection, row, column);
        for (guint i = 0; i < at.cell->evidence->len; i++) {
            const Evidence *evidence = &g_array_index(at.cell->evidence, Evidence, i);
            if (evidence->line == finding->line && g_str_equal(evidence->file, finding->file))
                return at.backend;
        }
        if (working == NULL && status_works(at.cell->status))
            working = at.backend;
    }
    return finding->backend ? finding->backend : working;
}

static void append_cell_link(GString *out, const Selection *selection, const Finding *finding) {
    const char *backend = backend_of(selection, finding);
    g_string_append_uri_escaped(g_string_append(out, "<a href=\"#op="), finding->op, NULL, FALSE);
    if (backend != NULL)
        g_string_append_uri_escaped(g_string_append(out, "&amp;backend="), backend, NULL, FALSE);
    html_append_element(out, "\">", finding->op, finding->backend ? " in " : "");
    html_append_element(out, "", finding->backend, "</a>: ");
}

static void append_findings(GString *out, const Selection *selection, const Style *style) {
    if (selection->findings->len == 0)
        return;
    g_string_append(out, "<section id=\"findings\" aria-label=\"Findings\">\n<h2>Findings</h2>\n<ul>\n");
    for (guint i = 0; i < selection->findings->len; i++) {
        const Finding *finding = selection->findings->pdata[i];
        html_append_element(out, "<li><b>", finding->id, "</b> ");
        append_cell_link(out, selection, finding);
        html_append_element(out, "", finding->message, finding->waiver ? "; waived: " : "");
        html_append_element(out, "", finding->waiver, " ");
        append_place(out, style, finding->file, finding->line);
        g_string_append(out, "</li>\n");
    }
    g_string_append(out, "</ul>\n</section>\n");
}

static void append_diagnostics(GString *out, const GArray *diagnostics) {
    if (diagnostics->len == 0)
        return;
    g_string_append(out,
                    "<section id=\"diagnostics\" aria-label=\"Diagnostics\">\n<h2>Diagnostics</h2>\n<ul>\n");
    for (guint i = 0; i < diagnostics->len; i++) {
        g_autofree char *text = diagnostic_describe(&g_array_index(diagnostics, Diagnostic, i));
        html_append_element(out, "<li>", text, "</li>\n");
    }
    g_string_append(out, "</ul>\n</section>\n");
}

static void append_rule(GString *out, const InferredRule *rule, const Style *style) {
    html_append_element(out, "<li><b>", rule->role, "</b> ");
    html_append_element(out, "<code>", rule->rule, "</code>");
    g_string_append_printf(out, " names %d op%s", rule->ops, plural(rule->ops));
    html_append_element(out, *rule->why != '\0' ? "; " : "", rule->why, ". ");
    append_place(out, style, rule->file, rule->line);
    g_autofree char *unrecognised = strings_join(rule->unrecognised, ", ");
    if (*unrecognised != '\0')
        html_append_element(out, "<br><small>Not in the catalogue: ", unrecognised, "</small>");
    g_string_append(out, "</li>\n");
}

static void append_reading(GString *out, const Report *report, guint index, const Style *style) {
    const Backend *backend = report->backends->pdata[index];
    html_append_element(out, "<h3>", backend->name, "</h3>\n<ul>\n");
    g_autofree char *facts = opening_backend(report, index, FALSE);
    if (facts != NULL)
        html_append_element(out, "<li>", facts, "</li>\n");
    g_autofree char *packs = strings_join(backend->packs, ", ");
    if (*packs != '\0')
        html_append_element(out, "<li><b>packs</b> ", packs, "</li>\n");
    for (guint i = 0; i < report->inferred->len; i++) {
        const InferredRule *rule = &g_array_index(report->inferred, InferredRule, i);
        if (g_str_equal(rule->backend, backend->name))
            append_rule(out, rule, style);
    }
    g_string_append(out, "</ul>\n");
}

static void append_left_out(GString *out, const GArray *list, const Style *style) {
    if (list->len == 0)
        return;
    g_string_append(out, "<h3>Left out</h3>\n<ul>\n");
    for (guint i = 0; i < list->len; i++) {
        const LeftOut *left_out = &g_array_index(list, LeftOut, i);
        html_append_element(out, "<li>", left_out->what, left_out->remedy ? ": " : "");
        html_append_element(out, "", left_out->remedy, " ");
        append_place(out, style, left_out->file, left_out->line);
        g_string_append(out, "</li>\n");
    }
    g_string_append(out, "</ul>\n");
}

static void append_rules(GString *out, const Selection *selection, const Style *style) {
    const Report *report = selection->report;
    g_string_append(out,
                    "<section id=\"rules\" aria-label=\"How it was read\">\n<h2>How it was read</h2>\n"
                    "<p>Each backend's packs and inferred rules. "
                    "<code>opcov init</code> writes them to opcov.json, where you can correct them.</p>\n");
    if (tally_overall(report).assumed > 0)
        html_append_element(out, "<p>", ASSUMED_MEANS, " It is marked with *.</p>\n");
    append_left_out(out, report->left_out, style);
    for (guint column = 0; column < selection->columns->len; column++)
        append_reading(out, report, selection_backend(selection, column), style);
    g_string_append(out, "</section>\n");
}

static char *title_of(const Style *style) {
    g_autofree char *folder = path_resolve(style->folder ? style->folder : "/", NULL);
    const char *name = strrchr(folder, '/') + 1;
    return g_strconcat("Op coverage", *name != '\0' ? " of " : "", name, NULL);
}

void format_html(GString *out, const Selection *selection, const Style *style) {
    g_autofree char *script =
        g_strconcat(embedded_text("html/evidence.js"), embedded_text("html/report.js"), NULL);
    g_autofree char *title = title_of(style);
    html_append_head(out, title, NULL, script);
    append_summary(out, selection, title);
    g_string_append(out, "<main>\n<div id=\"map\">\n");
    append_matrix(out, selection);
    g_string_append(out, "</div>\n</main>\n");
    append_findings(out, selection, style);
    append_diagnostics(out, selection->report->diagnostics);
    append_rules(out, selection, style);
    g_autoptr(GString) json = g_string_new(NULL);
    put_report(&(JsonWriter){.out = json, .one_line_from = 1}, selection);
    html_append_data(out, style, json->str);
    g_string_append_printf(out, "<script>%s</script>\n</body>\n</html>\n", script);
}
