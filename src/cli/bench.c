#include "check/bench.h"
#include "check/format.h"
#include "cli/commands.h"
#include "cli/kernel_input.h"

static void render(GString *out, int format, const Style *style, const void *report) {
    if (format == PLAIN_JSON)
        check_format_json(out, report);
    else
        bench_format(out, format == PLAIN_MARKDOWN ? MARKUP_MARKDOWN : MARKUP_TERMINAL, style, report);
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(OutputFlags) flags = {0};
    const GOptionEntry entries[] = {OUTPUT_OPTIONS(&flags, "text (the default), markdown or json"),
                                    G_OPTION_ENTRY_NULL};
    g_auto(KernelInput) input;
    if (!kernel_input_parse(&input, command, entries, argc, argv, error) ||
        !kernel_input_require_kernels(&input, error))
        return EXIT_CANNOT_RUN;
    input.request.allowed = (char *[]){"state", NULL}; // That is for `check` to judge.
    g_autoptr(GArray) outputs = kernel_input_plan_outputs(PLAIN_FORMATS, &flags, error);
    g_autoptr(cJSON) report = outputs ? bench_run(&input.request, error) : NULL;
    kernel_input_end_progress(&input);
    if (report == NULL || !outputs_write(outputs, (Style){0}, render, report, error))
        return EXIT_CANNOT_RUN;
    return check_count(report, "fail") > 0 ? EXIT_FAILED : EXIT_FINE;
}

const Command bench_command = {"bench", "DIR", "Compare what NEON kernels and their references cost.",
                               "opcov bench kernels --op tanh", run};
