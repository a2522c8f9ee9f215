#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "scaffold/element.h"
#include "scaffold/folder.h"
#include "scaffold/gaps.h"
#include "scaffold/request.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_NAMES_SHOWN = 8 };

typedef struct {
    char **ops, **backends, **dtypes, **formulas, **parameters;
    char *from, *out, *prefix, *config, *dialect;
    gboolean all, force, every_node;
} Arguments;

static void arguments_clear(Arguments *arguments) {
    g_strfreev(arguments->ops);
    g_strfreev(arguments->backends);
    g_strfreev(arguments->dtypes);
    g_strfreev(arguments->formulas);
    g_strfreev(arguments->parameters);
    g_free(arguments->from);
    g_free(arguments->out);
    g_free(arguments->prefix);
    g_free(arguments->config);
    g_free(arguments->dialect);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static gboolean check_arguments(Arguments *arguments, GError **error) {
    if (arguments->out == NULL || *arguments->out == '\0')
        return fail(error, "scaffold needs --out DIR");
    if (arguments->backends != NULL && arguments->from == NULL)
        return fail(error, "--backend chooses among the backends of a report; add --from REPORT.json");
    if (arguments->every_node && arguments->from == NULL)
        return fail(error, "--every-node takes the nodes of a fit report; add --from REPORT.json");
    char *prefix = arguments->prefix;
    if (prefix != NULL && !kernel_name_is_valid(prefix))
        return fail(error, "--prefix \"%s\" must start with a letter, and hold letters, digits and _",
                    prefix);
    if (prefix != NULL && g_str_has_suffix(prefix, "_"))
        prefix[strlen(prefix) - 1] = '\0';
    return TRUE;
}

static gboolean parse(const Command *command, int argc, char **argv, Arguments *arguments, GError **error) {
    const GOptionEntry entries[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments->out, "The folder to write to", "DIR"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &arguments->from,
         "Take the gaps in the JSON report of a scan or a fit", "REPORT.json"},
        {"backend", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->backends,
         "With --from: only this backend's gaps", "NAME"},
        {"every-node", 0, 0, G_OPTION_ARG_NONE, &arguments->every_node,
         "With a fit report: also the nodes that run", NULL},
        {"dialect", 0, 0, G_OPTION_ARG_FILENAME, &arguments->dialect,
         "Compute what this framework means by each op", "NAME"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &arguments->all, "Every op that has a built-in kernel", NULL},
        {"dtype", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->dtypes,
         "Any of f32 (the default), f16, bf16, i32, q8, qs8, bool", "TYPE,..."},
        {"formula", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->formulas,
         "Define an op of x (and y); other names are parameters", "NAME=FORMULA"},
        {"param", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->parameters,
         "The default of a formula's parameter (else 1)", "NAME=VALUE"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &arguments->config,
         "Read formulas from FILE (default: ./opcov.json)", "FILE"},
        {"prefix", 0, 0, G_OPTION_ARG_FILENAME, &arguments->prefix, "Start symbols with NAME_, not opcov_",
         "NAME"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &arguments->force, "Replace edited files too", NULL},
        G_OPTION_ENTRY_NULL,
    };
    arguments->ops =
        cli_parse(command, (const GOptionEntry *[]){entries, NULL}, argc, argv, G_MAXUINT, error);
    return arguments->ops != NULL && check_arguments(arguments, error);
}

// With borrowed strings.
static GPtrArray *choose_dtypes(char **lists, GError **error) {
    g_autoptr(GPtrArray) dtypes = g_ptr_array_new();
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("f32");
    g_auto(GStrv) names = g_strsplit(*joined ? joined : " ", ",", -1);
    for (char **name = names; *name != NULL; name++) {
        int index = cli_choose("dtype", g_strstrip(*name), element_names(), error);
        if (index < 0)
            return NULL;
        strings_add_once(dtypes, element_names()[index]);
    }
    return g_steal_pointer(&dtypes);
}

