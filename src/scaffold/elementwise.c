// A binary kernel comes in three forms: two arrays, a scalar on the right, and a scalar on the left.
// Each form is a template of rules/kernels/templates/, filled with one piece of text for each operand.
#include "scaffold/elementwise.h"

#include "scaffold/template.h"

#include <string.h>

typedef struct {
    const char *suffix;
    int scalar; // the index of the input that is a single value, or -1
} Form;

static const Form FORMS[] = {{"", -1}, {"_scalar", 1}, {"_rscalar", 0}};

typedef struct {
    const Kernel *kernel;
    const Element *dtype;
    Interface interface;
    int form_count;
    GHashTable *values;
} Writer;

static void writer_clear(Writer *writer) {
    g_clear_pointer(&writer->values, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

// Adds to a value, with `separator` between its pieces.
G_GNUC_PRINTF(4, 5)
static void extend(GHashTable *values, const char *name, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *piece = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *before = g_hash_table_lookup(values, name);
    template_set(values, name, "%s%s%s", before, *before != '\0' ? separator : "", piece);
}

static void set_empty(GHashTable *values, const char *names) {
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name != NULL; name++)
        template_set(values, *name, "%s", "");
}

static void describe_parameters(GHashTable *values, const char *op, const GArray *parameters) {
    set_empty(values, "fields defaults parameter_values parameter_names parameter_list params_argument "
                      "params_name read_params");
    for (guint i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        g_autofree char *value = template_number(parameter->value, TRUE);
        extend(values, "fields", "\n    ", "float %s; // default: %s", parameter->name, value);
        extend(values, "defaults", ", ", "%s", value);
        extend(values, "parameter_values", "", ", p.%s", parameter->name);
        extend(values, "parameter_names", "", ", %s", parameter->name);
        extend(values, "parameter_list", "", ", float %s", parameter->name);
    }
    if (parameters->len == 0)
        return;
    template_set(values, "params_argument", ", const struct opcov_%s_params *params", op);
    template_set(values, "params_name", ", params");
    template_set(values, "read_params", "const struct opcov_%s_params p = params ? *params : DEFAULTS;", op);
}

static void describe_array_input(GHashTable *values, const Operand *input) {
    const char *name = input->name, *type = input->dtype->name;
    g_autofree char *how =
        input->dtype->quantized ? g_strdup_printf(", %s_quantization", name) : g_strdup("");
    extend(values, "arguments", ", ", "const %s *%s", input->dtype->c_type, name);
    extend(values, "advance", ", ", "%s += GROUP", name);
    extend(values, "rest", ", ", "%s + i", name);
    extend(values, "load_groups", "\n        ", "const %s v%s = opcov_load_group_%s(%s%s);",
           input->dtype->group, name, type, name, how);
    extend(values, "parts", ", ", "opcov_load_part_%s(%s + i, n - i%s)", type, name, how);
    extend(values, "elements", ", ", input->dtype->quantized ? "real_value(%s[i]%s)" : "%s[i]%s", name, how);
    for (int k = 0; k < 4; k++)
        extend(values, (char[]){'v', (char)('0' + k), '\0'}, ", ", "v%s.val[%d]", name, k);
}

static void describe_scalar_input(GHashTable *values, const Operand *input) {
    const char *name = input->name;
    extend(values, "arguments", ", ", "%s %s", input->dtype->scalar, name);
    extend(values, "rest", ", ", "%s", name);
    extend(values, "elements", ", ", "(%s)%s", input->dtype->c_type, name);
    const char *const holes[] = {"parts", "v0", "v1", "v2", "v3"};
    for (size_t k = 0; k < G_N_ELEMENTS(holes); k++)
        extend(values, holes[k], ", ", "opcov_repeat_%s(%s)", input->dtype->name, name);
}

static void describe_form(Writer *writer, const Form *form) {
    GHashTable *values = writer->values;
    const Interface *interface = &writer->interface;
    set_empty(values, "arguments advance rest load_groups parts elements v0 v1 v2 v3");
    template_set(values, "form", "%s", form->suffix);
    for (int i = 0; i < interface->input_count; i++)
        (i == form->scalar ? describe_scalar_input : describe_array_input)(values, &interface->operands[i]);
    extend(values, "arguments", ", ", "%s *y", interface_output(interface)->dtype->c_type);
    extend(values, "rest", ", ", "y + i");
    for (int i = 0; writer->dtype->quantized && i <= interface->input_count; i++) {
        const char *name = i < interface->input_count ? interface->operands[i].name : "y";
        extend(values, "arguments", ", ", "struct opcov_quantization %s_quantization", name);
        extend(values, "rest", ", ", "%s_quantization", name);
    }
}

static gboolean writer_init(Writer *writer, const Kernel *kernel) {
    *writer = (Writer){
        .kernel = kernel, .dtype = element_find(kernel->dtype), .values = kernel_template_values(kernel)};
    if (writer->dtype == NULL || !interface_elementwise(writer->dtype, kernel->signature, &writer->interface))
        return FALSE;
    writer->form_count =
        writer->interface.input_count == 2 && writer->dtype->scalar ? G_N_ELEMENTS(FORMS) : 1;

    GHashTable *values = writer->values;
    const Element *output = interface_output(&writer->interface)->dtype;
    template_set(values, "lanes", "%d", writer->dtype->lanes);
    template_set(values, "output", "%s", output->name);
    template_set(values, "output_element", "%s", output->c_type);
    template_set(values, "output_group", "%s", output->group);
    template_set(values, "output_how", "%s", output->quantized ? ", y_quantization" : "");
    set_empty(values, "inputs exact_arguments");
    for (int i = 0; i < writer->interface.input_count; i++) {
        extend(values, "inputs", ", ", "%s", writer->interface.operands[i].name);
        extend(values, "exact_arguments", ", ", "double %s", writer->interface.operands[i].name);
    }
    describe_parameters(values, kernel->op, kernel->parameters);
    return TRUE;
}

static void append(GString *out, const Writer *writer, const char *name) {
    template_append(out, "templates", name, writer->values);
}

static void append_forms(GString *out, Writer *writer, const char *name) {
    for (int i = 0; i < writer->form_count; i++) {
        describe_form(writer, &FORMS[i]);
        append(out, writer, name);
    }
}

static void append_broadcast(GString *out, Writer *writer, const char *name) {
    if (!writer->kernel->broadcasts)
        return;
    describe_form(writer, &FORMS[0]);
    template_set(writer->values, "element", "%s", writer->dtype->c_type);
    template_set(writer->values, "quantizations", "%s",
                 writer->dtype->quantized ? ", a_quantization, b_quantization, y_quantization" : "");
    append(out, writer, name);
}

static void describe_definition(Writer *writer, const Definition *definition, const Section *section) {
    template_set(writer->values, "definition", "%s", definition->definition);
    template_set(writer->values, "comment", "%s", section->comment);
    template_set(writer->values, "includes", "%s", section->includes);
}

char *elementwise_reference(const Kernel *kernel, const Definition *definition) {
    g_auto(Writer) writer;
    writer_init(&writer, kernel);
    describe_definition(&writer, definition, definition->reference);
    GString *out = g_string_new(NULL);
    append(out, &writer, "reference_top.c.in");
    if (kernel->parameters->len > 0)
        append(out, &writer, "defaults.c.in");
    g_string_append_printf(out, "\n%s\n", definition->reference->code);
    append(out, &writer, "reference_exact.c.in");
    if (writer.dtype->quantized) {
        gboolean is_signed = g_str_equal(writer.dtype->c_type, "int8_t");
        template_set(writer.values, "lowest", "%d", is_signed ? G_MININT8 : 0);
        template_set(writer.values, "highest", "%d", is_signed ? G_MAXINT8 : G_MAXUINT8);
    }
    append_forms(out, &writer, writer.dtype->quantized ? "reference_quantized.c.in" : "reference_loop.c.in");
    append_broadcast(out, &writer, "reference_broadcast.c.in");
    return g_string_free(out, FALSE);
}

static gboolean has_rare_lanes(const char *op, const Section *section) {
    g_autofree char *test = g_strdup_printf(" %s_is_rare(", op);
    return strstr(section->code, test) != NULL;
}

void elementwise_append_lanes(GString *out, const char *op, int arity, const GArray *parameters,
                              const Section *section) {
    g_string_append_printf(out, "\n%s\n", section->code);
    if (!has_rare_lanes(op, section))
        return;
    g_autoptr(GHashTable) values = template_values_new();
    describe_parameters(values, op, parameters);
    template_set(values, "op", "%s", op);
    template_set(values, "inputs", "%s", arity == 1 ? "x" : "a, b");
    template_set(values, "vectors", "%s", arity == 1 ? "float32x4_t x" : "float32x4_t a, float32x4_t b");
    template_append(out, "templates", "neon_lanes.c.in", values);
}

static void describe_bound(GHashTable *values, const Kernel *kernel, const Element *dtype) {
    if (kernel->bound_ulp < 0)
        template_set(values, "bound", "none is promised; `opcov check` measures the error.");
    else if (kernel->bound_ulp == 0)
        template_set(values, "bound", "exact (0 ULP).");
    else if (dtype->quantized)
        template_set(values, "bound", "within one step of the exact value. NaN gives the zero point.");
    else
        template_set(values, "bound", "within %g ULP of the exact value, for every input.",
                     kernel->bound_ulp);
}

static void include_blocks(Writer *writer) {
    const Interface *interface = &writer->interface;
    const char *blocks[] = {interface->operands[0].dtype->block, interface_output(interface)->dtype->block,
                            writer->kernel->broadcasts ? "opcov_broadcast.h" : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        if (!strstr(g_hash_table_lookup(writer->values, "includes"), blocks[i]))
            extend(writer->values, "includes", "\n", "#include \"%s\"", blocks[i]);
}

char *elementwise_neon(const Kernel *kernel, const Definition *definition) {
    g_auto(Writer) writer;
    writer_init(&writer, kernel);
    describe_definition(&writer, definition, definition->neon);
    describe_bound(writer.values, kernel, writer.dtype);
    include_blocks(&writer);
    GString *out = g_string_new(NULL);
    append(out, &writer, "neon_top.c.in");
    if (kernel->parameters->len > 0)
        append(out, &writer, "defaults.c.in");
    elementwise_append_lanes(out, kernel->op, writer.interface.input_count, kernel->parameters,
                             definition->neon);
    if (writer.dtype->quantized && writer.interface.input_count == 1) {
        describe_form(&writer, &FORMS[0]);
        append(out, &writer, "neon_table.c.in");
    } else {
        gboolean split = has_rare_lanes(kernel->op, definition->neon);
        append_forms(out, &writer, split ? "neon_split_loop.c.in" : "neon_loop.c.in");
    }
    append_broadcast(out, &writer, "neon_broadcast.c.in");
    g_string_append(out, "\n#endif\n");
    return g_string_free(out, FALSE);
}

Section *elementwise_skeleton(const Kernel *kernel, const char *name) {
    g_auto(Writer) writer;
    writer_init(&writer, kernel);
    GHashTable *values = writer.values;
    set_empty(values, "vectors unused");
    gboolean compares = interface_output(&writer.interface)->dtype == &ELEMENT_MASK;
    template_set(values, TEMPLATE_WORDS, "%s", compares ? "compares" : "computes");
    template_set(values, "vector", "%s", interface_output(&writer.interface)->dtype->vector);
    template_set(values, "first_input", "%s", writer.interface.operands[0].name);
    for (int i = 0; i < writer.interface.input_count; i++) {
        extend(values, "vectors", ", ", "%s %s", writer.dtype->vector, writer.interface.operands[i].name);
        if (i > 0)
            extend(values, "unused", " ", "(void)%s;", writer.interface.operands[i].name);
    }
    for (guint i = 0; i < kernel->parameters->len; i++)
        extend(values, "unused", " ", "(void)%s;",
               g_array_index(kernel->parameters, KernelParameter, i).name);
    g_autoptr(GString) text = g_string_new(NULL);
    append(text, &writer, name);
    return section_new(text->str);
}

static void declare(GPtrArray *declarations, const Writer *writer, const char *name) {
    GString *text = g_string_new(NULL);
    append(text, writer, name);
    g_ptr_array_add(declarations, g_string_free(text, FALSE));
}

void elementwise_declare(const Kernel *kernel, GPtrArray *declarations) {
    g_auto(Writer) writer;
    if (!writer_init(&writer, kernel))
        return;
    if (writer.dtype->declarations != NULL)
        declare(declarations, &writer, writer.dtype->declarations);
    if (kernel->parameters->len > 0)
        declare(declarations, &writer, "params.h.in");
    GString *functions = g_string_new(NULL);
    append(functions, &writer, "exact.h.in");
    append_forms(functions, &writer, "prototypes.h.in");
    g_ptr_array_add(declarations, g_string_free(functions, FALSE));
    if (!kernel->broadcasts)
        return;
    declare(declarations, &writer, "broadcast.h");
    GString *broadcast = g_string_new(NULL);
    append_broadcast(broadcast, &writer, "broadcast_prototypes.h.in");
    g_ptr_array_add(declarations, g_string_free(broadcast, FALSE));
}
