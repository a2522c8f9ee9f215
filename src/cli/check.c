#include "check/check.h"
#include "base/error.h"
#include "check/format.h"
#include "check/merge.h"
#include "cli/commands.h"
#include "cli/kernel_input.h"

#include <math.h>

enum { MOST_SHARDS = 65536 };

enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_JUNIT, FORMAT_SVG };
static const FormatList FORMATS = {(const char *const[]){"text", "markdown", "json", "junit", "svg", NULL},
                                   (const char *const[]){".txt", ".md", ".json", ".xml", ".svg"}};

typedef struct {
    OutputFlags outputs;
    char *seed, *shard, *ulp, *atol, *rtol;
    char **allowed;
    gboolean exhaustive, allow_todo, merge;
} Arguments;

static void arguments_clear(Arguments *arguments) {
    output_flags_clear(&arguments->outputs);
    char *texts[] = {arguments->seed, arguments->shard, arguments->ulp, arguments->atol, arguments->rtol};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(arguments->allowed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static gboolean read_tolerance(KernelInput *input, const char *flag, const char *text, double *value,
                               GError **error) {
    if (text == NULL)
        return TRUE;
    char *end;
    *value = g_ascii_strtod(text, &end);
    kernel_input_repeat(input, flag, text);
    return (end != text && *end == '\0' && isfinite(*value) && *value >= 0) ||
           fail(error, "%s \"%s\" must be a number, 0 or more", flag, text);
}

static gboolean read_shard(const char *text, CheckRequest *request, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 index, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return fail(error, "--shard \"%s\" must be I/N, with I from 1 to N and N at most %d", text,
                    MOST_SHARDS);
    request->shard = (guint)index;
    request->shards = (guint)count;
    return TRUE;
}

static gboolean read_allowed(KernelInput *input, Arguments *arguments, GError **error) {
    static const char *const KINDS[] = {CHECK_ALLOWANCES, NULL};
    cli_split_at_commas(&arguments->allowed);
    for (char **kind = arguments->allowed; kind != NULL && *kind != NULL; kind++) {
        int index = cli_choose("kind for --allow", *kind, KINDS, error);
        if (index < 0)
            return FALSE;
        g_free(*kind);
        *kind = g_strdup(KINDS[index]);
        kernel_input_repeat(input, "--allow", *kind);
    }
    input->request.allowed = arguments->allowed;
    return TRUE;
}

static gboolean complete_request(KernelInput *input, Arguments *arguments, GError **error) {
    CheckRequest *request = &input->request;
    if (arguments->seed != NULL &&
        !g_ascii_string_to_unsigned(arguments->seed, 10, 0, G_MAXUINT32, &request->seed, NULL))
        return fail(error, "--seed \"%s\" must be a whole number from 0 to %u", arguments->seed, G_MAXUINT32);
    request->exhaustive = arguments->exhaustive || arguments->shard != NULL;
    kernel_input_repeat(input, "--seed", arguments->seed);
    kernel_input_repeat(input, "--exhaustive", arguments->exhaustive ? "" : NULL);
    kernel_input_repeat(input, "--shard", arguments->shard);
    return kernel_input_require_kernels(input, error) && read_allowed(input, arguments, error) &&
           (arguments->shard == NULL || read_shard(arguments->shard, request, error)) &&
           read_tolerance(input, "--ulp", arguments->ulp, &request->ulp, error) &&
           read_tolerance(input, "--atol", arguments->atol, &request->atol, error) &&
           read_tolerance(input, "--rtol", arguments->rtol, &request->rtol, error);
}

static cJSON *make_report(KernelInput *input, Arguments *arguments, GError **error) {
    if (arguments->merge && input->operands[0] == NULL)
        fail(error, "--merge needs the shards' JSON reports");
    else if (arguments->merge)
        return merge_reports(input->operands, error);
    else if (complete_request(input, arguments, error))
        return check_run(&input->request, error);
    return NULL;
}

static void render(GString *out, int format, const Style *style, const void *report) {
    if (format == FORMAT_TEXT)
        check_format_text(out, report, style->colour);
    else if (format == FORMAT_MARKDOWN)
        check_format_markdown(out, report);
    else if (format == FORMAT_JSON)
        check_format_json(out, report);
    else if (format == FORMAT_JUNIT)
        check_format_junit(out, report);
    else
        check_format_plot(out, report);
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(Arguments) arguments = {0};
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&arguments.outputs, "text (the default), markdown, json, junit, or svg for a plot"),
        {"allow-todo", 0, 0, G_OPTION_ARG_NONE, &arguments.allow_todo, "Exit 0 though skeletons remain",
         NULL},
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &arguments.exhaustive,
         "Try all 2^32 inputs of each unary f32 kernel", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &arguments.shard, "Try the I-th of N parts of them", "I/N"},
        {"merge", 0, 0, G_OPTION_ARG_NONE, &arguments.merge,
         "Join shards' JSON reports, given in place of DIR", NULL},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &arguments.seed, "Of the random inputs (1)", "N"},
        {"ulp", 0, 0, G_OPTION_ARG_FILENAME, &arguments.ulp, "The error bound, in place of the kernel's own",
         "ULP"},
        {"atol", 0, 0, G_OPTION_ARG_FILENAME, &arguments.atol,
         "Also pass an element within atol + rtol * |wanted|", "X"},
        {"rtol", 0, 0, G_OPTION_ARG_FILENAME, &arguments.rtol, "See --atol", "X"},
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments.allowed,
         "Accept in-place, over-read, state or zero-sign faults", "KIND,..."},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(KernelInput) input;
    if (!kernel_input_parse(&input, command, entries, argc, argv, error))
        return EXIT_CANNOT_RUN;
    g_autoptr(GArray) outputs = kernel_input_plan_outputs(FORMATS, &arguments.outputs, error);
    g_autoptr(cJSON) report = outputs ? make_report(&input, &arguments, error) : NULL;
    kernel_input_end_progress(&input);
    if (report == NULL || !outputs_write(outputs, (Style){0}, render, report, error))
        return EXIT_CANNOT_RUN;
    int todo = arguments.allow_todo ? 0 : check_count(report, "todo");
    return check_count(report, "fail") + todo > 0 ? EXIT_FAILED : EXIT_FINE;
}

const Command check_command = {"check", "DIR", "Test NEON kernels against their references.",
                               "opcov check kernels\n  opcov check --op tanh --source my.c --symbol my_tanh",
                               run};
