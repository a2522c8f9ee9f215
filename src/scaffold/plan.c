#include "scaffold/plan.h"

#include "base/error.h"
#include "base/strings.h"
#include "base/suggest.h"
#include "scaffold/elementwise.h"
#include "scaffold/shaped.h"

static const double PROMISED_ULP = 3.5;

static void planned_kernel_free(PlannedKernel *planned) {
    g_clear_pointer(&planned->kernel, kernel_free);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_free(planned->texts[side]);
    g_free(planned);
}

Plan *plan_new(GError **error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->formulas = g_ptr_array_new_with_free_func((GDestroyNotify)formula_free);
    plan->kernels = g_ptr_array_new_with_free_func((GDestroyNotify)planned_kernel_free);
    plan->unknown = g_ptr_array_new_with_free_func(g_free);
    plan->notes = g_ptr_array_new_with_free_func(g_free);
    plan->catalog = catalog_load(error);
    plan->library = plan->catalog ? library_load(error) : NULL;
    return plan->library ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->formulas);
    g_ptr_array_unref(plan->kernels);
    g_ptr_array_unref(plan->unknown);
    g_ptr_array_unref(plan->notes);
    g_clear_pointer(&plan->catalog, catalog_free);
    g_clear_pointer(&plan->library, library_free);
    g_free(plan);
}

Formula *plan_formula(const Plan *plan, const char *name) {
    for (guint i = 0; i < plan->formulas->len; i++) {
        Formula *formula = plan->formulas->pdata[i];
        if (g_str_equal(formula->name, name))
            return formula;
    }
    return NULL;
}

Formula *plan_define(Plan *plan, const char *name, const char *text, GError **error) {
    if (!kernel_name_is_valid(name)) {
        fail(error, "\"%s\" cannot name a formula: start with a letter, and use letters, digits and _", name);
        return NULL;
    }
    const Section *built_in = library_neon(plan->library, name, "f32");
    if ((built_in != NULL && !built_in->yields) || kernel_name_is_reserved(name)) {
        fail(error, "\"%s\" is built in; give the formula another name", name);
        return NULL;
    }
    Formula *formula = formula_parse(plan->catalog, plan->library, name, text, error);
    if (formula != NULL) {
        g_ptr_array_remove(plan->formulas, plan_formula(plan, name));
        g_ptr_array_add(plan->formulas, formula);
    }
    return formula;
}

const char *plan_resolve(const Plan *plan, const char *spelling, const char *dialect, GError **error) {
    const Formula *formula = plan_formula(plan, spelling);
    if (formula != NULL)
        return formula->name;
    const Op *op = catalog_op(plan->catalog, spelling);
    const GPtrArray *meant =
        dialect ? catalog_look_up(plan->catalog, catalog_dialect(plan->catalog, dialect), spelling) : NULL;
    if (meant != NULL && meant->len == 1 && (op == NULL || !g_str_equal(op->name, spelling)))
        return ((const Op *)meant->pdata[0])->name;
    op = catalog_require(plan->catalog, spelling, error);
    if (op != NULL)
        return op->name;
    Suggestion suggestion = suggestion_for(spelling);
    for (guint i = 0; i < plan->formulas->len; i++)
        suggestion_consider(&suggestion, ((const Formula *)plan->formulas->pdata[i])->name);
    if (suggestion.best != NULL) {
        g_clear_error(error);
        suggestion_fail(&suggestion, error, "unknown op \"%s\"", spelling);
    }
    return NULL;
}

PlannedKernel *plan_find(const Plan *plan, const char *op, const char *dtype) {
    for (guint i = 0; i < plan->kernels->len; i++) {
        PlannedKernel *planned = plan->kernels->pdata[i];
        if (g_str_equal(planned->kernel->op, op) &&
            (dtype == NULL || g_str_equal(planned->kernel->dtype, dtype)))
            return planned;
    }
    return NULL;
}

// One kernel of a wish.
typedef struct {
    Plan *plan;
    const char *name;
    const Op *op; // NULL where the catalogue lacks it
    const Element *dtype;
    const char *dialect;
    Meaning meaning;
} Order;

