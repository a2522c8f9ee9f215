#include "scaffold/shaped.h"

#include "scaffold/template.h"

static const Dtype *type_of(const cJSON *entry, const char *key, const char *dtype) {
    const char *own = json_string(entry, key);
    return dtype_find(own ? own : dtype);
}

Operands shaped_operands(const cJSON *entry, const char *dtype) {
    Operands operands = {.output = {"y", type_of(entry, "output", dtype)}};
    const cJSON *name;
    cJSON_ArrayForEach(name, json_get(entry, "inputs")) {
        operands.inputs[operands.input_count++] =
            (Operand){name->valuestring, type_of(entry, "input", dtype)};
    }
    return operands;
}

static void describe_operands(GHashTable *values, const cJSON *entry, const Kernel *kernel) {
    Operands operands = shaped_operands(entry, kernel->dtype);
    const Dtype *input = type_of(entry, "input", kernel->dtype), *output = operands.output.dtype;
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < operands.input_count; i++) {
        g_string_append_printf(arguments, ", const %s *%s%s", input->element,
                               json_flag(entry, "list") ? "const *" : "", operands.inputs[i].name);
        g_string_append_printf(names, ", %s", operands.inputs[i].name);
    }
    template_set(values, "arguments", "const struct opcov_%s *shape%s", kernel->signature, arguments->str);
    template_set(values, "names", "shape%s", names->str);
    template_set(values, "element", "%s", input->element);
    template_set(values, "block", "%s", input->block);
    template_set(values, "from", "%s", input->name);
    template_set(values, "output", "%s", output->element);
    template_set(values, "to", "%s", output->name);

    // An f16 has 13 bits fewer than the f32 in which the work is done.
    gboolean is_half = g_str_equal(output->name, "f16");
    template_set(values, "rounded_bound", "%s", is_half ? "bound > 0 ? bound / 8192 + 1 : 0" : "bound");
    template_set(values, "bound_note", "%s",
                 is_half ? "// That is for the f32 arithmetic. An inexact result may lose 1 ULP of f16 more."
                         : "");
}

static GHashTable *values_of(const cJSON *entry, const Kernel *kernel) {
    GHashTable *values = template_values_new();
    template_set(values, "op", "%s", kernel->op);
    template_set(values, "dtype", "%s", kernel->dtype);
    template_set(values, "bound", "%s", json_string(entry, "bound"));
    describe_operands(values, entry, kernel);
    const cJSON *value;
    cJSON_ArrayForEach(value, json_get(entry, "values")) {
        g_autoptr(GString) text = g_string_new(value->valuestring);
        g_string_replace(text, "${dtype}", kernel->dtype, 0);
        template_set(values, value->string, "%s", text->str);
    }
    return values;
}

static char *fill(const char *folder, const char *name, GHashTable *values) {
    GString *text = g_string_new(NULL);
    template_append(text, folder, name, values);
    return g_string_free(text, FALSE);
}

char *shaped_source(const cJSON *entry, const Kernel *kernel, const char *definition, const char *side) {
    g_autoptr(GHashTable) values = values_of(entry, kernel);
    g_autoptr(GString) body = g_string_new(NULL);
    g_auto(GStrv) parts = json_strings(json_get(entry, side));
    for (char **part = parts; *part != NULL; part++) {
        g_autofree char *name = g_strconcat(*part, ".c.in", NULL);
        g_autofree char *folder = g_build_filename("shaped", side, NULL);
        g_string_append(body, part > parts ? "\n" : "");
        template_append(body, folder, name, values);
    }
    template_set(values, "body", "%s", g_strchomp(body->str));
    template_set(values, "definition", "%s", definition);
    g_autofree char *frame = g_strconcat(side, ".c.in", NULL);
    return fill("shaped", frame, values);
}

void shaped_declare(const cJSON *entry, const Kernel *kernel, GPtrArray *declarations) {
    g_autoptr(GHashTable) values = values_of(entry, kernel);
    const char *of_type = dtype_find(kernel->dtype)->declarations;
    g_autofree char *shape = g_strconcat(kernel->signature, ".h", NULL);
    if (of_type != NULL)
        g_ptr_array_add(declarations, fill("templates", of_type, values));
    g_ptr_array_add(declarations, fill("shaped", "bounded.h", values));
    g_ptr_array_add(declarations, fill("shaped/shapes", shape, values));
    g_ptr_array_add(declarations, fill("shaped", "prototypes.h.in", values));
}
