#include "cli/sides.h"

#include "base/error.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/strings.h"
#include "cli/workspace.h"
#include "matrix/query.h"
#include "project/absent.h"
#include "project/config.h"
#include "project/revision.h"
#include "report/json.h"

typedef struct Side Side;
struct Side {
    const char *operand;
    gboolean is_report;
    char *tree;     // for a revision
    char *location; // the folder to scan; for a report, the project's
    Exported *exported;
    Report *report;
    const Side *other;
    GPtrArray *notes;
    const char *lost_submodule; // it holds a backend, may differ, and cannot be read
    GError *emptiness;          // why there is no op, if there is none
};

static void side_clear(Side *side) {
    g_free(side->tree);
    g_free(side->location);
    g_clear_pointer(&side->exported, exported_free);
    g_clear_pointer(&side->report, report_free);
    g_clear_error(&side->emptiness);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

// Reads a report or names a revision; a folder is left for later.
static gboolean identify(Side *side, const char *folder, GError **error) {
    const char *operand = side->operand;
    gboolean is_folder = g_file_test(operand, G_FILE_TEST_IS_DIR);
    side->location = g_strdup(is_folder ? operand : folder);
    if (!is_folder && (g_file_test(operand, G_FILE_TEST_EXISTS) || g_str_has_suffix(operand, ".json"))) {
        side->is_report = TRUE;
        side->report = report_read_json(operand, error);
        return side->report != NULL;
    }
    side->tree = revision_resolve(folder, operand, is_folder ? NULL : error);
    g_prefix_error(error, "\"%s\" is not a report, a folder or a git revision: ", operand);
    return side->tree != NULL || is_folder;
}

static gboolean export_side(Side *side, const char *folder, const char *workspace, const char *which,
                            GError **error) {
    if (side->tree == NULL)
        return TRUE;
    // The copy keeps the folder's name, which may become a backend's.
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_free(side->location);
    side->location = g_build_filename(workspace, which, name, NULL);
    gboolean exported = revision_export(folder, side->tree, side->location, side->exported, error);
    g_prefix_error(error, "%s: ", side->operand);
    return exported;
}

static gboolean has_path(const Side *side, const char *path) {
    g_autofree char *location = g_build_filename(side->location, path, NULL);
    const char *found = g_path_is_absolute(path) ? path : location;
    g_autoptr(GDir) folder = g_dir_open(found, 0, NULL);
    return folder ? g_dir_read_name(folder) != NULL : g_file_test(found, G_FILE_TEST_EXISTS);
}

static gboolean holds_source(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (language_of(name) != LANGUAGE_OTHER || g_file_test(child, G_FILE_TEST_IS_SYMLINK) ||
            holds_source(child))
            return TRUE;
    }
    return FALSE;
}

// A backend's folder often begins with a README alone.
static gboolean has_backend(const Side *side, const char *path) {
    g_autofree char *location =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(side->location, path, NULL);
    return g_file_test(location, G_FILE_TEST_IS_REGULAR) || holds_source(location);
}

// A work tree whose submodule is not checked out has not changed it.
static gboolean may_differ(const Side *side, const char *submodule) {
    g_autofree char *checkout = g_build_filename(side->other->location, submodule, NULL);
    if (side->other->tree == NULL)
        return side->other->is_report || has_path(side->other, submodule) ||
               !g_file_test(checkout, G_FILE_TEST_EXISTS);
    return g_strcmp0(g_hash_table_lookup(side->exported->submodules, submodule),
                     g_hash_table_lookup(side->other->exported->submodules, submodule)) != 0;
}

static const char *unread_around(const Side *side, const char *path) {
    g_autofree char *plain = g_canonicalize_filename(path, "/");
    for (guint i = 0; i < side->exported->unread->len; i++)
        if (path_is_within(plain + 1, side->exported->unread->pdata[i]))
            return side->exported->unread->pdata[i];
    return NULL;
}

// A path that neither side has is a slip, which the scan names.
static gboolean is_absent(const char *backend, const char *path, void *context) {
    Side *side = context;
    const char *unread = unread_around(side, path);
    if (unread != NULL && backend != NULL && may_differ(side, unread))
        side->lost_submodule = unread;
    if (unread != NULL && backend != NULL)
        g_ptr_array_add(side->notes, g_strdup_printf("%s: %s is in the submodule %s, which this clone lacks",
                                                     side->operand, backend, unread));
    gboolean (*has)(const Side *, const char *) = backend ? has_backend : has_path;
    return unread != NULL || unread_around(side->other, path) != NULL ||
           (!has(side, path) && has(side->other, path));
}

