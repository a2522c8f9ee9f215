#include "project/project.h"

#include "base/error.h"
#include "project/config.h"
#include "project/finding.h"
#include "project/layout.h"
#include "project/listing.h"
#include "project/membership.h"
#include "project/places.h"
#include "project/settings.h"

void project_free(Project *project) {
    g_clear_pointer(&project->plan, scan_plan_free);
    g_clear_pointer(&project->flags, build_flags_free);
    cJSON_Delete(project->config);
    g_free(project->config_path);
    g_free(project);
}

static gboolean read_config(Project *project, const char *named, gboolean ignore_own, GError **error) {
    const Sources *sources = project->plan->sources;
    g_autofree char *own =
        g_str_equal(sources->root, ".") ? g_strdup(CONFIG_NAME) : sources_locate(sources, CONFIG_NAME);
    if (named == NULL && (ignore_own || !g_file_test(own, G_FILE_TEST_EXISTS)))
        return TRUE;
    project->config_path = named ? places_find_file(sources, named) : g_steal_pointer(&own);
    project->config = config_read(project->config_path ? project->config_path : named, error);
    return project->config != NULL;
}

static gboolean list_files(const Project *project, const ScanOptions *options, GError **error) {
    const ScanPlan *plan = project->plan;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) excludes = g_ptr_array_new();
    g_ptr_array_extend(named, plan->test_paths, NULL, NULL);
    for (guint i = 0; i < plan->backends->len; i++)
        g_ptr_array_extend(named, ((const BackendPlan *)plan->backends->pdata[i])->paths, NULL, NULL);
    g_auto(GStrv) configured = json_strings(json_get(project->config, "exclude"));
    for (char **pattern = configured; *pattern != NULL; pattern++)
        g_ptr_array_add(excludes, *pattern);
    for (char **pattern = options->excludes; pattern != NULL && *pattern != NULL; pattern++)
        g_ptr_array_add(excludes, *pattern);
    return listing_fill(plan->sources, named, excludes, error);
}

static gboolean assign_files(Project *project, const ScanOptions *options, GError **error) {
    ScanPlan *plan = project->plan;
    project->finds_backends = plan->backends->len == 0;
    for (guint i = 0; i < plan->backends->len; i++) {
        BackendPlan *backend = plan->backends->pdata[i];
        membership_fill_backend(plan, backend);
        if (backend->files->len == 0)
            return fail(error, "the backend %s has no C, C++, Python, Rust or YAML source in %s",
                        backend->name, (char *)backend->paths->pdata[0]);
    }
    plan->tests_are_guessed = options->tests == NULL && json_get(project->config, "tests") == NULL;
    if (plan->tests_are_guessed)
        layout_find_tests(plan);
    if (!project->finds_backends)
        membership_fill_tests(plan);
    return TRUE;
}

Project *project_open(const Catalog *catalog, const char *folder, const ScanOptions *options,
                      gboolean ignore_config, GError **error) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        fail(error,
             g_file_test(folder, G_FILE_TEST_EXISTS)
                 ? "%s is not a folder; name a file with --backend NAME=PATH"
                 : "%s: no such folder",
             folder);
        return NULL;
    }

    g_autoptr(Project) project = g_new0(Project, 1);
    project->plan = scan_plan_new(catalog, sources_new(folder, options->jobs));
    project->flags =
        options->work_tree ? build_flags_new(options->work_tree, folder) : build_flags_new(folder, NULL);
    gboolean opened = packs_load_builtin(catalog, project->plan->packs, error) &&
                      read_config(project, options->config, ignore_config, error) &&
                      settings_apply(project, options, error) && list_files(project, options, error) &&
                      assign_files(project, options, error);
    return opened ? g_steal_pointer(&project) : NULL;
}

Survey *project_survey(Project *project, GError **error) {
    return project->finds_backends ? finding_survey(project->plan, error) : survey_run(project->plan, error);
}