// A formula without `NAME=` takes the name of the one op on the command line.
static Formula *define_formula(Plan *plan, const char *argument, char **ops, GError **error) {
    size_t length = strcspn(argument, "=<>!");
    if (argument[length] == '=' && argument[length + 1] != '=') {
        g_autofree char *name = g_strstrip(g_strndup(argument, length));
        return plan_define(plan, name, argument + length + 1, error);
    }
    if (g_strv_length(ops) > 1) {
        fail(error, "name the formula, as in --formula 'cube=x^3'");
        return NULL;
    }
    return plan_define(plan, ops[0] ? ops[0] : FORMULA_DEFAULT_NAME, argument, error);
}

// Only the formulas among `ops` are changed, so that a default cannot be set to no effect.
static gboolean set_default(Plan *plan, const char *argument, const GPtrArray *ops, GError **error) {
    g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
    char *end = NULL;
    double value = parts[0] && parts[1] ? g_ascii_strtod(parts[1], &end) : 0;
    if (end == NULL || end == parts[1] || *end != '\0' || !(fabs(value) <= FLT_MAX))
        return fail(error, "--param \"%s\": expected a name and a number, such as a=0.5", argument);
    gboolean found = FALSE;
    for (guint i = 0; i < ops->len; i++) {
        Formula *formula = plan_formula(plan, ops->pdata[i]);
        found |= formula != NULL && formula_set_default(formula, g_strstrip(parts[0]), value);
    }
    return found || fail(error, "--param: no formula has a parameter \"%s\"", parts[0]);
}

// Adds those of --formula to `ops`, or where nothing is asked for, those of the configuration.
static gboolean define_formulas(Plan *plan, const Arguments *arguments, GPtrArray *ops, GError **error) {
    const char *config = arguments->config ? arguments->config : "opcov.json";
    if ((arguments->config || g_file_test(config, G_FILE_TEST_EXISTS)) &&
        !request_read_formulas(plan, config, error))
        return FALSE;
    gboolean asked = arguments->ops[0] || arguments->formulas || arguments->from || arguments->all;
    for (guint i = 0; !asked && i < plan->formulas->len; i++)
        g_ptr_array_add(ops, g_strdup(((const Formula *)plan->formulas->pdata[i])->name));
    for (char **argument = arguments->formulas; argument != NULL && *argument != NULL; argument++) {
        const Formula *formula = define_formula(plan, *argument, arguments->ops, error);
        if (formula == NULL)
            return FALSE;
        g_ptr_array_add(ops, g_strdup(formula->name));
    }
    request_recall_formulas(plan, arguments->out);
    return TRUE;
}

static gboolean choose_dialect(const Plan *plan, const char *name, const char **dialect, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < plan->catalog->dialects->len; i++)
        g_ptr_array_add(names, (char *)((const Dialect *)plan->catalog->dialects->pdata[i])->name);
    int index = name ? cli_choose("dialect", name, strings_terminated(names), error) : -1;
    *dialect = index < 0 ? NULL : names->pdata[index];
    return name == NULL || index >= 0;
}

static gboolean choose_ops(Plan *plan, const Arguments *arguments, const char *dialect, GPtrArray *ops,
                           GError **error) {
    for (char **spelling = arguments->ops; *spelling != NULL; spelling++) {
        const char *name = plan_resolve(plan, *spelling, dialect, error);
        if (name == NULL)
            return FALSE;
        g_ptr_array_add(ops, g_strdup(name));
    }
    for (guint i = 0; arguments->all && i < plan->catalog->ops->len; i++) {
        const Op *op = plan->catalog->ops->pdata[i];
        if (plan_has_kernel(plan, op->name))
            g_ptr_array_add(ops, g_strdup(op->name));
    }
    g_ptr_array_sort(ops, strings_compare);
    return ops->len > 0 || arguments->from != NULL ||
           fail(error, "name the ops to scaffold, or give --from REPORT.json or --formula");
}

static void note_unknown(Plan *plan) {
    g_ptr_array_sort(plan->unknown, strings_compare);
    g_autofree char *names = strings_join(plan->unknown, ", ");
    if (plan->unknown->len > 0)
        plan_note(
            plan,
            "wrote nothing for %s: the catalogue does not know the operands; --formula defines an elementwise op",
            names);
}

