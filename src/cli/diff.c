#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/sides.h"
#include "report/changes.h"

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
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Report *reports[2];
    if (outputs == NULL || !sides_load(operands, folder, input, reports, notes, error))
        return EXIT_CANNOT_RUN;
    g_autoptr(Report) old = reports[0];
    g_autoptr(Report) new = reports[1];
    g_autoptr(GArray) changes = diff_reports(old, new);
    Diff diff = {old, new, changes};
    if (!outputs_write(outputs, (Style){.link_base = flags.link_base}, render, &diff, error))
        return EXIT_CANNOT_RUN;
    for (guint i = 0; i < notes->len; i++)
        cli_say("%s", (char *)notes->pdata[i]);
    guint regressions = diff_count_regressions(changes);
    if (!gate || regressions == 0)
        return EXIT_FINE;
    cli_say("failed --fail-on-regression: %u regression%s", regressions, plural(regressions));
    return EXIT_FAILED;
}

const Command diff_command = {"diff", "OLD NEW [DIR]", "Compare two JSON reports, git revisions or folders.",
                              "opcov diff main HEAD --format markdown", run};
