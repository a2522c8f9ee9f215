#include "cli/scan_input.h"

#include "base/error.h"
#include "cli/progress.h"
#include "matrix/build.h"
#include "project/git.h"
#include "project/waivers.h"

enum { JOB_LIMIT = 1024 };

struct ScanInput {
    ScanOptions options;
    GOptionEntry *entries;
    Catalog *catalog;
};

ScanInput *scan_input_new(void) {
    ScanInput *input = g_new0(ScanInput, 1);
    input->catalog = catalog_load(NULL);
    g_assert(input->catalog != NULL); // It is built in, and its tests load it.
    ScanOptions *to = &input->options;
    const GOptionArg LIST = G_OPTION_ARG_FILENAME_ARRAY, TEXT = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"backend", 0, 0, LIST, &to->backends, "A backend and its sources (default: those found)",
         "NAME=PATH,..."},
        {"tests", 0, 0, LIST, &to->tests, "A file or folder of tests (default: those found)", "PATH"},
        {"ops", 0, 0, LIST, &to->ops,
         "Required ops: a file with one on each line, or a standard such as onnx", "FILE|NAME"},
        {"rules", 0, 0, LIST, &to->rules, "auto (the default), discover, a built-in pack, or a pack's file",
         "RULES"},
        {"dialect", 0, 0, TEXT, &to->dialect, "The dialect that the backends speak (default: the one found)",
         "NAME"},
        {"exact-names", 0, 0, G_OPTION_ARG_NONE, &to->exact_names, "Do not join synonyms", NULL},
        {"exclude", 0, 0, LIST, &to->excludes, "Leave out paths that match, as in .gitignore", "PATTERN"},
        {"define", 'D', 0, LIST, &to->defines, "Decide #if with this macro defined", "NAME[=VALUE]"},
        {"include", 'I', 0, LIST, &to->includes, "Decide #if with this folder of headers", "DIR"},
        {"compile-commands", 0, 0, TEXT, &to->compile_commands, "Decide #if with a build's flags", "FILE"},
        {"config", 0, 0, TEXT, &to->config, "Read FILE in place of DIR/opcov.json", "FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &to->jobs, "Threads to use (default: one for each core)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    input->entries = g_memdup2(entries, sizeof entries);
    return input;
}

void scan_input_free(ScanInput *input) {
    const ScanOptions *options = &input->options;
    char **lists[] = {options->backends, options->tests,    options->rules, options->excludes,
                      options->defines,  options->includes, options->ops};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(options->compile_commands);
    g_free(options->config);
    g_free(options->dialect);
    g_free(input->entries);
    catalog_free(input->catalog);
    g_free(input);
}

const GOptionEntry *scan_input_options(ScanInput *input) {
    return input->entries;
}

const ScanOptions *scan_input_values(const ScanInput *input) {
    return &input->options;
}

Survey *scan_input_survey(const ScanInput *input, const char *folder, gboolean ignore_config,
                          Project **project, GError **error) {
    if (input->options.jobs < 0 || input->options.jobs > JOB_LIMIT) {
        fail(error, "--jobs must be from 1 to %d, or 0 for every core", JOB_LIMIT);
        return NULL;
    }
    if (input->options.work_tree == NULL && !git_check_access(folder, error))
        return NULL;
    Progress progress = {0};
    ProgressLine *line = progress_line_start(&progress);
    Survey *survey = NULL;
    *project = project_open(input->catalog, folder, &input->options, ignore_config, error);
    if (*project != NULL) {
        (*project)->plan->sources->progress = &progress;
        survey = project_survey(*project, error);
        (*project)->plan->sources->progress = NULL;
    }
    g_clear_pointer(&line, progress_line_stop);
    return survey;
}

static Report *report_on(const Survey *survey, const Project *project, const char *explained,
                         GError **error) {
    Report *report = survey ? matrix_build(survey, explained, error) : NULL;
    if (report != NULL)
        waivers_apply(json_get(project->config, "waivers"), survey_backend(survey, 0)->vocabulary, report);
    if (report != NULL && explained != NULL)
        g_array_set_size(report->waivers, 0);
    return report;
}

Report *scan_input_run(const ScanInput *input, const char *folder, const char *explained, GError **error) {
    g_autoptr(Project) project = NULL;
    g_autoptr(Survey) survey = scan_input_survey(input, folder, FALSE, &project, error);
    return report_on(survey, project, explained, error);
}

const Report *scan_input_run_last(const ScanInput *input, const char *folder, GError **error) {
    // Leak checkers see that these are still held.
    static Project *project;
    static Survey *volatile survey;
    static Report *volatile report;
    survey = scan_input_survey(input, folder, FALSE, &project, error);
    return report = report_on(survey, project, NULL, error);
}

Report *scan_input_run_with(const ScanInput *input, const ScanOptions *options, const char *folder,
                            GError **error) {
    ScanInput own = *input;
    own.options = *options;
    return scan_input_run(&own, folder, NULL, error);
}
