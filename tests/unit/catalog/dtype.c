#include "catalog/dtype.h"
#include "base/embedded.h"
#include "base/json.h"
#include "base/strings.h"
#include "support/run.h"

Test(dtype, reads_the_spellings_of_sources) {
    static const char *const CASES[][2] = {
        {"float", "f32"},
        {"MLFloat16", "f16"},
        {"BFloat16", "bf16"},
        {"__half", "f16"},
        {"std::int64_t", "i64"},
        {"std::string", "string"},
        {"unsigned char", "u8"},
        {"GGML_TYPE_F32", "f32"},
        {"GGML_TYPE_Q4_0", "q4_0"},
        {"GGML_TYPE_IQ2_XXS", "iq2_xxs"},
        {"ggml_fp16_t", "f16"},
        {"kTfLiteFloat32", "f32"},
        {"kTfLiteUInt8", "u8"},
        {"kTfLiteBool", "bool"},
        {"TENSOR_QUANT8_ASYMM", "q8"},
        {"OperandType::TENSOR_QUANT8_ASYMM_SIGNED", "qs8"},
        {"TensorProto_DataType_FLOAT", "f32"},
        {"ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE", "f64"},
        {"Float8E4M3FN", "f8e4m3fn"},
        {"DT_HALF", "f16"},
        {"at::kLong", "i64"},
        {"ScalarType::ComplexFloat", "c64"},
        {"ElemKind::Int8QTy", "qs8"},
        {"shape::half_type", "f16"},
        {"LIB_DATA_FLOAT", "f32"},
        {"CV_8U", "u8"},
        {"TensorType32f", "f32"},
        {"ROUND_HALF", NULL},
        {"kRoundHalf", NULL},
        {"TO_INT", NULL},
        {"GGML_TYPE_COUNT", NULL},
        {"T", NULL},
        {"type", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *name = dtype_named(CASES[i][0]);
        cr_assert(name == g_intern_string(CASES[i][1]), "%s is %s", CASES[i][0], name);
    }
}

Test(dtype, a_whole_spelling_has_no_prefix) {
    cr_assert_str_eq(dtype_spelt("uint8_t*", 7), "u8");
    cr_assert_null(dtype_spelt("add_f32", 7));
}

Test(dtype, keeps_a_project_s_own_name) {
    cr_assert_str_eq(dtype_named_or_own("MY_TYPE_Q7_K_M"), "q7_k_m");
    cr_assert_str_eq(dtype_named_or_own("DataType::kFP8"), "fp8");
    cr_assert_str_eq(dtype_named_or_own("TENSOR_OEM_BYTE"), "oem_byte");
    cr_assert_str_eq(dtype_named_or_own("kHALF"), "f16");
}

Test(dtype, orders_the_table_before_own_names) {
    g_auto(GStrv) given = g_strsplit("own b qs8 bf16 a f16", " ", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **name = given; *name != NULL; name++)
        g_ptr_array_add(names, *name);
    dtypes_sort(names);
    g_autofree char *sorted = strings_join(names, " ");
    cr_assert_str_eq(sorted, "f16 bf16 qs8 a b own");
    cr_assert(dtype_info("qs8")->kind == DTYPE_QUANTIZED && dtype_info("bf16")->bits == 16);
    cr_assert_null(dtype_info("float"));
}

Test(dtype, no_spelling_means_two_types) {
    g_autoptr(cJSON) json = json_parse(embedded_text("dtypes.json"), "dtypes.json", NULL);
    const cJSON *dtype = NULL, *spelling = NULL;
    cr_assert_not_null(json);
    cJSON_ArrayForEach(dtype, json_get(json, "dtypes")) {
        const char *name = json_string(dtype, "name");
        cr_assert_str_eq(dtype_named(name), name);
        cr_assert(dtype_info(name)->kind <= DTYPE_STRING, "%s", name);
        cJSON_ArrayForEach(spelling, json_get(dtype, "spellings")) {
            cr_assert_str_eq(dtype_named(spelling->valuestring), name);
        }
    }
}
