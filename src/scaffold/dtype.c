#include "scaffold/dtype.h"

const char *const DTYPE_NAMES[] = {"f32", "f16", "i32", "q8", "qs8", "bool", NULL};

static const Dtype DTYPES[] = {
    {"f32", "float", "float", "f32", "float32x4_t", "opcov_f32_group", "opcov_vector.h", NULL, 4, FALSE},
    {"f16", "opcov_f16", "float", "f32", "float32x4_t", "opcov_f32_group", "opcov_f16.h", "f16.h", 4, FALSE},
    {"i32", "int32_t", "int32_t", "i32", "int32x4_t", "opcov_i32_group", "opcov_i32.h", NULL, 4, FALSE},
    {"q8", "uint8_t", NULL, "f32", "float32x4_t", "opcov_f32_group", "opcov_q8.h", "quantization.h", 4, TRUE},
    {"qs8", "int8_t", NULL, "f32", "float32x4_t", "opcov_f32_group", "opcov_q8.h", "quantization.h", 4, TRUE},
    {"bool", "uint8_t", "uint8_t", "bool", "uint8x16_t", "opcov_bool_group", "opcov_bool.h", NULL, 16, FALSE},
};

// Truth values beside 32-bit lanes: a byte in memory, all ones or all zeros in a lane.
static const Dtype MASK = {"mask",         "uint8_t", NULL, NULL, "uint32x4_t", "opcov_mask_group",
                           "opcov_mask.h", NULL,      4,    FALSE};

const Dtype *dtype_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(DTYPES); i++)
        if (g_str_equal(name, DTYPES[i].name))
            return &DTYPES[i];
    return NULL;
}

gboolean dtype_operands(const Dtype *dtype, const char *signature, Operands *operands) {
    if (g_str_equal(signature, "unary"))
        *operands = (Operands){{{"x", dtype}}, 1, {"y", dtype}};
    else if (g_str_equal(signature, "binary"))
        *operands = (Operands){{{"a", dtype}, {"b", dtype}}, 2, {"y", dtype}};
    else if (g_str_equal(signature, "comparison") && !dtype->quantized)
        *operands = (Operands){{{"a", dtype}, {"b", dtype}}, 2, {"y", &MASK}};
    else if (g_str_equal(signature, "select") && !dtype->quantized)
        *operands = (Operands){{{"condition", &MASK}, {"a", dtype}, {"b", dtype}}, 3, {"y", dtype}};
    else
        return FALSE;
    return TRUE;
}