// A revision from before opcov.json was added is read as the work tree is. The side's configuration is
// written to `path` without what the side lacks; `*has_backends` is cleared if that is all of them.
static gboolean adapt_configuration(Side *side, ScanOptions *options, const char *folder, char *path,
                                    gboolean *has_backends, GError **error) {
    const char *name = options->config ? options->config : CONFIG_NAME;
    g_autofree char *own = g_build_filename(side->location, name, NULL);
    g_autofree char *lent = g_build_filename(folder, name, NULL);
    inputs_note(lent); // even where the revision's own copy is read in its place
    const char *source = g_file_test(own, G_FILE_TEST_EXISTS)                  ? own
                         : side->tree && g_file_test(lent, G_FILE_TEST_EXISTS) ? lent
                                                                               : options->config;
    if (source == NULL)
        return TRUE;
    g_autoptr(cJSON) config = config_read(source, error);
    if (config == NULL)
        return FALSE;
    g_autofree char *whole = json_print(config);
    gboolean has_own = absent_drop_from_config(config, is_absent, side);
    *has_backends = options->backends ? *has_backends : has_own;
    g_autofree char *text = json_print(config);
    if (source == own && g_str_equal(text, whole))
        return TRUE; // Its messages then give the file's own name.
    options->config = path;
    return file_write(path, text, error);
}

// A submodule that one side cannot read is left out of both, or all that it holds would seem to change.
static char **excludes_for(const Side *side, char **given) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (given != NULL)
        g_strv_builder_addv(all, (const char **)given);
    for (guint i = 0; i < side->other->exported->unread->len; i++) {
        g_autofree char *pattern = g_strconcat("/", side->other->exported->unread->pdata[i], NULL);
        g_strv_builder_add(all, pattern);
    }
    return g_strv_builder_end(all);
}

static gboolean check_nothing_lacked(const Side *side, GError **error) {
    for (guint i = 0; i < side->exported->lacking->len; i++) {
        const char *name = side->exported->lacking->pdata[i];
        g_autofree char *path = g_build_filename(side->location, name, NULL);
        if (inputs_hold(path))
            return fail(error,
                        "this partial clone lacks the content of %s; `git diff %s >/dev/null` fetches it",
                        name, side->operand);
    }
    return TRUE;
}

static gboolean scan_side(Side *side, const ScanInput *input, const char *folder, const char *workspace,
                          GError **error) {
    if (side->report != NULL)
        return TRUE;
    ScanOptions options = *scan_input_values(input);
    gboolean has_backends = absent_drop_from_options(&options, is_absent, side);
    G_GNUC_UNUSED g_auto(GStrv) backends = options.backends;
    G_GNUC_UNUSED g_auto(GStrv) tests = options.tests;
    g_auto(GStrv) excludes = excludes_for(side, options.excludes);
    options.excludes = excludes;
    g_autofree char *work_tree = side->tree ? g_canonicalize_filename(folder, NULL) : NULL;
    options.work_tree = work_tree;
    g_autofree char *configuration = g_build_filename(workspace, CONFIG_NAME, NULL);
    g_autoptr(GError) cause = NULL;
    if (adapt_configuration(side, &options, folder, configuration, &has_backends, &cause)) {
        if (side->lost_submodule != NULL)
            fail(&cause, "this clone lacks its commit of the submodule %s; fetch the submodule's history",
                 side->lost_submodule);
        else if (has_backends)
            side->report = scan_input_run_with(input, &options, side->location, &cause);
        else
            fail_as(&cause, ERROR_NO_OP, "it has none of the backends");
    }
    gboolean is_whole = check_nothing_lacked(side, error);
    if (is_whole && error_is(cause, ERROR_NO_OP)) {
        side->report = report_new();
        side->emptiness = g_steal_pointer(&cause);
    } else if (is_whole && cause != NULL) {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    g_prefix_error(error, "%s: ", side->operand);
    return is_whole && side->report != NULL;
}

static void note_what_was_not_read(const Side *side) {
    for (guint i = 0; i < side->exported->unread->len; i++)
        if (may_differ(side, side->exported->unread->pdata[i]))
            g_ptr_array_add(
                side->notes,
                g_strdup_printf("%s: the submodule %s may differ, and this clone lacks its commit",
                                side->operand, (char *)side->exported->unread->pdata[i]));
    guint count = side->report->diagnostics->len;
    if (count > 0) {
        g_autofree char *first =
            diagnostic_describe(&g_array_index(side->report->diagnostics, Diagnostic, 0));
        g_ptr_array_add(side->notes,
                        g_strdup_printf("%s: %s%s", side->operand, first,
                                        count > 1 ? " (opcov scan lists the other diagnostics)" : ""));
    }
}

gboolean sides_load(char *const *operands, const char *folder, const ScanInput *input, Report *reports[2],
                    GPtrArray *notes, GError **error) {
    g_auto(Side) old = {operands[0], .exported = exported_new(), .notes = notes};
    g_auto(Side) new = {operands[1], .exported = exported_new(), .notes = notes, .other = &old};
    old.other = &new;
    if (!identify(&old, folder, error) || !identify(&new, folder, error))
        return FALSE;
    g_autofree char *workspace = old.report && new.report ? g_strdup("") : workspace_open(error);
    if (workspace == NULL || !export_side(&old, folder, workspace, "old", error) ||
        !export_side(&new, folder, workspace, "new", error) ||
        !scan_side(&old, input, folder, workspace, error) ||
        !scan_side(&new, input, folder, workspace, error))
        return FALSE;
    if (old.emptiness != NULL && new.emptiness != NULL)
        return fail(error, "%s: %s", new.operand, new.emptiness->message);
    note_what_was_not_read(&old);
    note_what_was_not_read(&new);
    reports[0] = g_steal_pointer(&old.report);
    reports[1] = g_steal_pointer(&new.report);
    return TRUE;
}
