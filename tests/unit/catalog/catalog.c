#include "catalog/catalog.h"
#include "base/embedded.h"
#include "catalog/name.h"
#include "support/run.h"

static Catalog *catalog;

static void load(void) {
    g_autoptr(GError) error = NULL;
    catalog = catalog_load(&error);
    cr_assert_not_null(catalog, "%s", error ? error->message : "");
}

static void unload(void) {
    catalog_free(catalog);
}

TestSuite(catalog, .init = load, .fini = unload);

// The one op that a spelling stands for.
static const Op *meaning(const char *dialect_name, const char *spelling) {
    const Dialect *dialect = dialect_name ? catalog_dialect(catalog, dialect_name) : NULL;
    cr_assert(dialect_name == NULL || dialect != NULL, "no dialect %s", dialect_name);
    const GPtrArray *ops = catalog_look_up(catalog, dialect, spelling);
    cr_assert(ops != NULL && ops->len == 1, "%s is not one op", spelling);
    return ops->pdata[0];
}

// The program reads them leniently, to start sooner.
Test(catalog, files_are_strict_json) {
    for (const char *const *folder = (const char *[]){"ops/", "dialects/", NULL}; *folder != NULL; folder++)
        for (const EmbeddedFile *file = NULL; (file = embedded_next(*folder, file)) != NULL;) {
            g_autoptr(GError) error = NULL;
            g_autoptr(cJSON) json = json_parse(file->text, file->path, &error);
            cr_assert_not_null(json, "%s", error ? error->message : "");
        }
}

Test(catalog, synonyms_join) {
    static const char *const GROUPS[] = {
        "sigmoid logistic",
        "silu swish",
        "hardswish hard_swish hard_silu HARD_SWISH",
        "clamp clip Clip LU_BOUNDED_RELU",
        "relu1 RELU1 ReluN1To1",
        "softplus SOFT_RELU",
        "quick_gelu GELU_QUICK",
        "gelu_tanh approxgelu fast_gelu",
        "square SQR",
        "sign sgn",
        "round bankers_rounding",
        "neg negate",
        "ceil ceiling",
        "cos cosine",
        "sin sine",
        "sqrt square_root",
        "rsqrt reciprocal_square_root",
        "sub subtract",
        "mul multiply",
        "div divide",
        "remainder FLOORMOD FloorMod",
        "fmod CMOD",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        g_auto(GStrv) spellings = g_strsplit(GROUPS[i], " ", -1);
        for (char **spelling = spellings; *spelling != NULL; spelling++)
            cr_assert_str_eq(meaning(NULL, *spelling)->name, spellings[0]);
    }
}

Test(catalog, look_alikes_never_merge) {
    static const char *const GROUPS[] = {
        "clamp hardtanh relu1 relu6 Relu0To1 relu BOUNDED_RELU",
        "gelu gelu_tanh quick_gelu",
        "SQR SQRT rsqrt",
        "exp exp2 expm1",
        "log log2 log10 log1p",
        "tan tanh atan atanh atan2",
        "sin sinh asin asinh sign",
        "max maximum argmax fmax",
        "min minimum argmin fmin",
        "sum add add_n cumsum",
        "mod fmod remainder",
        "div floor_div trunc_div",
        "round round_away",
        "threshold thresholded_relu binarize",
        "shrink slice softshrink",
        "layer_norm rms_norm l2_norm lp_norm",
        "elu celu selu relu prelu leaky_relu",
        "matmul MUL_MAT mul",
        "sigmoid hardsigmoid logsigmoid hardsigmoid_slope",
        "silu SILU_BACK hardswish",
        "softmax log_softmax SOFT_MAX_BACK",
        "and bitwise_and",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        g_auto(GStrv) spellings = g_strsplit(GROUPS[i], " ", -1);
        for (char **a = spellings; *a != NULL; a++)
            for (char **b = a + 1; *b != NULL; b++)
                cr_assert(meaning(NULL, *a) != meaning(NULL, *b), "%s and %s merge", *a, *b);
    }
}

