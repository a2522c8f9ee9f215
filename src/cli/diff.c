#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/scan_input.h"
#include "cli/workspace.h"
#include "matrix/query.h"
#include "project/revision.h"
#include "report/changes.h"
#include "report/json.h"

// One of the two things compared: a JSON report, a git revision, or a folder.
typedef struct {
    const char *operand;
    char *tree; // for a revision
    GHashTable *submodules;
    Report *report;
} Side;

static void side_clear(Side *side) {
    g_free(side->tree);
    g_clear_pointer(&side->submodules, g_hash_table_unref);
    g_clear_pointer(&side->report, report_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

// Reads a report or names a revision; a folder is left for later.
static gboolean identify(Side *side, const char *operand, const char *folder, GError **error) {
    *side = (Side){operand, .submodules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    gboolean is_folder = g_file_test(operand, G_FILE_TEST_IS_DIR);
    if (!is_folder && (g_file_test(operand, G_FILE_TEST_EXISTS) || g_str_has_suffix(operand, ".json"))) {
        side->report = report_read_json(operand, error);
        return side->report != NULL;
    }
    side->tree = revision_resolve(folder, operand, is_folder ? NULL : error);
    g_prefix_error(error, "\"%s\" is not a report, a folder or a git revision: ", operand);
    return side->tree != NULL || is_folder;
}

// A revision from before opcov.json was added is read as the work tree is.
static gboolean lend_configuration(const char *folder, const char *copy, GError **error) {
    g_autofree char *own = g_build_filename(copy, "opcov.json", NULL);
    g_autofree char *lent = g_build_filename(folder, "opcov.json", NULL);
    inputs_note(lent); // even where the revision's own copy is read in its place
    if (g_file_test(own, G_FILE_TEST_EXISTS) || !g_file_test(lent, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *text = file_read_text(lent, error);
    return text != NULL && file_write(own, text, error);
}

static gboolean scan_side(Side *side, const ScanInput *input, const char *folder, const char *scratch,
                          GError **error) {
    if (side->report != NULL)
        return TRUE;
    // The copy keeps the folder's name, which may become a backend's.
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *copy = side->tree ? g_build_filename(scratch, name, NULL) : NULL;
    if (copy == NULL)
        side->report = scan_input_run(input, side->operand, NULL, error);
    else if (revision_export(folder, side->tree, copy, side->submodules, error) &&
             lend_configuration(folder, copy, error))
        side->report = scan_input_run_on_copy(input, copy, absolute, error);
    g_prefix_error(error, "%s: ", side->operand);
    return side->report != NULL;
}

static gboolean load_sides(Side *old, Side *new, const ScanInput *input, const char *folder, GError **error) {
    g_autofree char *workspace = old->tree || new->tree ? workspace_open(error) : g_strdup("");
    if (workspace == NULL)
        return FALSE;
    g_autofree char *old_scratch = g_build_filename(workspace, "old", NULL);
    g_autofree char *new_scratch = g_build_filename(workspace, "new", NULL);
    return scan_side(old, input, folder, old_scratch, error) &&
           scan_side(new, input, folder, new_scratch, error);
}

static void say_what_was_not_read(const Side *side, const Side *other) {
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(side->submodules), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path != NULL; path = path->next)
        if (g_strcmp0(g_hash_table_lookup(side->submodules, path->data),
                      g_hash_table_lookup(other->submodules, path->data)) != 0)
            cli_say("%s: the submodule %s may differ, and is not read", side->operand, (char *)path->data);
    guint count = side->report->diagnostics->len;
    if (count > 0) {
        g_autofree char *first =
            diagnostic_describe(&g_array_index(side->report->diagnostics, Diagnostic, 0));
        cli_say("%s: %s%s", side->operand, first,
                count > 1 ? " (opcov scan lists the other diagnostics)" : "");
    }
}

static void render(GString *out, int format, const Style *style, const void *diff) {
    if (format == PLAIN_JSON)
        changes_to_json(out, diff);
    else
        changes_to_page(out, diff, format == PLAIN_TEXT ? MARKUP_TERMINAL : MARKUP_MARKDOWN, style);
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_auto(OutputFlags) flags = {0};
    gboolean gate = FALSE;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&flags, "text, markdown or json"),
        LINK_OPTION(&flags),
        {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &gate, "Fail on what scan's --baseline would fail on",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = cli_parse(
        command, (const GOptionEntry *[]){scan_input_options(input), entries, NULL}, argc, argv, 3, error);
    if (operands == NULL)
        return EXIT_CANNOT_RUN;
    if (g_strv_length(operands) < 2) {
        fail(error, "name two reports or revisions, as in: %s", command->example);
        return EXIT_CANNOT_RUN;
    }
    const char *folder = operands[2] ? operands[2] : ".";
    g_autoptr(GArray) outputs = outputs_plan(PLAIN_FORMATS, &flags, error);
    g_auto(Side) old = {0};
    g_auto(Side) new = {0};
    if (outputs == NULL || !identify(&old, operands[0], folder, error) ||
        !identify(&new, operands[1], folder, error) || !load_sides(&old, &new, input, folder, error))
        return EXIT_CANNOT_RUN;
    g_autoptr(GArray) changes = diff_reports(old.report, new.report);
    Diff diff = {old.report, new.report, changes};
    if (!outputs_write(outputs, (Style){.link_base = flags.link_base}, render, &diff, error))
        return EXIT_CANNOT_RUN;
    say_what_was_not_read(&old, &new);
    say_what_was_not_read(&new, &old);
    guint regressions = diff_count_regressions(changes);
    if (!gate || regressions == 0)
        return EXIT_FINE;
    cli_say("failed --fail-on-regression: %u regression%s", regressions, plural(regressions));
    return EXIT_FAILED;
}

const Command diff_command = {"diff", "OLD NEW [DIR]", "Compare two JSON reports, git revisions or folders.",
                              "opcov diff main HEAD --format markdown", run};
