#include "support.h"

#include "matrix/build.h"
#include "project/project.h"
#include "project/waivers.h"
#include "report/format.h"

#include <glib/gstdio.h>

static char *folder;

static void remove_folder(void) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
}

const char *fuzz_write(const char *name, const void *data, size_t size) {
    if (folder == NULL) {
        folder = g_dir_make_tmp("opcov-fuzz-XXXXXX", NULL);
        atexit(remove_folder);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_remove(path); // some versions of GLib do not truncate it
    if (!g_file_set_contents_full(path, size ? data : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
    return folder;
}

void fuzz_scan(const char *root) {
    static const Catalog *catalog;
    catalog = catalog ? catalog : catalog_load(NULL);
    ScanOptions options = {.backends = (char *[]){"npu=.", NULL}, .jobs = 1};
    g_autoptr(Project) project = project_open(catalog, root, &options, FALSE, NULL);
    if (project != NULL)
        project->plan->flags_for = NULL; // libclang is not ours to fuzz
    g_autoptr(Survey) survey = project ? project_survey(project, NULL) : NULL;
    g_autoptr(Report) report = survey ? matrix_build(survey, NULL, NULL) : NULL;
    if (report == NULL)
        return;
    waivers_apply(json_get(project->config, "waivers"), survey_backend(survey, 0)->vocabulary, report);
    g_autoptr(Selection) selection = selection_new(report, &(Filter){0}, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    format_json(out, selection, &(Style){0});
    if (!g_utf8_validate(out->str, (gssize)out->len, NULL))
        abort();
}
