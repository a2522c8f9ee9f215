#include "scaffold/kernel.h"

#include "base/file.h"
#include "base/strings.h"
#include "catalog/name.h"

#include <string.h>

const char *const SIDE_NAMES[SIDE_COUNT] = {"ref", "neon", "plan"};

Kernel *kernel_new(const char *op, const char *dtype, const char *signature, double bound_ulp) {
    Kernel *kernel = g_new0(Kernel, 1);
    kernel->op = g_strdup(op);
    kernel->dtype = g_strdup(dtype);
    kernel->signature = g_strdup(signature);
    kernel->bound_ulp = bound_ulp;
    kernel->parameters = kernel_parameters_new();
    kernel->shapes = g_ptr_array_new_with_free_func(g_free);
    return kernel;
}

void kernel_free(Kernel *kernel) {
    g_free(kernel->op);
    g_free(kernel->dtype);
    g_free(kernel->signature);
    g_array_unref(kernel->parameters);
    g_free(kernel->formula);
    g_free(kernel->dialect);
    g_free(kernel->meaning);
    g_ptr_array_unref(kernel->shapes);
    g_free(kernel);
}

static void parameter_clear(void *parameter) {
    g_free(((KernelParameter *)parameter)->name);
}

GArray *kernel_parameters_new(void) {
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(KernelParameter));
    g_array_set_clear_func(parameters, parameter_clear);
    return parameters;
}

void kernel_parameters_add(GArray *parameters, const char *name, double value) {
    KernelParameter parameter = {g_strdup(name), value};
    g_array_append_val(parameters, parameter);
}

void kernel_parameters_add_defaults(GArray *parameters, const Op *op) {
    for (guint i = 0; i < op->parameter_count; i++) {
        const char *value = op->parameters[i].value;
        kernel_parameters_add(parameters, op->parameters[i].name, value ? g_ascii_strtod(value, NULL) : 0);
    }
}

void kernel_add_shape(Kernel *kernel, const char *shape) {
    if (!strings_contain(kernel->shapes, shape))
        g_ptr_array_add(kernel->shapes, g_strdup(shape));
}

gboolean kernel_same_definition(const Kernel *a, const Kernel *b) {
    if (g_strcmp0(a->formula, b->formula) != 0 || !g_str_equal(a->signature, b->signature) ||
        a->parameters->len != b->parameters->len)
        return FALSE;
    for (guint i = 0; i < a->parameters->len; i++) {
        const KernelParameter *ours = &g_array_index(a->parameters, KernelParameter, i);
        const KernelParameter *theirs = &g_array_index(b->parameters, KernelParameter, i);
        if (!g_str_equal(ours->name, theirs->name) || ours->value != theirs->value)
            return FALSE;
    }
    return TRUE;
}

char *kernel_file(const Kernel *kernel, Side side) {
    return g_strdup_printf("%s_%s_%s.c", kernel->op, kernel->dtype, SIDE_NAMES[side]);
}

GHashTable *kernel_template_values(const Kernel *kernel) {
    GHashTable *values = template_values_new();
    template_set(values, "op", "%s", kernel->op);
    template_set(values, "dtype", "%s", kernel->dtype);
    template_set(values, "dialect", "%s",
                 kernel->dialect ? kernel->dialect : "none, so the catalogue's meaning");
    template_set(values, "neon_guard", "%s", KERNEL_NEON_GUARD);
    template_set(values, TEMPLATE_WORDS, "%s %s %s", kernel->op, kernel->dtype,
                 kernel->meaning ? kernel->meaning : "");
    return values;
}

static gboolean side_is_todo(const Kernel *kernel, const char *folder, Side side) {
    g_autofree char *file = kernel_file(kernel, side);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *text = file_read_text(path, NULL);
    return text != NULL && strstr(text, KERNEL_TODO_MARK) != NULL;
}

gboolean kernel_is_todo(const Kernel *kernel, const char *folder) {
    return side_is_todo(kernel, folder, SIDE_REF) || side_is_todo(kernel, folder, SIDE_NEON);
}

gboolean kernel_name_is_valid(const char *name) {
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    return g_ascii_isalpha(name[0]) && name[length] == '\0' && length < NAME_SIZE;
}

gboolean kernel_name_is_reserved(const char *name) {
    return g_ascii_strncasecmp(name, "opcov", strlen("opcov")) == 0;
}
