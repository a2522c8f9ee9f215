#include "scaffold/shaped.h"

#include "scaffold/elementwise.h"
#include "scaffold/template.h"

#include <string.h>

static void set_signature(GHashTable *values, const char *name, const Interface *interface, Call call,
                          const char *suffix) {
    g_autofree char *parameters = interface_parameters(interface, call);
    template_set(values, name, "%s opcov_%s_%s_%s(%s)", call == CALL_PLAN_SIZE ? "size_t" : "void",
                 (char *)g_hash_table_lookup(values, "op"), (char *)g_hash_table_lookup(values, "dtype"),
                 suffix, parameters);
}

// As "y is [rows][length]".
static void append_layout(GString *out, const Operand *operand) {
    g_string_append_printf(out, "%s%s is ", operand->name, operand->list ? "[i]" : "");
    const cJSON *extent;
    cJSON_ArrayForEach(extent, operand->shape) {
        g_string_append_printf(out, "[%s]", extent->valuestring);
    }
    if (operand->below != NULL)
        g_string_append_printf(out, ", each below %s", operand->below);
    g_string_append(out, operand->optional ? ", or null.\n" : ".\n");
}

static void describe_operands(GHashTable *values, const Interface *interface) {
    g_autoptr(GString) names = g_string_new("shape");
    g_autoptr(GString) unused = g_string_new("(void)shape;");
    g_autoptr(GString) layout = g_string_new(NULL);
    for (const Operand *operand = interface->operands; operand < interface->operands + interface->count;
         operand++) {
        if (interface_passes(operand, CALL_COMPUTE))
            g_string_append_printf(names, ", %s", operand->name);
        g_string_append_printf(unused, " (void)%s;", operand->name);
        if (operand->shape != NULL)
            append_layout(g_string_append(layout, "// "), operand);
    }
    g_autofree char *arguments = interface_parameters(interface, CALL_COMPUTE);
    template_set(values, "arguments", "%s", arguments);
    template_set(values, "names", "%s", names->str);
    template_set(values, "unused", "%s", unused->str);
    template_set(values, "layout", "%s", g_strchomp(layout->str));

    const Element *input = interface->operands[0].dtype, *output = interface_output(interface)->dtype;
    template_set(values, "element", "%s", input->c_type);
    template_set(values, "block", "%s", input->block);
    template_set(values, "from", "%s", input->name);
    template_set(values, "widen", input->is_native ? "(double)" : "opcov_%s_value", input->name);
    template_set(values, "output", "%s", output->c_type);
    template_set(values, "to", "%s", output->name);
}

static GHashTable *values_of(const Shaped *shaped, const Kernel *kernel) {
    const Interface *interface = &shaped->interface;
    GHashTable *values = kernel_template_values(kernel);
    template_set(values, "bound", "%s",
                 shaped->bound ? shaped->bound : "what the reference gives for each output.");
    describe_operands(values, interface);
    set_signature(values, "signature", interface, CALL_WHOLE, "neon");
    set_signature(values, "ref_signature", interface, CALL_WHOLE, "ref");
    set_signature(values, "exact_signature", interface, CALL_EXACT, "exact");
    set_signature(values, "plan_size_signature", interface, CALL_PLAN_SIZE, "plan_size");
    set_signature(values, "plan_signature", interface, CALL_PLAN, "plan");
    set_signature(values, "run_signature", interface, CALL_RUN, "run_neon");
    return values;
}

static char *fill(const char *folder, const char *name, GHashTable *values) {
    GString *text = g_string_new(NULL);
    template_append(text, folder, name, values);
    return g_string_free(text, FALSE);
}

// Each output of the reference has a type and a `put` of its own, named after it unless it is the first.
static void describe_outputs(GHashTable *values, const Interface *interface) {
    static const char *const NAMES[] = {"outputs", "output_parameters", "exact_outputs", "rounded_outputs",
                                        "unused_puts"};
    GString *texts[G_N_ELEMENTS(NAMES)];
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        texts[i] = g_string_new(NULL);
    for (const Operand *operand = interface->operands; operand < interface->operands + interface->count;
         operand++) {
        if (operand->role != ROLE_OUTPUT)
            continue;
        g_autofree char *suffix =
            operand == interface_output(interface) ? g_strdup("") : g_strconcat("_", operand->name, NULL);
        g_autoptr(GHashTable) own = template_values_new();
        template_set(own, "suffix", "%s", suffix);
        template_set(own, "output", "%s", operand->dtype_by ? "void" : operand->dtype->c_type);
        template_set(own, TEMPLATE_WORDS, "%s %s", operand->dtype->name, operand->list ? "list" : "array");
        template_append(texts[0], "shaped", "output.c.in", own);
        if (operand->dtype_by == NULL)
            template_append(texts[0], "shaped", "put.c.in", own);
        g_string_append_printf(texts[1], ", Output%s %s", suffix, operand->name);
        g_string_append_printf(texts[2], ", to_exact%s(%s)", suffix, operand->name);
        g_string_append_printf(texts[3], ", to_rounded%s(%s)", suffix, operand->name);
        g_string_append_printf(texts[4], "(void)put%s; ", suffix);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        template_set(values, NAMES[i], "%s", g_strchomp(texts[i]->str));
        g_string_free(texts[i], TRUE);
    }
}

