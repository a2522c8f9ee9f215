#include "check/glue.h"

#include "check/source.h"
#include "scaffold/template.h"

#include <math.h>
#include <string.h>

// C's Annex F, or IEEE 754 itself, fixes the sign of a zero result of these.
static const char *const SIGNED_ZERO_OPS[] = {
    "abs",      "acos", "acosh",  "add", "asin",       "asinh", "atan",       "atan2", "atanh",  "ceil",
    "copysign", "div",  "erf",    "exp", "exp2",       "expm1", "floor",      "hypot", "log",    "log1p",
    "log2",     "mul",  "neg",    "pow", "reciprocal", "round", "round_away", "rsqrt", "select", "sin",
    "sinh",     "sqrt", "square", "sub", "tan",        "tanh",  "trunc",      NULL};

typedef struct {
    const Subject *subject;
    char *stem; // PREFIX_OP_DTYPE
    GString *functions, *fields;
} Glue;

static void append_number(GString *out, double value) {
    g_autofree char *text = isnan(value) ? g_strdup("NAN") : template_number(value, FALSE);
    g_string_append(out, text);
}

static void set_number(Glue *glue, const char *field, double value) {
    g_string_append_printf(glue->fields, "    .%s = ", field);
    append_number(glue->fields, value);
    g_string_append(glue->fields, ",\n");
}

static void set_flag(Glue *glue, const char *field, gboolean value) {
    g_string_append_printf(glue->fields, "    .%s = %s,\n", field, value ? "true" : "false");
}

static void set_type(Glue *glue, int input, const char *dtype) {
    g_autofree char *capitals = g_ascii_strup(g_str_equal(dtype, "mask") ? "bool" : dtype, -1);
    if (input < 0)
        g_string_append_printf(glue->fields, "    .out = TYPE_%s,\n", capitals);
    else
        g_string_append_printf(glue->fields, "    .in[%d] = TYPE_%s,\n", input, capitals);
}

// Defines a function that calls STEM_SUFFIX, and puts it in `field`.
static void add_entry(Glue *glue, const char *field, const char *suffix, const char *arguments) {
    g_string_append_printf(glue->functions,
                           "static void opcov_call_%s(const Arguments *a) {\n    %s_%s(%s);\n}\n", suffix,
                           glue->stem, suffix, arguments);
    g_string_append_printf(glue->fields, "    .%s = opcov_call_%s,\n", field, suffix);
}

static char *elementwise_arguments(const Subject *subject, int scalar) {
    const Interface *interface = &subject->interface;
    GString *arguments = g_string_new("a->n");
    for (int i = 0; i < interface->input_count; i++)
        if (i == scalar)
            g_string_append(arguments, ", a->scalar");
        else
            g_string_append_printf(arguments, ", a->at[%d]", i);
    g_string_append(arguments, ", a->at[OUTPUT]");
    for (int i = 0; interface_output(interface)->dtype->quantized && i <= interface->input_count; i++)
        g_string_append_printf(arguments, ", (struct %s_quantization){QUANTIZATION(a, %d)}", subject->prefix,
                               i);
    g_string_append(arguments, subject->kernel->parameters->len > 0 ? ", a->at[PARAMS]" : "");
    return g_string_free(arguments, FALSE);
}

// A user's replacement may leave these forms out.
static void add_scalar_forms(Glue *glue) {
    g_string_append_printf(
        glue->functions,
        "#pragma weak %1$s_rscalar_neon\n#pragma weak %1$s_scalar_neon\n"
        "static bool opcov_has_form(int operand) {\n"
        "    return operand == 0 ? &%1$s_rscalar_neon != NULL : &%1$s_scalar_neon != NULL;\n}\n",
        glue->stem);
    g_string_append(glue->fields, "    .has_scalar_form = opcov_has_form,\n");
    g_autofree char *first = elementwise_arguments(glue->subject, 0);
    g_autofree char *second = elementwise_arguments(glue->subject, 1);
    add_entry(glue, "scalar_forms[0]", "rscalar_neon", first);
    add_entry(glue, "scalar_forms[1]", "scalar_neon", second);
}

// So may it this one, and a reference from before there was one lacks it too.
static void add_broadcast(Glue *glue, const char *arguments) {
    g_string_append_printf(
        glue->functions,
        "#pragma weak %1$s_broadcast_neon\n#pragma weak %1$s_broadcast_ref\n"
        "static bool opcov_has_broadcast(bool of_reference) {\n"
        "    return of_reference ? &%1$s_broadcast_ref != NULL : &%1$s_broadcast_neon != NULL;\n}\n",
        glue->stem);
    g_string_append(glue->fields, "    .has_broadcast = opcov_has_broadcast,\n");
    g_autofree char *with_shape = g_strconcat("a->at[BROADCAST]", arguments + strlen("a->n"), NULL);
    add_entry(glue, "broadcast", "broadcast_neon", with_shape);
    add_entry(glue, "broadcast_reference", "broadcast_ref", with_shape);
}

