// JUnit XML: a suite for each backend with a case for each op, and a suite of findings.
#include "base/escape.h"
#include "report/annotations.h"
#include "report/format.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_SKIPPED, CASE_ERROR, OUTCOME_COUNT } Outcome;

typedef struct {
    GString *cases;
    guint count[OUTCOME_COUNT];
} Suite;

static void append_attribute(GString *out, const char *name, const char *value) {
    g_string_append(g_string_append(g_string_append_c(out, ' '), name), "=\"");
    escape_xml(out, value);
    g_string_append_c(out, '"');
}

static void open_case(Suite *suite, const char *class, const char *name, const Style *style, const char *file,
                      int line) {
    g_string_append(suite->cases, "    <testcase");
    append_attribute(suite->cases, "classname", class);
    append_attribute(suite->cases, "name", name);
    if (file == NULL || *file == '\0')
        return;
    g_autofree char *path = style_repository_path(style, file);
    append_attribute(suite->cases, "file", path);
    g_string_append_printf(suite->cases, " line=\"%d\"", line);
}

static void close_case(Suite *suite, Outcome outcome, const char *type, const char *message,
                       const char *waiver) {
    static const char *const ELEMENTS[] = {NULL, "failure", "skipped", "error"};
    outcome = waiver && outcome != CASE_PASSED ? CASE_SKIPPED : outcome;
    suite->count[outcome]++;
    if (outcome == CASE_PASSED) {
        // Not an element: scripts take a case that has one for a case that did not pass.
        if (message != NULL)
            append_attribute(suite->cases, "status", message);
        g_string_append(suite->cases, "/>\n");
        return;
    }
    g_autofree char *text = g_strconcat(message, waiver ? "; waived: " : NULL, waiver, NULL);
    g_string_append_printf(suite->cases, "><%s", ELEMENTS[outcome]);
    if (outcome != CASE_SKIPPED)
        append_attribute(suite->cases, "type", type);
    append_attribute(suite->cases, "message", text);
    g_string_append_c(suite->cases, '>');
    escape_xml(suite->cases, text); // GitLab shows the content, and Jenkins the attribute.
    g_string_append_printf(suite->cases, "</%s></testcase>\n", ELEMENTS[outcome]);
}

static void end_suite(GString *out, const char *name, Suite *suite) {
    const guint *count = suite->count;
    g_string_append(out, "  <testsuite");
    append_attribute(out, "name", name);
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
                           count[CASE_PASSED] + count[CASE_FAILED] + count[CASE_SKIPPED] + count[CASE_ERROR],
                           count[CASE_FAILED], count[CASE_ERROR], count[CASE_SKIPPED]);
    g_string_append(g_string_append(out, suite->cases->str), "  </testsuite>\n");
    g_string_free(suite->cases, TRUE);
}

static void backend_suite(GString *out, const Selection *selection, guint column, const Style *style) {
    static const Outcome OUTCOMES[STATUS_COUNT] = {[STATUS_STUB] = CASE_FAILED,
                                                   [STATUS_REJECTED] = CASE_SKIPPED,
                                                   [STATUS_MISSING] = CASE_FAILED,
                                                   [STATUS_UNKNOWN] = CASE_ERROR};
    Suite suite = {.cases = g_string_new(NULL)};
    g_autoptr(GArray) cells = selection_column(selection, column, ALL_STATUSES);
    for (guint i = 0; i < cells->len; i++) {
        CellAt at = g_array_index(cells, CellAt, i);
        const Evidence *best = cell_best(at.cell);
        g_autofree char *message = status_works(at.cell->status) ? assumption_describe(at.cell)
                                                                 : gap_describe(selection->report, at);
        open_case(&suite, at.backend, at.row->name, style, best ? best->file : NULL, best ? best->line : 0);
        close_case(&suite, OUTCOMES[at.cell->status], STATUS_NAMES[at.cell->status], message,
                   at.cell->waiver);
    }
    end_suite(out, selection_name(selection, column), &suite);
}

static void findings_suite(GString *out, const Selection *selection, const Style *style) {
    Suite suite = {.cases = g_string_new(NULL)};
    for (guint i = 0; i < selection->findings->len; i++) {
        const Finding *finding = selection->findings->pdata[i];
        g_autofree char *name = g_strconcat(finding->id, ": ", finding->op, finding->backend ? " in " : NULL,
                                            finding->backend, NULL);
        open_case(&suite, "findings", name, style, finding->file, finding->line);
        close_case(&suite, CASE_FAILED, finding->id, finding->message, finding->waiver);
    }
    end_suite(out, "findings", &suite);
}

void format_junit(GString *out, const Selection *selection, const Style *style) {
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"opcov\">\n");
    for (guint column = 0; column < selection->columns->len; column++)
        backend_suite(out, selection, column, style);
    if (selection->findings->len > 0)
        findings_suite(out, selection, style);
    g_string_append(out, "</testsuites>\n");
}
