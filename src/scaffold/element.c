#include "scaffold/element.h"

#include "catalog/dtype.h"

// Each has a block of loads and stores. The rest follows from the catalogue's row.
static const char *const NAMES[] = {"f32", "f16", "bf16", "i32", "q8", "qs8", "bool", NULL};

const Element ELEMENT_MASK = {.name = "mask",
                              .c_type = "uint8_t",
                              .vector = "uint32x4_t",
                              .group = "opcov_mask_group",
                              .block = "opcov_mask.h",
                              .lanes = 4,
                              .bits = 8,
                              .is_native = TRUE};

const char *const *element_names(void) {
    return NAMES;
}

static const char *spell(const char *before, const char *name, const char *after) {
    g_autofree char *text = g_strconcat(before, name, after, NULL);
    return g_intern_string(text);
}

static Element element_of(const DtypeInfo *info) {
    Element element = {.name = info->name,
                       .computed_as = "f32",
                       .vector = "float32x4_t",
                       .block = spell("opcov_", info->name, ".h"),
                       .lanes = 4,
                       .bits = info->bits,
                       .is_float = info->kind == DTYPE_FLOAT,
                       .quantized = info->kind == DTYPE_QUANTIZED,
                       .is_native = !g_str_has_prefix(info->name, "bf")};
    if (element.is_float && info->bits == 32) {
        element.c_type = element.scalar = "float";
        element.block = "opcov_vector.h";
    } else if (element.is_float) {
        element.c_type = spell("opcov_", info->name, "");
        element.scalar = "float";
        element.declarations = spell("", info->name, ".h");
    } else if (element.quantized) {
        element.c_type = g_str_has_prefix(info->name, "qs") ? "int8_t" : "uint8_t";
        element.block = "opcov_q8.h";
        element.declarations = "quantization.h";
    } else {
        gboolean is_bool = info->kind == DTYPE_BOOL;
        element.c_type = element.scalar = is_bool ? "uint8_t" : "int32_t";
        element.computed_as = info->name;
        element.vector = is_bool ? "uint8x16_t" : "int32x4_t";
        element.lanes = 128 / (int)info->bits;
    }
    element.group = spell("opcov_", element.computed_as, "_group");
    return element;
}

static void *make_elements(G_GNUC_UNUSED void *context) {
    static Element elements[G_N_ELEMENTS(NAMES)];
    for (size_t i = 0; NAMES[i] != NULL; i++)
        elements[i] = element_of(dtype_info(NAMES[i]));
    return elements;
}

const Element *element_find(const char *name) {
    static GOnce once = G_ONCE_INIT;
    for (const Element *element = g_once(&once, make_elements, NULL); element->name != NULL; element++)
        if (g_str_equal(name, element->name))
            return element;
    return NULL;
}