static Kernel *kernel_of(const Order *order, const char *signature, double bound_ulp) {
    Kernel *kernel = kernel_new(order->name, order->dtype->name, signature, bound_ulp);
    kernel->dialect = g_strdup(order->dialect);
    kernel->meaning = g_strdup(order->meaning.word);
    return kernel;
}

static const char *definition_of(const Order *order) {
    return order->meaning.definition ? order->meaning.definition : order->op->definition;
}

static gboolean add_elementwise(Plan *plan, Kernel *kernel, const Definition *definition) {
    kernel->broadcasts =
        g_str_equal(kernel->signature, "binary") || g_str_equal(kernel->signature, "comparison");
    PlannedKernel *planned = g_new(PlannedKernel, 1);
    *planned = (PlannedKernel){
        kernel, {elementwise_reference(kernel, definition), elementwise_neon(kernel, definition)}};
    g_ptr_array_add(plan->kernels, planned);
    return TRUE;
}

// A narrower type rounds the f32 result once more (even clamp's, a float parameter), which is within one of
// its own steps.
static double bound_in(const Element *dtype, double computed_bound) {
    return g_str_equal(dtype->name, dtype->computed_as) ? computed_bound : 1;
}

static const Section *find_elementwise(const Plan *plan, const char *op, const Element *dtype) {
    const Section *section = library_neon(plan->library, op, dtype->computed_as);
    return section && interface_elementwise(dtype, section->signature, &(Interface){0}) ? section : NULL;
}

// A meaning borrows the section of the op that it names.
static Section *borrow(const Section *section, const char *from, const char *to) {
    g_autofree char *pattern = g_strdup_printf("\\b%s(?=_(exact|lanes|is_rare|common|rare)\\()", from);
    g_autoptr(GRegex) name = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_strjoin("\n", section->comment, section->includes, section->code, NULL);
    g_autofree char *renamed = g_regex_replace_literal(name, text, -1, 0, to, 0, NULL);
    return section_new(renamed);
}

static gboolean add_built_in(const Order *order) {
    const Element *dtype = order->dtype;
    const char *word = order->meaning.word;
    const char *source = word && find_elementwise(order->plan, word, dtype) ? word : order->name;
    const Section *section = find_elementwise(order->plan, source, dtype);
    if (section == NULL)
        return FALSE;
    gboolean exact = section->bound_ulp == 0 && order->op->parameter_count == 0 && !dtype->quantized;
    Kernel *kernel = kernel_of(order, section->signature, exact ? 0 : bound_in(dtype, section->bound_ulp));
    kernel_parameters_add_defaults(kernel->parameters, order->op);
    for (guint i = 0; i < kernel->parameters->len; i++) {
        KernelParameter *parameter = &g_array_index(kernel->parameters, KernelParameter, i);
        const cJSON *own = json_get(order->meaning.parameters, parameter->name);
        parameter->value = own ? own->valuedouble : parameter->value;
    }
    g_autoptr(Section) neon = borrow(section, source, order->name);
    g_autoptr(Section) reference =
        borrow(library_reference(order->plan->library, source, dtype->computed_as), source, order->name);
    return add_elementwise(order->plan, kernel, &(Definition){definition_of(order), reference, neon});
}

static gboolean add_formula(Plan *plan, const Formula *formula, const Element *dtype) {
    if (!g_str_equal(dtype->computed_as, "f32") || !dtype->is_native)
        return FALSE;
    Kernel *kernel = kernel_new(formula->name, dtype->name, formula->arity == 1 ? "unary" : "binary", -1);
    kernel->formula = g_strchug(g_strdup(formula->text));
    g_array_unref(kernel->parameters);
    kernel->parameters = g_array_ref(formula->parameters);
    g_autoptr(Section) reference = formula_reference(formula, plan->catalog, plan->library);
    g_autoptr(Section) neon = formula_neon(formula, plan->catalog, plan->library);
    return add_elementwise(plan, kernel, &(Definition){kernel->formula, reference, neon});
}

// The elementwise signature that the op's class and arity imply, or NULL.
static const char *signature_of(const Plan *plan, const Op *op) {
    static const char *const ALIKE[] = {"unary", "binary", "bitwise", NULL};
    if (op == NULL || op->arity < 1 || op->arity > 2 ||
        library_lists(plan->library, "not_on_real_elements", op->name))
        return NULL;
    if (g_str_equal(op->class, "comparison"))
        return op->arity == 2 ? "comparison" : NULL;
    return !g_strv_contains(ALIKE, op->class) ? NULL : op->arity == 1 ? "unary" : "binary";
}

