#include "scaffold/plan.h"

#include "base/error.h"
#include "base/strings.h"
#include "base/suggest.h"
#include "scaffold/dtype.h"
#include "scaffold/elementwise.h"
#include "scaffold/shaped.h"

static const double PROMISED_ULP = 3.5;

static void planned_kernel_free(PlannedKernel *planned) {
    g_clear_pointer(&planned->kernel, kernel_free);
    g_free(planned->reference);
    g_free(planned->neon);
    g_free(planned);
}

Plan *plan_new(GError **error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->formulas = g_ptr_array_new_with_free_func((GDestroyNotify)formula_free);
    plan->kernels = g_ptr_array_new_with_free_func((GDestroyNotify)planned_kernel_free);
    plan->notes = g_ptr_array_new_with_free_func(g_free);
    plan->catalog = catalog_load(error);
    plan->library = plan->catalog ? library_load(error) : NULL;
    return plan->library ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->formulas);
    g_ptr_array_unref(plan->kernels);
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
    if (plan_has_kernel(plan, name) || kernel_name_is_reserved(name)) {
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

const char *plan_resolve(const Plan *plan, const char *spelling, GError **error) {
    const Formula *formula = plan_formula(plan, spelling);
    if (formula != NULL)
        return formula->name;
    const Op *op = catalog_require(plan->catalog, spelling, error);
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

static void add_kernel(Plan *plan, Kernel *kernel, char *reference, char *neon) {
    PlannedKernel *planned = g_new(PlannedKernel, 1);
    planned->kernel = kernel;
    planned->reference = reference;
    planned->neon = neon;
    g_ptr_array_add(plan->kernels, planned);
}

static void add_elementwise(Plan *plan, Kernel *kernel, const Definition *definition) {
    add_kernel(plan, kernel, elementwise_reference(kernel, definition), elementwise_neon(kernel, definition));
}

// A narrower type rounds the f32 result once more (even clamp's, a float parameter), which is within one of
// its own steps.
static double bound_in(const Dtype *dtype, double computed_bound) {
    return g_str_equal(dtype->name, dtype->computed_as) ? computed_bound : 1;
}

static const Section *find_elementwise(const Plan *plan, const char *op, const Dtype *dtype) {
    const Section *section = library_neon(plan->library, op, dtype->computed_as);
    return section && dtype_operands(dtype, section->signature, &(Operands){0}) ? section : NULL;
}

static gboolean add_built_in(Plan *plan, const char *name, const Dtype *dtype) {
    const Section *neon = find_elementwise(plan, name, dtype);
    if (neon == NULL)
        return FALSE;
    const Op *op = catalog_op(plan->catalog, name);
    gboolean exact = neon->bound_ulp == 0 && op->parameter_count == 0 && !dtype->quantized;
    Kernel *kernel =
        kernel_new(name, dtype->name, neon->signature, exact ? 0 : bound_in(dtype, neon->bound_ulp));
    kernel_parameters_add_defaults(kernel->parameters, op);
    const Section *reference = library_reference(plan->library, name, dtype->computed_as);
    add_elementwise(plan, kernel, &(Definition){op->definition, reference, neon});
    return TRUE;
}

static gboolean add_formula(Plan *plan, const Formula *formula, const Dtype *dtype) {
    if (!g_str_equal(dtype->computed_as, "f32"))
        return FALSE;
    Kernel *kernel = kernel_new(formula->name, dtype->name, formula->arity == 1 ? "unary" : "binary", -1);
    kernel->formula = g_strchug(g_strdup(formula->text));
    g_array_unref(kernel->parameters);
    kernel->parameters = g_array_ref(formula->parameters);
    g_autoptr(Section) reference = formula_reference(formula, plan->catalog, plan->library);
    g_autoptr(Section) neon = formula_neon(formula, plan->catalog, plan->library);
    add_elementwise(plan, kernel, &(Definition){kernel->formula, reference, neon});
    return TRUE;
}

static gboolean add_skeleton(Plan *plan, const char *name, const Dtype *dtype) {
    const Op *op = catalog_op(plan->catalog, name);
    double bound = g_str_equal(dtype->computed_as, "f32") ? bound_in(dtype, PROMISED_ULP) : 0;
    Kernel *kernel = kernel_new(name, dtype->name, op && op->arity == 2 ? "binary" : "unary", bound);
    if (op != NULL && (g_str_equal(op->class, "unary") || g_str_equal(op->class, "binary")))
        kernel_parameters_add_defaults(kernel->parameters, op);
    g_autoptr(Section) reference = elementwise_skeleton(kernel, "skeleton_reference.c.in");
    g_autoptr(Section) neon = elementwise_skeleton(kernel, "skeleton_neon.c.in");
    const char *definition = op ? op->definition : "an op that opcov's catalogue lacks";
    add_elementwise(plan, kernel, &(Definition){definition, reference, neon});
    return TRUE;
}

static gboolean add_shaped(Plan *plan, const char *op, const char *dtype) {
    const cJSON *entry = library_shaped(plan->library, op, dtype);
    if (entry == NULL)
        return FALSE;
    Kernel *kernel = kernel_new(op, dtype, json_string(entry, "signature"), -1);
    const char *definition = catalog_op(plan->catalog, op)->definition;
    add_kernel(plan, kernel, shaped_source(entry, kernel, definition, "ref"),
               shaped_source(entry, kernel, definition, "neon"));
    return TRUE;
}

static gboolean is_built_in(const Plan *plan, const char *op, const char *dtype) {
    return library_shaped(plan->library, op, dtype) || find_elementwise(plan, op, dtype_find(dtype));
}

gboolean plan_has_kernel(const Plan *plan, const char *op) {
    for (const char *const *dtype = DTYPE_NAMES; *dtype != NULL; dtype++)
        if (is_built_in(plan, op, *dtype))
            return TRUE;
    return FALSE;
}

static gboolean add_in_type(Plan *plan, const char *op, const char *dtype) {
    const Formula *formula = plan_formula(plan, op);
    if (formula != NULL)
        return add_formula(plan, formula, dtype_find(dtype));
    if (!plan_has_kernel(plan, op))
        return add_skeleton(plan, op, dtype_find(dtype));
    return add_shaped(plan, op, dtype) || add_built_in(plan, op, dtype_find(dtype));
}

// Any unknown name in a formula is a parameter, so a slip of the hand shows here.
static void note_parameters(Plan *plan, const Formula *formula) {
    if (formula == NULL || formula->parameters->len == 0)
        return;
    GString *note = g_string_new(NULL);
    g_string_printf(note, "%s has the parameter%s", formula->name, plural(formula->parameters->len));
    for (guint i = 0; i < formula->parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(formula->parameters, KernelParameter, i);
        g_string_append_printf(note, "%s %s (default %g)", i > 0 ? "," : "", parameter->name,
                               parameter->value);
    }
    g_ptr_array_add(plan->notes, g_string_free(note, FALSE));
}

void plan_add(Plan *plan, const char *op, const char *const *dtypes) {
    note_parameters(plan, plan_formula(plan, op));
    // Ops such as `and` and `quantize` have types of their own, which need not be asked for.
    gboolean has_own_types = plan_has_kernel(plan, op) && !is_built_in(plan, op, "f32");
    guint before = plan->kernels->len;
    for (const char *const *dtype = dtypes; *dtype != NULL; dtype++)
        if (!add_in_type(plan, op, *dtype) && !has_own_types)
            g_ptr_array_add(plan->notes, g_strdup_printf("%s has no %s kernel", op, *dtype));
    if (has_own_types && plan->kernels->len == before)
        for (const char *const *dtype = DTYPE_NAMES; *dtype != NULL; dtype++)
            add_in_type(plan, op, *dtype);
}

void plan_declare(const Plan *plan, const Kernel *kernel, GPtrArray *declarations) {
    const cJSON *entry = library_shaped(plan->library, kernel->op, kernel->dtype);
    // The folder may hold a skeleton from before the op was built in.
    if (entry == NULL || !g_str_equal(json_string(entry, "signature"), kernel->signature))
        elementwise_declare(kernel, declarations);
    else
        shaped_declare(entry, kernel, declarations);
}
