#include "wire/wire.h"
#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/scan_input.h"
#include "matrix/build.h"

static gboolean deliver(const Wiring *wiring, const char *folder, gboolean applies, GError **error) {
    const Patch *patch = wiring->patch;
    g_autofree char *diff = patch ? patch_diff(patch) : NULL;
    if (patch != NULL && (!cli_write(NULL, diff, error) || (applies && !patch_apply(patch, folder, error))))
        return FALSE;
    for (guint i = 0; i < wiring->notes->len; i++)
        cli_say("%s", (const char *)wiring->notes->pdata[i]);
    if (patch != NULL && applies)
        cli_say("wrote %u file%s", patch->files->len, plural(patch->files->len));
    return TRUE;
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_autofree char *backend = NULL, *like = NULL;
    gboolean applies = FALSE;
    const GOptionEntry entries[] = {
        {"into", 0, 0, G_OPTION_ARG_FILENAME, &backend, "The backend that gains the op", "BACKEND"},
        {"like", 0, 0, G_OPTION_ARG_FILENAME, &like, "Follow this op, and not the one that opcov picks",
         "OP"},
        {"apply", 0, 0, G_OPTION_ARG_NONE, &applies, "Write the files too: all of them or none", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = cli_parse(
        command, (const GOptionEntry *[]){entries, scan_input_options(input), NULL}, argc, argv, 2, error);
    if (operands == NULL)
        return EXIT_CANNOT_RUN;
    if (operands[0] == NULL || backend == NULL) {
        fail(error, "name an op and a backend, as in: %s", command->example);
        return EXIT_CANNOT_RUN;
    }
    const char *folder = operands[1] ? operands[1] : ".";
    g_autoptr(Project) project = NULL;
    g_autoptr(Survey) survey = scan_input_survey(input, folder, FALSE, &project, error);
    g_autoptr(Report) report = survey ? matrix_build(survey, NULL, error) : NULL;
    if (report == NULL)
        return EXIT_CANNOT_RUN;
    WireRequest request = {operands[0],  backend, like, folder, scan_input_values(input),
                           survey->plan, report};
    g_autoptr(Wiring) wiring = wire(&request, error);
    return wiring != NULL && deliver(wiring, folder, applies, error) ? EXIT_FINE : EXIT_CANNOT_RUN;
}

const Command wire_command = {"wire", "OP --into BACKEND [DIR]",
                              "Write the patch that adds an op to a backend.", "opcov wire neg --into cpu",
                              run};