Test(catalog, a_dialect_decides_a_false_friend) {
    static const char *const CASES[][3] = {
        {"onnx", "Gelu", "gelu"},
        {"tinygrad", "gelu", "gelu_tanh"},
        {"ggml", "GELU", "gelu_tanh"},
        {"jax", "gelu", "gelu_tanh"},
        {"onnx", "HardSigmoid", "hardsigmoid_slope"},
        {"tinygrad", "hardsigmoid", "hardsigmoid"},
        {"ggml", "HARDSIGMOID", "hardsigmoid"},
        {"onnx", "HardSwish", "hardswish"},
        {"ncnn", "HardSwish", "hardswish_slope"},
        {"onnx", "Max", "maximum"},
        {"tinygrad", "max", "max"},
        {"tinygrad-uops", "MAX", "maximum"},
        {"onnx", "Sum", "add_n"},
        {"onnx", "Mean", "mean_n"},
        {"tinygrad", "sum", "sum"},
        {"onnx", "Round", "round"},
        {"ggml", "ROUND", "round_away"},
        {"tinygrad", "mod", "remainder"},
        {"jax", "rem", "fmod"},
        {"xnnpack", "modulus", "fmod"},
        {"onnx", "Shrink", "shrink"},
        {"tinygrad", "shrink", "slice"},
        {"ncnn", "Threshold", "binarize"},
        {"ggml", "NORM", "layer_norm"},
        {"tinygrad", "normalize", "lp_norm"},
        {"aten", "t_copy", "matrix_transpose"},
        {"aten", "transpose", "swap_axes"},
        {"aten", "permute_copy", "transpose"},
        {"webnn", "linear", "affine"},
        {"webnn", "max", "maximum"},
        {"webnn", "hardSigmoid", "hardsigmoid_slope"},
        {"stablehlo", "remainder", "fmod"},
        {"tosa", "INTDIV", "trunc_div"},
        {"coreml", "inverse", "reciprocal"},
        {"com.microsoft", "Attention", "projected_attention"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        cr_assert_str_eq(meaning(CASES[i][0], CASES[i][1])->name, CASES[i][2]);
}

Test(catalog, every_entry_is_whole) {
    for (guint i = 0; i < catalog->ops->len; i++) {
        const Op *op = catalog->ops->pdata[i];
        g_autofree char *snake = name_snake_case(op->name);
        cr_assert_str_eq(snake, op->name);
        cr_assert(op->case_of == NULL || catalog_op(catalog, op->case_of) != NULL, "%s is a case of no op",
                  op->name);
        int depth = 0;
        for (const Op *wider = op; wider->case_of != NULL; wider = catalog_op(catalog, wider->case_of))
            cr_assert_lt(++depth, 8, "%s is a case of itself", op->name);
        cr_assert(op->needs_dialect ? catalog_look_up(catalog, NULL, op->name) == NULL
                                    : meaning(NULL, op->name) == op,
                  "%s is also another op's synonym", op->name);
        cr_assert(op->variant_of == NULL || catalog_op(catalog, op->variant_of) != NULL, "%s varies no op",
                  op->name);
        for (char **part = op->composed_of; *part != NULL; part++)
            cr_assert(catalog_op(catalog, *part) != NULL && catalog_op(catalog, *part) != op, "%s from %s",
                      op->name, *part);
    }
}

Test(catalog, knows_every_word_of_every_vocabulary) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        for (char **word = dialect->vocabulary; *word != NULL; word++)
            cr_assert_not_null(catalog_look_up(catalog, dialect, *word), "%s's %s", dialect->name, *word);
    }
    for (const char *const *name =
             (const char *[]){"onnx", "tflite", "nnapi", "ggml", "tinygrad", "aten", NULL};
         *name; name++)
        cr_assert(g_strv_length(catalog_dialect(catalog, *name)->vocabulary) > 100, "%s", *name);
}

// Or a backend that has one of them would seem to have the other. tinygrad's list has aliases in it.
Test(catalog, no_two_words_of_a_vocabulary_share_an_op) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (char **word = dialect->vocabulary; *word != NULL && !g_str_equal(dialect->name, "tinygrad");
             word++)
            cr_assert(g_hash_table_add(seen, (Op *)meaning(dialect->name, *word)), "%s's %s", dialect->name,
                      *word);
    }
}

Test(catalog, reads_names_as_users_list_them) {
    static const char *const CASES[][2] = {
        {"OP_RELU", "relu"},
        {"kRelu", "relu"},
        {"aten::relu", "relu"},
        {"aten::select.int", "select_index"},
        {"torch.ops.aten.add.Tensor", "add"},
        {"onnx::Max", "maximum"},
        {"stablehlo.remainder", "fmod"},
        {"GGML_OP_NORM", "layer_norm"},
        {"kTfLiteBuiltinConv2d", "conv2d"},
        {"BuiltinOperator_ADD_N", "add_n"},
        {"OpKind::kTanh", "tanh"},
        {"com.microsoft::Attention", "projected_attention"},
        {"FUSED_RELU", NULL},
        {"MY_OP_FROB", NULL},
        {"Operator", NULL},
        {"::", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const GPtrArray *ops = catalog_look_up_listed(catalog, NULL, CASES[i][0]);
        cr_assert(g_strcmp0(ops ? ((Op *)ops->pdata[0])->name : NULL, CASES[i][1]) == 0, "%s", CASES[i][0]);
    }
}

Test(catalog, classes_follow_what_an_op_computes) {
    static const char *const CASES[][2] = {
        {"Abs", "unary"},           {"Elu", "unary"},     {"StopGradient", "unary"},   {"Atan2", "binary"},
        {"ReluBackprop", "binary"}, {"PRelu", "binary"},  {"GreaterEq", "comparison"}, {"Xor", "logical"},
        {"Not", "logical"},         {"Max", "reduction"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        cr_assert_str_eq(meaning("ngraph", CASES[i][0])->class, CASES[i][1]);
}
