// The strips and the gaps are plain HTML, so they read without scripts too; rules/html/fit.js opens a node.
#include "base/embedded.h"
#include "base/escape.h"
#include "base/strings.h"
#include "report/fit.h"
#include "report/html.h"

// In a longer model, a mark stands for several nodes and shows the worst.
enum { MOST_MARKS = 2000 };

enum { LOOK_CRASHES = FIT_VERDICT_COUNT, LOOK_COUNT };
static const struct {
    const char *class, *mark;
} LOOKS[LOOK_COUNT] = {
    [FIT_RUNS] = {"runs", "✓"},   [FIT_DEPENDS] = {"depends", "~"},  [FIT_UNKNOWN] = {"unknown", "?"},
    [FIT_FAILS] = {"fails", "✕"}, [LOOK_CRASHES] = {"crashes", "!"},
};

static int look_of(const Ruling *ruling) {
    return ruling->crashes ? LOOK_CRASHES : (int)ruling->verdict;
}

// The nodes and rulings that some mark opens, which are all that the page holds.
typedef struct {
    GString *nodes, *rulings;
    GHashTable *seen;
} Shown;

static void show(Shown *shown, const FittedModel *fitted, guint model, guint node, const Ruling *ruling) {
    if (g_hash_table_add(shown->seen, model_node(fitted->model, node))) {
        g_string_append_printf(shown->nodes, "%s\"%u.%u\": {", shown->nodes->len > 0 ? ", " : "", model,
                               node);
        node_to_json(shown->nodes, fitted, node);
        g_string_append_c(shown->nodes, '}');
    }
    if (g_hash_table_add(shown->seen, (Ruling *)ruling)) {
        g_string_append_printf(shown->rulings, "%s\"%u\": {", shown->rulings->len > 0 ? ", " : "",
                               ruling->index);
        ruling_to_json(shown->rulings, ruling);
        g_string_append_c(shown->rulings, '}');
    }
}

static guint nodes_per_mark(const Model *model) {
    return MAX(1, (model->nodes->len + MOST_MARKS - 1) / MOST_MARKS);
}

static void append_strip(GString *out, const Fit *fit, guint model, guint backend, Shown *shown) {
    const FittedModel *fitted = &g_array_index(fit->models, FittedModel, model);
    const Placement *placement = &fitted->placements[backend];
    guint count = fitted->model->nodes->len, step = nodes_per_mark(fitted->model);
    html_append_element(out, "<h3><b>", fit_backend_name(fit, backend), "</b>");
    g_string_append_printf(out, " %.1f%% <small>%u of %u run, in %u partition%s</small></h3>\n",
                           fit_percent(fitted, placement), placement->counts[FIT_RUNS], fitted->work,
                           placement->partitions, plural(placement->partitions));
    html_append_element(out, "<div class=\"strip\" role=\"toolbar\" aria-label=\"",
                        fit_backend_name(fit, backend), "\">");
    for (guint first = 0; first < count; first += step) {
        guint worst = first;
        for (guint i = first + 1; i < MIN(first + step, count); i++)
            worst = look_of(placement->rulings[i]) > look_of(placement->rulings[worst]) ? i : worst;
        const Ruling *ruling = placement->rulings[worst];
        show(shown, fitted, model, worst, ruling);
        g_string_append_printf(
            out, "<button class=\"%s%s\" tabindex=\"%d\" data-node=\"%u.%u\" data-ruling=\"%u\"",
            LOOKS[look_of(ruling)].class, ruling->assumed ? " assumed" : "", first == 0 ? 0 : -1, model,
            worst, ruling->index);
        html_append_element(out, " title=\"", model_node(fitted->model, worst)->spelling, " ");
        g_string_append_printf(out, "%s\">%s</button>", LOOKS[look_of(ruling)].class,
                               LOOKS[look_of(ruling)].mark);
    }
    g_string_append(out, "</div>\n");
}

static void append_model(GString *out, const Fit *fit, guint model, Shown *shown) {
    const FittedModel *fitted = &g_array_index(fit->models, FittedModel, model);
    html_append_element(out, "<section>\n<h2>", fitted->model->file, "</h2>\n");
    if (nodes_per_mark(fitted->model) > 1)
        g_string_append_printf(out, "<p>Each mark stands for %u nodes, and shows the worst of them.</p>\n",
                               nodes_per_mark(fitted->model));
    for (guint backend = 0; backend < fit->backends->len; backend++)
        append_strip(out, fit, model, backend, shown);
    g_string_append(out, "</section>\n");
}