static gboolean is_bitwise(const Op *op) {
    return op != NULL && g_str_equal(op->class, "bitwise");
}

static gboolean add_skeleton(const Order *order) {
    const char *signature = signature_of(order->plan, order->op);
    if (signature == NULL || (is_bitwise(order->op) && !g_str_equal(order->dtype->name, "i32")) ||
        !interface_elementwise(order->dtype, signature, &(Interface){0}))
        return FALSE;
    gboolean rounds = g_str_equal(order->dtype->computed_as, "f32") && !g_str_equal(signature, "comparison");
    Kernel *kernel = kernel_of(order, signature, rounds ? bound_in(order->dtype, PROMISED_ULP) : 0);
    kernel_parameters_add_defaults(kernel->parameters, order->op);
    g_autoptr(Section) reference = elementwise_skeleton(kernel, "skeleton_reference.c.in");
    g_autoptr(Section) neon = elementwise_skeleton(kernel, "skeleton_neon.c.in");
    return add_elementwise(order->plan, kernel, &(Definition){definition_of(order), reference, neon});
}

static gboolean add_shaped(const Order *order) {
    const Shaped *shaped = library_shaped(order->plan->library, order->name, order->dtype->name);
    if (shaped == NULL)
        return FALSE;
    PlannedKernel *planned = g_new0(PlannedKernel, 1);
    planned->kernel = kernel_of(order, shaped->interface.shape, -1);
    planned->kernel->planned = json_get(shaped->entry, "plan") != NULL;
    const Op *op = order->op;
    for (Side side = 0; side < kernel_side_count(planned->kernel); side++)
        planned->texts[side] = shaped_source(order->plan->library, shaped, planned->kernel,
                                             op ? definition_of(order) : order->name, side);
    g_ptr_array_add(order->plan->kernels, planned);
    return TRUE;
}

static gboolean is_built_in(const Plan *plan, const char *op, const char *dtype) {
    const Shaped *shaped = library_shaped(plan->library, op, dtype);
    return shaped ? shaped->bound != NULL
                  : catalog_op(plan->catalog, op) && find_elementwise(plan, op, element_find(dtype));
}

gboolean plan_has_kernel(const Plan *plan, const char *op) {
    for (const char *const *dtype = element_names(); *dtype != NULL; dtype++)
        if (is_built_in(plan, op, *dtype))
            return TRUE;
    return FALSE;
}

static gboolean is_shaped(const Plan *plan, const char *op) {
    for (const char *const *dtype = element_names(); *dtype != NULL; dtype++)
        if (library_shaped(plan->library, op, *dtype) != NULL)
            return TRUE;
    return FALSE;
}

// FALSE with no error where the op has no meaning in that type.
static gboolean add_in_type(Plan *plan, const Wish *wish, const char *dtype, GError **error) {
    const Formula *formula = plan_formula(plan, wish->op);
    Order order = {plan,
                   wish->op,
                   catalog_op(plan->catalog, wish->op),
                   element_find(dtype),
                   wish->dialect,
                   library_meaning(plan->library, wish->op, dtype, wish->dialect)};
    const PlannedKernel *known = plan_find(plan, wish->op, dtype);
    if (known != NULL)
        return formula != NULL || g_strcmp0(known->kernel->meaning, order.meaning.word) == 0 ||
               fail(error,
                    "%s in %s means one thing to %s and another to %s; choose with --backend or --dialect",
                    wish->op, dtype, known->kernel->dialect ? known->kernel->dialect : "the catalogue",
                    wish->dialect ? wish->dialect : "the catalogue");
    if (formula != NULL)
        return add_formula(plan, formula, order.dtype);
    if (is_shaped(plan, wish->op))
        return add_shaped(&order);
    return plan_has_kernel(plan, wish->op) ? add_built_in(&order) : add_skeleton(&order);
}

void plan_note(Plan *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!strings_contain(plan->notes, note))
        g_ptr_array_add(plan->notes, g_steal_pointer(&note));
}

