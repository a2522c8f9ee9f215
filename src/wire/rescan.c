// The files are listed in the project and read from a shadow of it: a temporary folder with the patched
// files, and links to all else.
#include "wire/rescan.h"

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "matrix/build.h"

#include <glib/gstdio.h>
#include <unistd.h>

static gboolean link_the_rest(const char *real, const char *shadow, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(real, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *from = g_build_filename(real, name, NULL),
                        *to = g_build_filename(shadow, name, NULL);
        if (g_file_test(to, G_FILE_TEST_IS_DIR)) {
            if (!link_the_rest(from, to, error))
                return FALSE;
        } else if (!g_file_test(to, G_FILE_TEST_EXISTS) && symlink(from, to) != 0) {
            return fail(error, "cannot make a link in %s", shadow);
        }
    }
    return TRUE;
}

static gboolean fill_shadow(const char *folder, const char *shadow, const Patch *patch, GError **error) {
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        g_autofree char *path = g_build_filename(shadow, file->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path), *text = patched_text(file);
        g_mkdir_with_parents(parent, 0700);
        if (!file_write(path, text, error))
            return FALSE;
    }
    g_autofree char *real = path_resolve(folder, NULL);
    return link_the_rest(real, shadow, error);
}

// A new file belongs wherever its model does.
static void add_new_file(ScanPlan *plan, const PatchedFile *file) {
    const SourceFile *model = g_hash_table_lookup(plan->sources->by_path, file->model);
    SourceFile *added = sources_add(plan->sources, file->path);
    for (guint i = 0; i < plan->backends->len && added->language != LANGUAGE_OTHER; i++) {
        const BackendPlan *backend = plan->backends->pdata[i];
        if (g_ptr_array_find(backend->files, model, NULL))
            g_ptr_array_add(backend->files, added);
    }
}

Report *rescan(const Catalog *catalog, const char *folder, const ScanOptions *options, const Patch *patch,
               GError **error) {
    g_autoptr(Project) project = project_open(catalog, folder, options, FALSE, error);
    g_autofree char *shadow = project ? g_dir_make_tmp("opcov-wire-XXXXXX", error) : NULL;
    if (shadow == NULL)
        return NULL;
    Report *report = NULL;
    if (fill_shadow(folder, shadow, patch, error)) {
        Sources *sources = project->plan->sources;
        g_free(sources->root);
        sources->root = g_strdup(shadow);
        for (guint i = 0; i < patch->files->len; i++)
            if (((const PatchedFile *)patch->files->pdata[i])->before == NULL)
                add_new_file(project->plan, patch->files->pdata[i]);
        g_autoptr(Survey) survey = project_survey(project, error);
        report = survey ? matrix_build(survey, NULL, error) : NULL;
    }
    file_remove_tree(shadow);
    return report;
}