static gboolean fill_plan(Plan *plan, const Arguments *arguments, GError **error) {
    g_autoptr(GPtrArray) chosen = choose_dtypes(arguments->dtypes, error);
    g_autoptr(GPtrArray) ops = g_ptr_array_new_with_free_func(g_free);
    const char *dialect;
    if (chosen == NULL || !choose_dialect(plan, arguments->dialect, &dialect, error) ||
        !define_formulas(plan, arguments, ops, error) || !choose_ops(plan, arguments, dialect, ops, error))
        return FALSE;
    // A report may ask for any formula.
    g_autoptr(GPtrArray) tunable = g_ptr_array_new();
    g_ptr_array_extend(tunable, ops, NULL, NULL);
    for (guint i = 0; arguments->from != NULL && i < plan->formulas->len; i++)
        g_ptr_array_add(tunable, ((Formula *)plan->formulas->pdata[i])->name);
    for (char **argument = arguments->parameters; argument != NULL && *argument != NULL; argument++)
        if (!set_default(plan, *argument, tunable, error))
            return FALSE;
    const char *const *dtypes = strings_terminated(chosen);
    const GapRequest gaps = {arguments->from, arguments->backends, dialect, dtypes, arguments->every_node};
    if (arguments->from != NULL && !gaps_add(plan, &gaps, error))
        return FALSE;
    guint said = plan->notes->len;
    for (guint i = 0; i < ops->len; i++) {
        // An op that the report has too keeps the report's meaning.
        const PlannedKernel *known = plan_find(plan, ops->pdata[i], NULL);
        if (!plan_add(plan, &(Wish){ops->pdata[i], dtypes, known ? known->kernel->dialect : dialect, FALSE},
                      error))
            return FALSE;
    }
    if (arguments->all &&
        plan->kernels->len > 0) // Nobody asked for the pairs of op and type that have no meaning.
        g_ptr_array_set_size(plan->notes, (int)said);
    note_unknown(plan);
    return plan->kernels->len > 0 || arguments->from != NULL ||
           fail(error, "%s", (const char *)plan->notes->pdata[plan->notes->len - 1]);
}

static void summarise(const Plan *plan, GPtrArray *todo, const char *out) {
    for (guint i = 0; i < plan->notes->len; i++)
        cli_say("%s", (const char *)plan->notes->pdata[i]);
    guint count = plan->kernels->len, todo_count = todo->len;
    if (count == 0) {
        if (plan->notes->len == 0)
            cli_say("the report has no gaps, so there is nothing to scaffold");
        return;
    }
    cli_say("%u kernel%s in %s; `opcov check %s` tests %s", count, plural(count), out, out,
            count == 1 ? "it" : "them");
    if (todo_count == 0)
        return;
    g_ptr_array_set_size(todo, MIN(todo_count, MOST_NAMES_SHOWN));
    g_autofree char *names = strings_join(todo, ", ");
    cli_say("%u todo, to fill in at " KERNEL_TODO_MARK ": %s%s", todo_count, names,
            todo_count > MOST_NAMES_SHOWN ? ", ..." : "");
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(Arguments) arguments = {0};
    g_autoptr(Plan) plan = parse(command, argc, argv, &arguments, error) ? plan_new(error) : NULL;
    if (plan == NULL || !fill_plan(plan, &arguments, error))
        return EXIT_CANNOT_RUN;
    g_autoptr(GPtrArray) todo = g_ptr_array_new_with_free_func(g_free);
    if (!folder_write(plan, &(FolderOptions){arguments.out, arguments.prefix, arguments.force}, todo, error))
        return EXIT_CANNOT_RUN;
    summarise(plan, todo, arguments.out);
    return EXIT_FINE;
}

const Command scaffold_command = {"scaffold", "[OP...] --out DIR",
                                  "Write a C reference and a NEON kernel for each op.",
                                  "opcov scaffold sinh elu --dtype f32,f16 --out kernels", run};
