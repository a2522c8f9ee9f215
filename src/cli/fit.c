#include "report/fit.h"
#include "base/choose.h"
#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/scan_input.h"
#include "fit/assumption.h"
#include "fit/fit.h"

enum { FORMAT_HTML = PLAIN_JSON + 1 };
static const FormatList FORMATS = {(const char *const[]){"text", "markdown", "json", "html", NULL},
                                   (const char *const[]){".txt", ".md", ".json", ".html", NULL}};

static void render(GString *out, int format, const Style *style, const void *fit) {
    if (format == PLAIN_JSON) {
        fit_to_json(out, fit, style);
    } else if (format == FORMAT_HTML) {
        fit_to_html(out, fit, style);
    } else {
        g_autoptr(Page) page = page_new(out, format == PLAIN_TEXT ? MARKUP_TERMINAL : MARKUP_MARKDOWN, style);
        fit_to_page(page, fit);
    }
}

// The best verdict that fails the gate; past the worst where there is no gate; or -1.
static int read_gate(char **values, GError **error) {
    int least = FIT_VERDICT_COUNT;
    for (; values != NULL && *values != NULL; values++) {
        int choice = choose("--fail-on", *values, (const char *[]){"fails", "depends", NULL}, error);
        if (choice < 0)
            return -1;
        least = MIN(least, choice == 0 ? FIT_FAILS : FIT_DEPENDS);
    }
    return least;
}

static gboolean passes(const Fit *fit, const FittedModel *fitted, guint backend, FitVerdict least) {
    const Placement *placement = &fitted->placements[backend];
    guint count = 0, first = 0;
    for (guint i = 0; i < fitted->model->nodes->len; i++) {
        const Ruling *ruling = placement->rulings[i];
        if (!node_is_work(model_node(fitted->model, i)) || ruling->verdict < least || ruling->waiver != NULL)
            continue;
        if (count++ == 0 || ruling->verdict > placement->rulings[first]->verdict)
            first = i;
    }
    if (count > 0)
        cli_say("failed --fail-on %s: %u node%s of %s on %s, such as %s: %s", FIT_VERDICT_NAMES[least], count,
                plural(count), fitted->model->file, fit_backend_name(fit, backend),
                model_node(fitted->model, first)->spelling, placement->rulings[first]->reason);
    else if (least == FIT_FAILS && placement->counts[FIT_UNKNOWN] > 0)
        cli_say("%u node%s of %s could not be judged on %s; --fail-on depends would fail on that",
                placement->counts[FIT_UNKNOWN], plural(placement->counts[FIT_UNKNOWN]), fitted->model->file,
                fit_backend_name(fit, backend));
    return count == 0;
}

static ExitStatus judge(const Fit *fit, int least) {
    gboolean passed = TRUE;
    for (guint i = 0; least < FIT_VERDICT_COUNT && i < fit->models->len; i++)
        for (guint backend = 0; backend < fit->backends->len; backend++)
            passed &= passes(fit, &g_array_index(fit->models, FittedModel, i), backend, least);
    return passed ? EXIT_FINE : EXIT_FAILED;
}

// Before the scan, so that a wrong file is refused at once.
static GPtrArray *read_models(const Catalog *catalog, char **paths, guint count, GError **error) {
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    if (count == 0) {
        fail(error, "name a model: an .onnx or .tflite file, or a workload (see opcov fit --help)");
        return NULL;
    }
    for (guint i = 0; i < count; i++) {
        Model *model = model_read(paths[i], error);
        if (model == NULL)
            return NULL;
        g_ptr_array_add(models, model);
        if (!fit_check_dialect(catalog, model, error))
            return NULL;
    }
    return g_steal_pointer(&models);
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_autoptr(ScanInput) input = scan_input_new();
    g_auto(OutputFlags) flags = {0};
    g_auto(GStrv) fail_on = NULL, backends = NULL, assumed = NULL;
    const GOptionEntry entries[] = {
        OUTPUT_OPTIONS(&flags, "text, markdown, json or html"),
        LINK_OPTION(&flags),
        {"only-backend", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &backends, "Judge only these backends",
         "NAME,..."},
        {"assume", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assumed,
         "Settle what a reason depends on; * stands for any text", "TEXT[=VALUE]"},
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &fail_on,
         "Fail if a node fails; or, with \"depends\", unless every node is sure to run", "fails|depends"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands =
        cli_parse(command, (const GOptionEntry *[]){scan_input_options(input), entries, NULL}, argc, argv,
                  G_MAXINT, error);
    cli_split_at_commas(&fail_on);
    cli_split_at_commas(&backends);
    int least = operands ? read_gate(fail_on, error) : -1;
    g_autoptr(GArray) outputs = least >= 0 ? outputs_plan(FORMATS, &flags, error) : NULL;
    g_autoptr(Catalog) catalog = outputs ? catalog_load(error) : NULL;
    if (catalog == NULL)
        return EXIT_CANNOT_RUN;
    guint count = g_strv_length(operands);
    const char *folder =
        count > 0 && g_file_test(operands[count - 1], G_FILE_TEST_IS_DIR) ? operands[--count] : ".";
    g_autoptr(GPtrArray) models = read_models(catalog, operands, count, error);
    const Report *report = models ? scan_input_run_last(input, folder, error) : NULL;
    g_autoptr(GArray) assumptions = assumptions_read(assumed);
    FitOptions options = {backends, scan_input_values(input)->exact_names, assumptions};
    g_autoptr(Fit) fit = report ? fit_new(catalog, report, models, options, error) : NULL;
    if (fit == NULL ||
        !outputs_write(outputs, (Style){.link_base = flags.link_base, .folder = folder}, render, fit, error))
        return EXIT_CANNOT_RUN;
    if (report->diagnostics->len > 0)
        cli_say("the scan had %u diagnostic%s, which `opcov scan` lists", report->diagnostics->len,
                plural(report->diagnostics->len));
    for (guint i = 0; i < assumptions->len; i++)
        if (!g_array_index(assumptions, Assumption, i).is_used)
            cli_say("--assume %s matches nothing that these nodes depend on", assumed[i]);
    return judge(fit, least);
}

const Command fit_command = {"fit", "MODEL... [DIR]",
                             "Say which nodes of a model each backend runs, and what to write first.",
                             "opcov fit mobilenet.onnx --backend npu=src/npu --fail-on fails", run};