// The formula's function takes its parameters one by one.
static void add_stepwise(Glue *glue) {
    const Subject *subject = glue->subject;
    const GArray *parameters = subject->kernel->parameters;
    g_string_append_printf(glue->functions,
                           "%s%s\nstatic double opcov_call_stepwise(const double *x, const void *params) {\n"
                           "    return %s_exact(x[0]%s",
                           subject->stepwise->includes, subject->stepwise->code, subject->kernel->op,
                           subject->interface.input_count == 2 ? ", x[1]" : "");
    for (guint i = 0; i < parameters->len; i++)
        g_string_append_printf(glue->functions,
                               ", params ? ((const float *)params)[%u] : subject.parameters[%u].value", i, i);
    g_string_append(glue->functions, ");\n}\n");
    g_string_append(glue->fields, "    .stepwise = opcov_call_stepwise,\n");
}

static void describe_elementwise(Glue *glue) {
    const Subject *subject = glue->subject;
    const Interface *interface = &subject->interface;
    const GArray *parameters = subject->kernel->parameters;
    g_autofree char *arguments = elementwise_arguments(subject, -1);
    add_entry(glue, "kernel", "neon", arguments);
    add_entry(glue, "reference", "ref", arguments);
    if (interface->input_count == 2 && interface->operands[0].dtype->scalar != NULL)
        add_scalar_forms(glue);
    if (subject->kernel->broadcasts && interface->input_count == 2)
        add_broadcast(glue, arguments);
    if (subject->stepwise != NULL)
        add_stepwise(glue);

    g_string_append_printf(glue->functions,
                           "static double opcov_call_exact(const double *x, const void *params) {\n"
                           "    return %s_exact(",
                           glue->stem);
    for (int i = 0; i < interface->input_count; i++) {
        g_string_append_printf(glue->functions, "%sx[%d]", i ? ", " : "", i);
        set_type(glue, i, interface->operands[i].dtype->name);
    }
    g_string_append_printf(glue->functions, "%s);\n}\n", parameters->len > 0 ? ", params" : "");
    g_string_append(glue->fields, "    .exact = opcov_call_exact,\n");
    set_type(glue, -1, interface_output(interface)->dtype->name);
    set_number(glue, "input_count", interface->input_count);
    set_number(glue, "parameter_count", parameters->len);
    for (guint i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        g_string_append_printf(glue->fields, "    .parameters[%u] = {\"%s\", ", i, parameter->name);
        append_number(glue->fields, parameter->value);
        g_string_append(glue->fields, "},\n");
    }
}

static void describe_landmarks(Glue *glue) {
    g_autoptr(GArray) landmarks = source_landmarks(glue->subject->texts);
    g_string_append(glue->fields, "    .landmarks = (const uint32_t[]){");
    for (guint i = 0; i < landmarks->len; i++)
        g_string_append_printf(glue->fields, "0x%x, ", g_array_index(landmarks, guint32, i));
    g_string_append(glue->fields, "0},\n");
    set_number(glue, "landmark_count", landmarks->len);
}

static void describe_bounds(Glue *glue, const CheckRequest *request) {
    const Subject *subject = glue->subject;
    const char *const *allowed =
        request->allowed ? (const char *const *)request->allowed : (const char *[]){NULL};
    set_number(glue, "ulp", subject->ulp);
    set_number(glue, "atol", MAX(request->atol, 0));
    set_number(glue, "rtol", MAX(request->rtol, 0));
    set_number(glue, "low", request->low);
    set_number(glue, "high", request->high);
    set_flag(glue, "fixed_parameters", subject->fixed_parameters);
    set_flag(glue, "promised", subject->promised);
    set_flag(glue, "edited", subject->kernel_edited);
    set_flag(glue, "smooth", !subject->reference_edited && subject->kernel->formula == NULL);
    gboolean fixes_zero = subject->shaped ? json_flag(subject->shaped->entry, "signed_zero")
                                          : g_strv_contains(SIGNED_ZERO_OPS, subject->kernel->op);
    set_flag(glue, "signed_zero",
             interface_output(&subject->interface)->dtype->is_float && fixes_zero &&
                 !g_strv_contains(allowed, "zero-sign"));
    set_flag(glue, "never_in_place", g_strv_contains(allowed, "in-place"));
    set_flag(glue, "may_read_ahead", g_strv_contains(allowed, "over-read"));
    set_flag(glue, "may_keep_state", g_strv_contains(allowed, "state"));
}

char *glue_write(const Subject *subject, const CheckRequest *request, const char *token) {
    g_autofree char *stem = g_strjoin("_", subject->prefix, subject->name, NULL);
    g_autoptr(GString) functions = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    Glue glue = {subject, stem, functions, fields};
    if (subject->shaped != NULL)
        glue_describe_shaped(subject, functions, fields);
    else
        describe_elementwise(&glue);
    describe_bounds(&glue, request);
    describe_landmarks(&glue);
    return g_strdup_printf(
        "#include \"../harness/family.h\"\n#include \"opcov_kernels.h\"\n\n#include <math.h>\n\n"
        "%s\nconst Subject subject = {\n    .token = \"%s\",\n%s};\n",
        functions->str, token, fields->str);
}