static void append_place(GString *out, const Style *style, const Evidence *evidence) {
    g_autofree char *place = g_strdup_printf("%s:%d", evidence->file, evidence->line);
    g_autoptr(GString) link = g_string_new(NULL);
    style_append_link(link, style, evidence->file, evidence->line);
    if (style->link_base != NULL)
        html_append_element(out, "<a href=\"", link->str, "\">");
    html_append_element(out, "<code>", place, style->link_base != NULL ? "</code></a>" : "</code>");
}

static void append_gap(GString *out, const Style *style, const Gap *gap) {
    const Ruling *ruling = gap->ruling;
    g_autofree char *lack =
        ruling->verdict == FIT_FAILS ? fit_gap_label(gap) : g_strdup(FIT_VERDICT_NAMES[ruling->verdict]);
    html_append_element(out, "<tr><th scope=\"row\">", gap->spelling, "</th>");
    html_append_element(out, "<td>", lack, "</td>");
    g_string_append_printf(out, "<td>%u</td><td>%u", gap->nodes, gap->models);
    g_string_append(out, ruling->verdict == FIT_FAILS ? "</td><td>" : "");
    if (gap->joined >= 0)
        g_string_append_printf(out, "%d", gap->joined);
    html_append_element(out, "</td><td>", ruling->reason, ruling->waiver ? "; waived: " : "");
    html_append_element(out, "", ruling->waiver, " ");
    if (ruling->evidence_count > 0)
        append_place(out, style, &ruling->evidence[0]);
    g_string_append(out, "</td></tr>\n");
}

static void append_gaps(GString *out, const Fit *fit, const Style *style, const GArray *gaps, guint backend) {
    gboolean is_open = FALSE;
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        if (gap->backend != backend)
            continue;
        if (!is_open) {
            html_append_element(out, "<section>\n<h2>", fit_backend_name(fit, backend),
                                gaps == fit->gaps ? ": what to write first" : ": not settled by the sources");
            g_string_append_printf(
                out,
                "</h2>\n<table class=\"gaps\">\n<thead><tr><th>op</th><th>%s</th><th>nodes</th><th>models</th>"
                "%s<th>reason</th></tr></thead>\n<tbody>\n",
                gaps == fit->gaps ? "gap" : "verdict", gaps == fit->gaps ? "<th>partitions joined</th>" : "");
        }
        is_open = TRUE;
        append_gap(out, style, gap);
    }
    g_string_append(out, is_open ? "</tbody>\n</table>\n</section>\n" : "");
}

void fit_to_html(GString *out, const Fit *fit, const Style *style) {
    const char *script = embedded_text("html/fit.js");
    g_autoptr(GString) nodes = g_string_new(NULL), rulings = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    html_append_head(out, "Model fit", embedded_text("html/fit.css"), script);
    g_string_append_printf(
        out, "<header>\n<h1>Model fit</h1>\n<p>%u model%s, %u backend%s</p>\n<p id=\"legend\">",
        fit->models->len, plural(fit->models->len), fit->backends->len, plural(fit->backends->len));
    for (int look = 0; look < LOOK_COUNT; look++)
        g_string_append_printf(out, "<span><b class=\"%s\">%s</b> %s</span> ", LOOKS[look].class,
                               LOOKS[look].mark, LOOKS[look].class);
    g_string_append_printf(
        out,
        "<span><b class=\"runs assumed\">%s</b> its kernel was not read</span></p>\n</header>\n<main>\n<div id=\"models\">\n",
        LOOKS[FIT_RUNS].mark);
    for (guint model = 0; model < fit->models->len; model++)
        append_model(out, fit, model, &(Shown){nodes, rulings, seen});
    for (guint backend = 0; backend < fit->backends->len; backend++) {
        append_gaps(out, fit, style, fit->gaps, backend);
        append_gaps(out, fit, style, fit->doubts, backend);
    }
    g_string_append(out, "</div>\n</main>\n");
    g_autofree char *json = g_strdup_printf("{\"nodes\": {%s}, \"rulings\": {%s}}", nodes->str, rulings->str);
    html_append_data(out, style, json);
    g_string_append_printf(out, "<script>%s</script>\n</body>\n</html>\n", script);
}
