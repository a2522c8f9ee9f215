// Writes a formula's steps as C, once on doubles and once on vectors.
#include "scaffold/formula.h"

#include "base/strings.h"
#include "scaffold/elementwise.h"
#include "scaffold/template.h"

#include <string.h>

typedef struct {
    const Formula *formula;
    const Catalog *catalog;
    const Library *library;
    gboolean neon;
    gboolean rounds;   // on doubles, but as floats would go
    GString *callees;  // the sections of the ops that it calls
    GPtrArray *called; // their names
} Coder;

// Ops that read better in place than as a call.
static const struct {
    const char *op, *sign, *intrinsic;
} ARITHMETIC[] = {
    {"add", "+", "vaddq_f32"},
    {"sub", "-", "vsubq_f32"},
    {"mul", "*", "vmulq_f32"},
    {"div", "/", "vdivq_f32"},
};

static const Step *step_at(const Coder *coder, int index) {
    return &g_array_index(coder->formula->steps, Step, index);
}

static void append_value(GString *out, const Coder *coder, int index, gboolean as_vector) {
    const Step *step = step_at(coder, index);
    if (step->kind == STEP_CALL) {
        gboolean first_lane = coder->neon && !as_vector;
        g_string_append_printf(out, first_lane ? "vgetq_lane_f32(step%d, 0)" : "step%d", index);
        return;
    }
    g_autofree char *text =
        step->name ? g_strdup(step->name) : template_number(step->number, coder->neon || coder->rounds);
    g_string_append_printf(out, as_vector && !step->varies ? "opcov_splat(%s)" : "%s", text);
}

static void add_callee(Coder *coder, const Op *op) {
    if (strings_contain(coder->called, op->name))
        return;
    g_ptr_array_add(coder->called, (char *)op->name);
    const Section *section =
        (coder->neon ? library_neon : library_reference)(coder->library, op->name, "f32");
    g_string_append_printf(coder->callees, "%s\n// %s: %s\n%s", section->includes, op->name, op->definition,
                           section->comment);
    g_autoptr(GArray) parameters = kernel_parameters_new();
    kernel_parameters_add_defaults(parameters, op);
    elementwise_append_lanes(coder->callees, op->name, op->arity, parameters, section);
    g_string_append_c(coder->callees, '\n');
}

static gboolean append_arithmetic(GString *out, const Coder *coder, const Step *step) {
    for (size_t i = 0; i < G_N_ELEMENTS(ARITHMETIC); i++) {
        if (!g_str_equal(step->name, ARITHMETIC[i].op))
            continue;
        if (coder->neon)
            g_string_append_printf(out, "%s(", ARITHMETIC[i].intrinsic);
        append_value(out, coder, step->arguments[0], coder->neon);
        g_string_append_printf(out, coder->neon ? ", " : " %s ", ARITHMETIC[i].sign);
        append_value(out, coder, step->arguments[1], coder->neon);
        g_string_append(out, coder->neon ? ")" : "");
        return TRUE;
    }
    return FALSE;
}

// In a formula, truth is the number 1 or 0. The vector ops hold it as a mask.
static void append_call(GString *out, Coder *coder, const Step *step) {
    const Op *op = catalog_op(coder->catalog, step->name);
    const char *signature = library_neon(coder->library, op->name, "f32")->signature;
    gboolean gives_mask = coder->neon && g_str_equal(signature, "comparison");
    gboolean takes_mask = coder->neon && g_str_equal(signature, "select");
    add_callee(coder, op);
    g_string_append_printf(out, "%s%s_%s(", gives_mask ? "opcov_one_where(" : "", op->name,
                           coder->neon ? "lanes" : "exact");
    for (int i = 0; i < step->argument_count; i++) {
        g_string_append(out, i > 0 ? ", " : takes_mask ? "opcov_is_nonzero(" : "");
        append_value(out, coder, step->arguments[i], coder->neon && i < op->arity);
        g_string_append(out, i == 0 && takes_mask ? ")" : "");
    }
    g_string_append(out, gives_mask ? "))" : ")");
}

static void append_function(GString *out, Coder *coder) {
    const Formula *formula = coder->formula;
    const char *type = coder->neon ? "float32x4_t" : "double";
    g_string_append_printf(out, "%s %s %s_%s(%s x", coder->neon ? "OPCOV_INLINE" : "static", type,
                           formula->name, coder->neon ? "lanes" : "exact", type);
    if (formula->arity == 2)
        g_string_append_printf(out, ", %s y", type);
    for (guint i = 0; i < formula->parameters->len; i++)
        g_string_append_printf(out, ", %s %s", coder->neon ? "float" : "double",
                               g_array_index(formula->parameters, KernelParameter, i).name);
    g_string_append(out, ") {\n");
    for (int i = 0; i < (int)formula->steps->len; i++) {
        if (step_at(coder, i)->kind != STEP_CALL)
            continue;
        g_string_append_printf(out, "    const %s step%d = %s", type, i,
                               coder->rounds ? "opcov_round_step(" : "");
        if (!append_arithmetic(out, coder, step_at(coder, i)))
            append_call(out, coder, step_at(coder, i));
        g_string_append(out, coder->rounds ? ");\n" : ";\n");
    }
    g_string_append(out, "    return ");
    append_value(out, coder, formula->result, coder->neon);
    g_string_append(out, ";\n}\n");
}

static Section *write_section(Coder coder, const char *comment) {
    g_autoptr(GString) callees = g_string_new(comment);
    g_autoptr(GPtrArray) called = g_ptr_array_new();
    g_autoptr(GString) function = g_string_new(NULL);
    coder.callees = callees;
    coder.called = called;
    append_function(function, &coder);
    return section_new(g_string_append(callees, function->str)->str);
}

Section *formula_reference(const Formula *formula, const Catalog *catalog, const Library *library) {
    return write_section((Coder){formula, catalog, library, .neon = FALSE}, "\n");
}

Section *formula_stepwise(const Formula *formula, const Catalog *catalog, const Library *library) {
    return write_section((Coder){formula, catalog, library, .rounds = TRUE}, "\n");
}

Section *formula_neon(const Formula *formula, const Catalog *catalog, const Library *library) {
    return write_section(
        (Coder){formula, catalog, library, .neon = TRUE},
        "// Method: the formula as written, one rounded step at a time, from built-in ops.\n\n");
}
