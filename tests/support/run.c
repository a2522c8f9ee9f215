#include "run.h"

#include <sys/wait.h>

void run_free(Run *run) {
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

Run *run_program(const char *folder, const char *const *argv) {
    // Criterion marks its workers through the environment; a child must not look like one.
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "BXFI_MAP");
    g_autoptr(GError) error = NULL;
    Run *run = g_new0(Run, 1);
    int status = 0;
    gboolean ran = g_spawn_sync(folder, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                                &run->out, &run->err, &status, &error);
    cr_assert(ran, "%s: %s", argv[0], error ? error->message : "");
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return run;
}

Run *run_opcov(const char *folder, const char *arguments, ...) {
    va_list values;
    va_start(values, arguments);
    g_autofree char *filled = g_strdup_vprintf(arguments, values);
    va_end(values);
    cr_assert_not_null(g_getenv("OPCOV"), "run the tests through `meson test`");
    g_autofree char *program = g_shell_quote(g_getenv("OPCOV"));
    g_autofree char *line = g_strconcat(program, " ", filled, NULL);
    g_auto(GStrv) argv = NULL;
    cr_assert(g_shell_parse_argv(line, NULL, &argv, NULL), "bad arguments: %s", filled);
    Run *run = run_program(folder, (const char *const *)argv);
    cr_assert(run->status <= 2, "opcov %s ended with %d:\n%s", filled, run->status, run->err);
    return run;
}

cJSON *run_json(const Run *run) {
    g_autoptr(GError) error = NULL;
    cJSON *json = json_parse(run->out, "standard output", &error);
    cr_assert_not_null(json, "%s\n%s", error ? error->message : "", run->err);
    return json;
}

void assert_refused(const Run *run, const char *cause) {
    cr_assert(run->status == 2, "exit %d, expected a refusal about \"%s\"", run->status, cause);
    cr_assert_str_empty(run->out);
    assert_contains(run->err, cause);
    cr_assert(strchr(run->err, '\n') == run->err + strlen(run->err) - 1, "not one line:\n%s", run->err);
}

Scratch *scratch_new(void) {
    char *folder = g_dir_make_tmp("opcov-test-XXXXXX", NULL);
    cr_assert_not_null(folder);
    return folder;
}

void scratch_free(Scratch *scratch) {
    run_free(run_program("/", (const char *[]){"rm", "-rf", "--", scratch, NULL}));
    g_free(scratch);
}

void scratch_write(const char *folder, const char *path, const char *text) {
    g_autofree char *full = g_build_filename(folder, path, NULL);
    g_autofree char *parent = g_path_get_dirname(full);
    cr_assert(g_mkdir_with_parents(parent, 0777) == 0);
    cr_assert(g_file_set_contents(full, text, -1, NULL));
}

char *scratch_read(const char *folder, const char *path) {
    g_autofree char *full = g_build_filename(folder, path, NULL);
    char *text = NULL;
    cr_assert(g_file_get_contents(full, &text, NULL, NULL), "cannot read %s", full);
    return text;
}

char *source_path(const char *relative) {
    return g_build_filename(g_getenv("OPCOV_SOURCE"), relative, NULL);
}