// Any unknown name in a formula is a parameter, so a slip of the hand shows here.
static void note_formula(Plan *plan, const Formula *formula) {
    if (plan_has_kernel(plan, formula->name))
        plan_note(plan, "the formula %s takes the place of the built-in kernel", formula->name);
    if (formula->parameters->len == 0)
        return;
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "%s has the parameter%s", formula->name, plural(formula->parameters->len));
    for (guint i = 0; i < formula->parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(formula->parameters, KernelParameter, i);
        g_string_append_printf(note, "%s %s (default %g)", i > 0 ? "," : "", parameter->name,
                               parameter->value);
    }
    plan_note(plan, "%s", note->str);
}

static gboolean can_write(Plan *plan, const char *op) {
    if (library_lists(plan->library, "moves_no_data", op)) {
        plan_note(plan, "%s moves no data, so it needs no kernel", op);
        return FALSE;
    }
    if (plan_has_kernel(plan, op) || is_shaped(plan, op) || signature_of(plan, catalog_op(plan->catalog, op)))
        return TRUE;
    if (!strings_contain(plan->unknown, op))
        g_ptr_array_add(plan->unknown, g_strdup(op));
    return FALSE;
}

// Returns how many of the types the op has, or -1.
static int add_in_types(Plan *plan, const Wish *wish, const char *const *dtypes, gboolean notes_lack,
                        GError **error) {
    int added = 0;
    for (const char *const *dtype = dtypes; *dtype != NULL; dtype++) {
        GError *conflict = NULL;
        if (element_find(*dtype) != NULL && add_in_type(plan, wish, *dtype, &conflict)) {
            added++;
        } else if (conflict != NULL) {
            g_propagate_error(error, conflict);
            return -1;
        } else if (notes_lack) {
            plan_note(plan, "%s has no %.40s kernel", wish->op, *dtype);
        }
    }
    return added;
}

static gboolean add_op(Plan *plan, const Wish *wish, GError **error) {
    const Formula *formula = plan_formula(plan, wish->op);
    if (formula != NULL)
        note_formula(plan, formula);
    else if (!can_write(plan, wish->op))
        return TRUE;
    // Ops such as `and` and `quantize` have types of their own, which need not be asked for.
    gboolean has_own_types =
        !wish->is_strict && !formula &&
        (plan_has_kernel(plan, wish->op) ? !is_built_in(plan, wish->op, "f32")
                                         : is_bitwise(catalog_op(plan->catalog, wish->op)));
    int added = add_in_types(plan, wish, wish->dtypes, !has_own_types, error);
    return (added == 0 && has_own_types ? add_in_types(plan, wish, element_names(), FALSE, error) : added) >=
           0;
}

// A family such as conv stands for those of its members that need no particular attribute.
gboolean plan_add(Plan *plan, const Wish *wish, GError **error) {
    const cJSON *members = json_get(json_get(plan->library->nodes, "families"), wish->op), *member;
    gboolean is_family =
                 !plan_formula(plan, wish->op) && !plan_has_kernel(plan, wish->op) && !wish->is_strict,
             has_member = FALSE;
    cJSON_ArrayForEach(member, (is_family ? members : NULL)) {
        Wish own = *wish;
        own.op = json_string(member, "op");
        if (json_get(member, "set") != NULL || !plan_has_kernel(plan, own.op))
            continue;
        has_member = TRUE;
        if (!add_op(plan, &own, error))
            return FALSE;
    }
    return has_member || add_op(plan, wish, error);
}

// The folder may hold a formula of that name, or an elementwise skeleton from an earlier release.
const Shaped *plan_shaped(const Library *library, const Kernel *kernel) {
    const Shaped *shaped = library_shaped(library, kernel->op, kernel->dtype);
    return shaped && g_str_equal(shaped->interface.shape, kernel->signature) ? shaped : NULL;
}

void plan_declare(const Plan *plan, const Kernel *kernel, GPtrArray *declarations) {
    const Shaped *shaped = plan_shaped(plan->library, kernel);
    if (shaped == NULL)
        elementwise_declare(kernel, declarations);
    else
        shaped_declare(shaped, kernel, declarations);
}
