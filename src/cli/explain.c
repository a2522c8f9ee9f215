#include "base/error.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/scan_input.h"
#include "report/explanation.h"
#include "report/format.h"

static void render(GString *out, int format, const Style *style, const void *selection) {
    if (format == PLAIN_JSON)
        format_json(out, selection, style);
    else
        explanation_to_page(out, selection, format == PLAIN_TEXT ? MARKUP_TERMINAL : MARKUP_MARKDOWN, style);
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_auto(OutputFlags) flags = {0};
    g_auto(GStrv) backends = NULL;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&flags, "text, markdown or json"),
        LINK_OPTION(&flags),
        {"only-backend", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &backends, "Show only these backends",
         "NAME,..."},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = cli_parse(
        command, (const GOptionEntry *[]){scan_input_options(input), entries, NULL}, argc, argv, 2, error);
    if (operands == NULL)
        return EXIT_CANNOT_RUN;
    if (operands[0] == NULL) {
        fail(error, "name an op, as in: %s", command->example);
        return EXIT_CANNOT_RUN;
    }
    cli_split_at_commas(&backends);
    g_autoptr(GArray) outputs = outputs_plan(PLAIN_FORMATS, &flags, error);
    g_autoptr(Report) report =
        outputs ? scan_input_run(input, operands[1] ? operands[1] : ".", operands[0], error) : NULL;
    g_autoptr(Selection) selection =
        report ? selection_new(report, &(Filter){.backends = backends}, error) : NULL;
    if (selection == NULL)
        return EXIT_CANNOT_RUN;
    selection->filtered = TRUE;
    return outputs_write(outputs, (Style){.link_base = flags.link_base}, render, selection, error)
               ? EXIT_FINE
               : EXIT_CANNOT_RUN;
}

const Command explain_command = {"explain", "OP [DIR]",
                                 "Show all the evidence for one op, the discarded too, and why.",
                                 "opcov explain silu --backend npu=src/npu", run};
