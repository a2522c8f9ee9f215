#include "base/choose.h"
#include "base/error.h"
#include "base/inputs.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/scan_input.h"
#include "cli/update.h"
#include "matrix/gate.h"
#include "project/config.h"
#include "report/changes.h"
#include "report/format.h"
#include "report/json.h"

enum { MOST_DIAGNOSTICS_SAID = 10 };

typedef struct {
    OutputFlags output;
    char *view, *baseline, *update;
    gboolean no_lines, check;
    Filter filter;
    Gates gates;
} Flags;

static void flags_clear(Flags *flags) {
    char **lists[] = {flags->filter.backends, flags->filter.statuses, flags->filter.classes,
                      flags->gates.fail_under, flags->gates.fail_on};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(flags->view);
    output_flags_clear(&flags->output);
    g_free(flags->baseline);
    g_free(flags->update);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static char **parse(const Command *command, int argc, char **argv, ScanInput *input, Flags *flags,
                    GError **error) {
    const GOptionArg LIST = G_OPTION_ARG_FILENAME_ARRAY, TEXT = G_OPTION_ARG_FILENAME,
                     SWITCH = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&flags->output,
                       "text, markdown, json, csv, html, sarif, junit, github, gitlab or badge"),
        LINK_OPTION(&flags->output),
        {"view", 0, 0, TEXT, &flags->view, "What text and markdown show: report, full, matrix or dtypes",
         "VIEW"},
        {"only-backend", 0, 0, LIST, &flags->filter.backends, "Show only these backends", "NAME,..."},
        {"status", 0, 0, LIST, &flags->filter.statuses,
         "Show only ops with one of these statuses; \"gap\" is any that does not work", "STATUS,..."},
        {"class", 0, 0, LIST, &flags->filter.classes, "Show only ops of these classes", "CLASS,..."},
        {"no-lines", 0, 0, SWITCH, &flags->no_lines, "Leave line numbers out of text and markdown", NULL},
        {"update", 0, 0, TEXT, &flags->update, "Rewrite the table between the opcov markers of FILE", "FILE"},
        {"check", 0, 0, SWITCH, &flags->check,
         "With --update: change nothing, and fail if the table is stale", NULL},
        {"fail-under", 0, 0, LIST, &flags->gates.fail_under,
         "Fail under this coverage: overall, of the backend NAME, or of \"each\"", "[NAME=]PERCENT"},
        {"fail-on", 0, 0, LIST, &flags->gates.fail_on,
         "Fail on these statuses or findings; \"gap\" and \"finding\" stand for any", "WHAT,..."},
        {"baseline", 0, 0, TEXT, &flags->baseline, "Fail on what got worse since this JSON report", "FILE"},
        {"strict", 0, 0, SWITCH, &flags->gates.strict,
         "Fail on diagnostics, such as a file that could not be read", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = cli_parse(
        command, (const GOptionEntry *[]){scan_input_options(input), entries, NULL}, argc, argv, 1, error);
    if (operands != NULL && flags->check && flags->update == NULL) {
        fail(error, "--check needs --update FILE");
        return NULL;
    }
    char ***lists[] = {&flags->filter.backends, &flags->filter.statuses, &flags->filter.classes,
                       &flags->gates.fail_on};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        cli_split_at_commas(lists[i]);
    return g_steal_pointer(&operands);
}

static void render(GString *out, int format, const Style *style, const void *selection) {
    FORMAT_RENDERERS[format](out, selection, style);
}

static gboolean write_outputs(const GArray *outputs, const Selection *selection, Style style,
                              GError **error) {
    g_autofree char *root = path_repository_root(style.folder);
    g_autofree char *prefix = root ? path_relative(root, style.folder) : NULL;
    style.path_prefix = prefix;
    return outputs_write(outputs, style, render, selection, error);
}

static gboolean prints_notes(const GArray *outputs, View view) {
    for (guint i = 0; i < outputs->len; i++) {
        Output output = g_array_index(outputs, Output, i);
        if (output.path == NULL && FORMAT_RENDERERS[output.format] == format_text)
            return view == VIEW_REPORT || view == VIEW_FULL;
    }
    return FALSE;
}

// What a person should see even where the report goes to a file or a program.
static void say_notes(const Report *report) {
    for (guint i = 0; i < MIN(report->diagnostics->len, MOST_DIAGNOSTICS_SAID); i++) {
        g_autofree char *text = diagnostic_describe(&g_array_index(report->diagnostics, Diagnostic, i));
        cli_say("%s", text);
    }
    if (report->diagnostics->len > MOST_DIAGNOSTICS_SAID)
        cli_say("%u diagnostics in all; the JSON report and --view full list them", report->diagnostics->len);
    for (guint i = 0; i < report->waivers->len; i++) {
        const Waiver *waiver = &g_array_index(report->waivers, Waiver, i);
        g_autofree char *text = waiver_describe_unneeded(waiver);
        if (!waiver->needed)
            cli_say("%s", text);
    }
}

static void judge_baseline(const Report *baseline, const Report *report, GPtrArray *causes) {
    g_autoptr(GArray) changes = diff_reports(baseline, report);
    if (diff_count_regressions(changes) > 0 && g_array_index(changes, Change, 0).is_from_older_reader)
        cli_say("%s", OLDER_READER_ADVICE);
    for (guint i = 0; i < changes->len; i++) {
        if (!g_array_index(changes, Change, i).regression)
            continue;
        g_autofree char *text = change_describe(&g_array_index(changes, Change, i));
        g_ptr_array_add(causes, g_strconcat("--baseline: ", text, NULL));
    }
}

// `-o opcov.json` is an easy slip, beside opcov.html.
static gboolean spares_configuration(const GArray *outputs, const char *folder, GError **error) {
    g_autofree char *configuration = g_build_filename(folder, CONFIG_NAME, NULL);
    for (guint i = 0; i < outputs->len; i++) {
        const char *path = g_array_index(outputs, Output, i).path;
        if (path != NULL && paths_are_one(path, configuration))
            return fail(error, "%s is where the configuration goes; give the report another name", path);
    }
    return TRUE;
}

// Everything that can be refused is settled before the first write.
static gboolean scan(const Flags *flags, const ScanInput *input, const char *folder, GPtrArray *causes,
                     GError **error) {
    int view = flags->view     ? choose("view", flags->view, VIEW_NAMES, error)
               : flags->update ? VIEW_MATRIX
                               : VIEW_REPORT;
    if (view < 0)
        return FALSE;
    g_autoptr(GArray) outputs =
        outputs_plan((FormatList){FORMAT_NAMES, FORMAT_ENDINGS}, &flags->output, error);
    if (outputs == NULL || !spares_configuration(outputs, folder, error))
        return FALSE;
    if (flags->update != NULL && flags->output.formats == NULL && flags->output.paths == NULL)
        g_array_set_size(outputs, 0);
    g_autoptr(Report) baseline = flags->baseline ? report_read_json(flags->baseline, error) : NULL;
    if (flags->baseline != NULL && baseline == NULL)
        return FALSE;
    const Report *report = scan_input_run_last(input, folder, error);
    g_autoptr(Selection) selection = report ? selection_new(report, &flags->filter, error) : NULL;
    if (selection == NULL || !gates_judge(&flags->gates, report, causes, error))
        return FALSE;
    if (baseline != NULL)
        judge_baseline(baseline, report, causes);
    if (flags->update != NULL)
        inputs_note(flags->update);
    if (!outputs_spare_inputs(outputs, error))
        return FALSE;

    Style style = {
        .view = view, .no_lines = flags->no_lines, .link_base = flags->output.link_base, .folder = folder};
    gboolean stale = FALSE;
    if (flags->update != NULL &&
        !update_document(flags->update, selection, style, flags->check ? &stale : NULL, error))
        return FALSE;
    if (stale)
        g_ptr_array_add(
            causes,
            g_strdup_printf("--check: the table in %s is stale; run again without --check", flags->update));
    style.view = flags->view ? style.view : VIEW_REPORT;
    if (!write_outputs(outputs, selection, style, error))
        return FALSE;
    if (!prints_notes(outputs, style.view))
        say_notes(report);
    return TRUE;
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_auto(Flags) flags = {0};
    g_auto(GStrv) operands = parse(command, argc, argv, input, &flags, error);
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    if (operands == NULL || !scan(&flags, input, operands[0] ? operands[0] : ".", causes, error))
        return EXIT_CANNOT_RUN;
    for (guint i = 0; i < causes->len; i++)
        cli_say("failed %s", (char *)causes->pdata[i]);
    return causes->len > 0 ? EXIT_FAILED : EXIT_FINE;
}

const Command scan_command = {"scan", "[DIR]",
                              "Read the backends and tests under DIR, and report which ops each backend has.",
                              "opcov scan --backend npu=src/npu --tests test --format markdown", run};