// The comment that opens a part goes to the top of the file, if a blank line or an #include follows it.
static void append_part(GString *comment, GString *code, const char *text) {
    const char *end = text;
    while (g_str_has_prefix(end, "//"))
        end = strchr(end, '\n') + 1;
    if (*end != '\n' && *end != '#')
        end = text;
    g_string_append_len(comment, text, end - text);
    g_string_append_printf(code, "\n%s", end);
}

// The elementwise op that the parts call, as ${callee}_exact or ${callee}_lanes.
static void append_callee(GString *code, const Library *library, const Shaped *shaped, Side side,
                          GHashTable *values) {
    const char *callee = json_string(shaped->entry, "calls");
    if (callee == NULL)
        return;
    const Section *section = (side == SIDE_REF ? library_reference : library_neon)(library, callee, "f32");
    g_autoptr(GArray) none = kernel_parameters_new();
    g_string_append_printf(code, "%s\n", section->includes);
    elementwise_append_lanes(code, callee, 1, none, section);
    template_set(values, "callee", "%s", callee);
}

char *shaped_source(const Library *library, const Shaped *shaped, const Kernel *kernel,
                    const char *definition, Side side) {
    g_autoptr(GHashTable) values = values_of(shaped, kernel);
    describe_outputs(values, &shaped->interface);
    g_autoptr(GString) comment = g_string_new(NULL);
    g_autoptr(GString) code = g_string_new("\n");
    append_callee(code, library, shaped, side, values);
    g_auto(GStrv) parts = json_strings(json_get(shaped->entry, SIDE_NAMES[side]));
    for (const char *const *part = *parts ? (const char *const *)parts : (const char *[]){"skeleton", NULL};
         *part != NULL; part++) {
        g_autofree char *name = g_strdup_printf("%s/%s.c.in", SIDE_NAMES[side], *part);
        g_autoptr(GString) text = g_string_new(NULL);
        template_fill(text, library_text(name), values);
        append_part(comment, code, text->str);
    }
    g_autoptr(Section) body = section_new(code->str);
    template_set(values, "comment", "%s", g_strchomp(comment->str));
    template_set(values, "includes", "%s", body->includes);
    template_set(values, "body", "%s", body->code);
    template_set(values, "definition", "%s", definition);
    const Element *output = interface_output(&shaped->interface)->dtype;
    template_set(values, "bound_note",
                 output->is_float && output->bits < 32 &&
                         !g_str_has_prefix(shaped->bound ? shaped->bound : "", "exact")
                     ? "// That is for the f32 arithmetic. An inexact result may lose 1 ULP of %s more."
                     : "%.0s",
                 output->name);
    template_set(values, "form", "%s",
                 side == SIDE_PLAN ? "the planned form, which packs its weights once" : "the NEON kernel");
    return fill("shaped", side == SIDE_REF ? "ref.c.in" : "neon.c.in", values);
}

static char *struct_text(const char *tag) {
    g_autofree char *file = g_strdup_printf("shapes/%s.h", tag);
    return g_strdup(library_text(file));
}

char *shaped_struct(const Interface *interface) {
    if (interface->fields == NULL)
        return struct_text(interface->shape);
    g_auto(GStrv) fields = json_strings(interface->fields);
    g_autofree char *joined = g_strjoinv(", ", fields);
    GString *text = g_string_new(NULL);
    const cJSON *limit;
    cJSON_ArrayForEach(limit, interface->at_most) {
        g_string_append_printf(text, "// `%s` is at most `%s`.\n", limit->string, limit->valuestring);
    }
    g_string_append_printf(text, "struct opcov_%s {\n    size_t %s;\n};\n", interface->shape, joined);
    return g_string_free(text, FALSE);
}

void shaped_declare(const Shaped *shaped, const Kernel *kernel, GPtrArray *declarations) {
    const Interface *interface = &shaped->interface;
    g_autoptr(GHashTable) values = values_of(shaped, kernel);
    for (int i = 0; i < interface->count; i++)
        if (interface->operands[i].dtype->declarations != NULL)
            g_ptr_array_add(declarations,
                            fill("templates", interface->operands[i].dtype->declarations, values));
    for (const char *const *name = element_names(); interface_output(interface)->dtype_by && *name != NULL;
         name++)
        if (element_find(*name)->is_float && element_find(*name)->declarations != NULL)
            g_ptr_array_add(declarations, fill("templates", element_find(*name)->declarations, values));
    g_ptr_array_add(declarations, struct_text("bounded"));
    g_ptr_array_add(declarations, shaped_struct(interface));
    for (const Operand *operand = interface->operands; operand < interface->operands + interface->count;
         operand++)
        if (operand->tag != NULL && (kernel->planned || operand->role != ROLE_CLAMP))
            g_ptr_array_add(declarations, struct_text(operand->tag));
    if (shaped->bound != NULL) // The struct's own comment says it.
        template_set(values, "layout", "%s", "");
    g_ptr_array_add(declarations, fill("shaped", "prototypes.h.in", values));
    if (kernel->planned)
        g_ptr_array_add(declarations, fill("shaped", "plan_prototypes.h.in", values));
}
