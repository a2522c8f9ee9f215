#include "base/error.h"
#include "base/file.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/scan_input.h"
#include "matrix/build.h"
#include "project/config.h"
#include "project/draft.h"

static void say_summary(const char *path, const Report *report) {
    cli_say("wrote %s: %u backend%s, %u op%s, %d test%s", path, report->backends->len,
            plural(report->backends->len), report->rows->len, plural(report->rows->len), report->test_count,
            plural(report->test_count));
}

static gboolean init(const ScanInput *input, const char *folder, const char *output, gboolean force,
                     GError **error) {
    g_autofree char *own =
        g_str_equal(folder, ".") ? g_strdup(CONFIG_NAME) : g_build_filename(folder, CONFIG_NAME, NULL);
    const char *path = output ? output : own;
    gboolean to_file = !g_str_equal(path, "-"), is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (scan_input_values(input)->config != NULL)
        return fail(error, "init reads no configuration; -o FILE names the one to write");
    if (output == NULL && is_link)
        return fail(error, "%s is a link; name the file to write with -o", path);
    if (to_file && !force && (is_link || g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        return fail(error, "%s exists; --force replaces it, and -o - prints a new one", path);
    g_autoptr(Project) project = NULL;
    g_autoptr(Survey) survey = scan_input_survey(input, folder, TRUE, &project, error);
    g_autoptr(Report) report = survey ? matrix_build(survey, NULL, error) : NULL;
    if (report == NULL)
        return FALSE;
    g_autoptr(cJSON) config = draft_config(project, scan_input_values(input), survey);
    g_autofree char *text = json_print(config);
    if (!cli_write(path, text, error))
        return FALSE;
    if (to_file)
        say_summary(path, report);
    return TRUE;
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_autofree char *output = NULL;
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write FILE, or standard output for -", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the file if it exists", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = cli_parse(
        command, (const GOptionEntry *[]){scan_input_options(input), entries, NULL}, argc, argv, 1, error);
    return operands && init(input, operands[0] ? operands[0] : ".", output, force, error) ? EXIT_FINE
                                                                                          : EXIT_CANNOT_RUN;
}

const Command init_command = {"init", "[DIR]",
                              "Write the backends, tests and rules that a scan finds to opcov.json.",
                              "opcov init --backend npu=src/npu", run};
