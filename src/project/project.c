#include "project/project.h"

#include "base/error.h"
#include "discover/group.h"
#include "project/config.h"
#include "project/layout.h"
#include "project/listing.h"
#include "project/membership.h"
#include "project/places.h"
#include "project/settings.h"

// A candidate with fewer ops is a backend only if its idiom is known, or is a neighbour's. Where none has
// SURE_OPS, the tree may be one backend whose folders only look like several.
enum { LEAST_OPS = 5, SURE_OPS = 8 };

static const double LEAST_PURITY = 0.25;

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
    if (project->finds_backends)
        layout_find_candidates(plan);
    if (plan->backends->len == 0)
        layout_add_whole(plan);
    for (guint i = 0; i < plan->backends->len; i++) {
        BackendPlan *backend = plan->backends->pdata[i];
        membership_fill_backend(plan, backend);
        if (backend->files->len == 0 && !project->finds_backends)
            return fail(error, "the backend %s has no C, C++, Python, Rust or YAML source in %s",
                        backend->name, (char *)backend->paths->pdata[0]);
    }
    plan->tests_are_guessed = options->tests == NULL && json_get(project->config, "tests") == NULL;
    if (plan->tests_are_guessed)
        layout_find_tests(plan);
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

static gboolean is_backend(const BackendScan *candidate) {
    const Group *leader = candidate->groups ? backend_leader(candidate) : NULL;
    guint count = backend_op_count(candidate);
    gboolean has_rules = candidate->groups == NULL || candidate->packs->len > 0;
    return (leader != NULL && leader->known >= LEAST_OPS && group_purity(leader) > LEAST_PURITY &&
            layout_is_likely(candidate->plan)) ||
           (count > 0 && (has_rules || (leader != NULL && leader->favoured)));
}

// After the folder that holds all its kernels.
static void name_whole(ScanPlan *plan, const BackendScan *whole) {
    g_autofree char *folder = NULL;
    for (guint i = 0; i < whole->clues->len; i++) {
        const Clue *clue = &g_array_index(whole->clues, Clue, i);
        const char *path = fact_file(clue->fact)->path;
        if (clue->discarded != NULL || clue->rule->role != ROLE_IMPLEMENTS)
            continue;
        if (folder == NULL)
            folder = g_strdup(path);
        folder[paths_shared(folder, path)] = '\0';
    }
    BackendPlan *backend = plan->backends->pdata[0];
    g_free(backend->name);
    backend->name = layout_name(plan->sources, folder && *folder ? folder : ".");
}

static Survey *survey_whole(ScanPlan *plan, GError **error) {
    if (plan->backends->len == 0)
        membership_fill_backend(plan, layout_add_whole(plan));
    Survey *survey = survey_run(plan, error);
    if (survey != NULL)
        name_whole(plan, survey_backend(survey, 0));
    return survey;
}

static gboolean whole_has_more(ScanPlan *plan, guint ops) {
    GPtrArray *candidates = plan->backends;
    plan->backends = plan_backends_new();
    g_autoptr(Survey) whole = survey_whole(plan, NULL);
    gboolean has_more = whole != NULL && backend_op_count(survey_backend(whole, 0)) > 2 * ops;
    g_clear_pointer(&whole, survey_free);
    g_ptr_array_unref(plan->backends);
    plan->backends = candidates;
    return has_more;
}

Survey *project_survey(Project *project, GError **error) {
    ScanPlan *plan = project->plan;
    if (project->finds_backends && ((const BackendPlan *)plan->backends->pdata[0])->name[0] == '\0')
        return survey_whole(plan, error);
    g_autoptr(Survey) survey = survey_run(plan, error);
    if (survey == NULL || !project->finds_backends)
        return g_steal_pointer(&survey);
    guint most = 0, count = plan->backends->len;
    g_autofree gboolean *kept = g_new(gboolean, count);
    for (guint i = 0; i < count; i++) {
        kept[i] = is_backend(survey_backend(survey, i));
        most = MAX(most, kept[i] ? backend_op_count(survey_backend(survey, i)) : 0);
    }
    if (most >= SURE_OPS) {
        for (guint i = count; i-- > 0;) {
            if (!kept[i]) {
                g_ptr_array_remove_index(survey->backends, i);
                g_ptr_array_remove_index(plan->backends, i);
            }
        }
        return g_steal_pointer(&survey);
    }
    g_clear_pointer(&survey, survey_free);
    gboolean is_whole = most == 0 || whole_has_more(plan, most);
    for (guint i = count; i-- > 0;) {
        if (is_whole || !kept[i])
            g_ptr_array_remove_index(plan->backends, i);
    }
    return is_whole ? survey_whole(plan, error) : survey_run(plan, error);
}
