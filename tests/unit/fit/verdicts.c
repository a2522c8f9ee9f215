// Cells are built by hand here, so that each kind of condition meets each kind of node.
#include "fit/assumption.h"
#include "fit/fit.h"
#include "logic/logic.h"
#include "support/run.h"

static Catalog *catalog;
static Report *report;
static Logic *logic;
static Scratch *folder;
static GArray *assumptions;

static void start(void) {
    catalog = catalog_load(NULL);
    report = report_new();
    logic = report_add_backend(report, "npu")->logic;
    folder = scratch_new();
}

static void finish(void) {
    scratch_free(folder);
    report_free(report);
    catalog_free(catalog);
}

TestSuite(verdicts, .init = start, .fini = finish);

static Cell *cell_taking(const char *op, Cond when) {
    Cell *cell = report_add_row(report, op, "other")->cells->pdata[0];
    report_sort_rows(report);
    cell->status = STATUS_PARTIAL;
    cell->has_when = TRUE;
    cell->when = cell->accepts = when;
    g_array_append_val(cell->evidence, ((Evidence){"npu.c", 1, op, .spelling = op}));
    return cell;
}

static Cond dtype_in(int input, const char *names) {
    g_auto(GStrv) dtypes = g_strsplit(names, " ", -1);
    Cond any = COND_FALSE;
    for (char **dtype = dtypes; *dtype != NULL; dtype++)
        any = logic_or(logic, any,
                       logic_is(logic, (Subject){ABOUT_DTYPE, .operand.index = (gint8)input}, *dtype));
    return any;
}

static Cond both(Cond a, Cond b) {
    return logic_and(logic, a, b);
}

static Cond opsets(int first, int last) {
    return logic_between(logic, (Subject){.about = ABOUT_OPSET}, first, last);
}

// `node` is a workload's, with ' for ". The result is "verdict/cause/lack@line: reason".
static char *ruling_on(const char *dialect, const char *node) {
    g_autofree char *text = g_strdup_printf("{'dialect': '%s', 'nodes': [{%s}]}", dialect, node);
    g_autofree char *path = g_build_filename(folder, "w.json", NULL);
    cr_assert(g_file_set_contents(path, g_strdelimit(text, "'", '"'), -1, NULL));
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    g_autoptr(GError) error = NULL;
    g_ptr_array_add(models, model_read(path, &error));
    cr_assert_not_null(models->pdata[0], "%s", error ? error->message : "");
    g_autoptr(Fit) fit = fit_new(catalog, report, models, (FitOptions){.assumptions = assumptions}, NULL);
    const Ruling *ruling = g_array_index(fit->models, FittedModel, 0).placements[0].rulings[0];
    return g_strdup_printf("%s/%s/%s@%d: %s",
                           ruling->crashes ? "crashes" : FIT_VERDICT_NAMES[ruling->verdict],
                           ruling->cause ? CAUSE_NAMES[ruling->cause] : "", ruling->lack ? ruling->lack : "",
                           ruling->evidence[0].line, ruling->reason);
}

static void expect(const char *dialect, const char *node, const char *start) {
    g_autofree char *ruling = ruling_on(dialect, node);
    cr_expect(g_str_has_prefix(ruling, start), "%s\n gives %s", node, ruling);
}

Test(verdicts, a_dtype_is_told_from_an_opset_and_a_domain) {
    Cond versions = logic_or(logic, both(opsets(6, 12), dtype_in(0, "f32")),
                             both(opsets(13, 13), dtype_in(0, "f32 f16")));
    cell_taking("relu", versions);
    cell_taking("gelu", logic_is(logic, (Subject){.about = ABOUT_DOMAIN}, "com.microsoft"));
    expect("onnx", "'op': 'Relu', 'opset': 13, 'inputs': [{'dtype': 'f16'}]", "runs");
    expect("onnx", "'op': 'Relu', 'opset': 13, 'inputs': [{'dtype': 'f64'}]",
           "fails/dtype/f64@1: input 0 is f64; takes f16 or f32");
    expect("onnx", "'op': 'Relu', 'opset': 12, 'inputs': [{'dtype': 'f16'}]",
           "fails/dtype/f16@1: input 0 is f16; takes f32");
    expect("onnx", "'op': 'Relu', 'opset': 14, 'inputs': [{'dtype': 'f32'}]",
           "fails/opset/14@1: the opset is 14; needs:");
    expect("onnx", "'op': 'Relu', 'inputs': [{'dtype': 'f32'}]", "depends/opset/@1: depends on the opset");
    expect("tflite", "'op': 'RELU', 'inputs': [{'dtype': 'f16'}]", "runs");
    expect("onnx", "'op': 'Gelu', 'domain': 'com.microsoft'", "runs");
    expect("onnx", "'op': 'Gelu', 'opset': 20", "fails/op/");
}

Test(verdicts, an_operand_that_is_not_listed_obeys_the_op) {
    cell_taking("add", both(dtype_in(0, "f32 f16"), dtype_in(1, "f32")));
    cell_taking("pow", logic_holds(logic, (Subject){ABOUT_SAME_DTYPE, .other.index = 1}));
    cell_taking("gather", dtype_in(1, "i32 i64"));
    cell_taking("clamp", logic_not(logic, logic_holds(logic, (Subject){ABOUT_PRESENCE, .operand.index = 2})));
    expect("onnx", "'op': 'Add', 'opset': 14, 'inputs': [{'dtype': 'f32'}]", "runs");
    expect("onnx", "'op': 'Add', 'opset': 14, 'inputs': [{'dtype': 'f16'}]",
           "fails/dtype/f16 as input 1@1: input 1 is f16; takes f32");
    expect("ggml", "'op': 'ADD', 'inputs': [{'dtype': 'f32'}]",
           "depends/dtype/@1: depends on the dtype of input 1");
    expect("onnx", "'op': 'Pow', 'opset': 11", "runs");
    expect("onnx", "'op': 'Pow', 'opset': 15, 'inputs': [{'dtype': 'f32'}]", "depends");
    expect("onnx", "'op': 'Pow', 'opset': 15, 'inputs': [{'dtype': 'f32'}, {'dtype': 'i32'}]",
           "fails/dtype/");
    expect("onnx", "'op': 'Gather', 'opset': 13", "runs");
    cell_taking("conv", logic_between(logic, (Subject){.about = ABOUT_RANK}, 2, G_MAXINT64));
    expect("onnx", "'op': 'Conv', 'opset': 11", "runs");
    expect("onnx", "'op': 'Clip', 'opset': 13, 'inputs': [{}]", "depends");
    expect("onnx", "'op': 'Clip', 'opset': 13, 'inputs': [{}, {}, null]", "runs");
    expect("onnx", "'op': 'Clip', 'opset': 6", "runs");
    expect("onnx", "'op': 'Clip', 'opset': 13, 'inputs': [{}, {}, {}]", "fails");
}

Test(verdicts, shapes_and_attributes) {
    cell_taking("softmax",
                both(logic_between(logic, (Subject){.about = ABOUT_RANK}, 0, 3),
                     logic_between(logic, (Subject){ABOUT_DIMENSION, .axis = -1, .modulus = 4}, 0, 0)));
    cell_taking("conv2d",
                both(logic_between(logic, (Subject){ABOUT_ATTRIBUTE, .text = "strides[1]"}, 1, 2),
                     logic_is(logic, (Subject){ABOUT_ATTRIBUTE, .text = "padding"}, "kPaddingSame")));
    expect("tflite", "'op': 'SOFTMAX', 'inputs': [{'shape': [null, 8]}]", "runs");
    expect("tflite", "'op': 'SOFTMAX', 'inputs': [{'shape': [8, null]}]", "depends/shape/");
    expect("tflite", "'op': 'SOFTMAX', 'inputs': [{'shape': [8, 7]}]", "fails/shape/of input 0@1: ");
    expect("tflite", "'op': 'SOFTMAX', 'inputs': [{'shape': [1, 1, 1, null]}]",
           "fails/shape/rank 4@1: input 0 has rank 4; needs: rank <= 3");
    expect("tflite", "'op': 'CONV_2D', 'attributes': {'strides': [9, 2], 'padding': 'SAME'}", "runs");
    expect("tflite", "'op': 'CONV_2D', 'attributes': {'strides': [1, 3]}", "fails/attribute/strides[1]@1: ");
    expect("tflite", "'op': 'CONV_2D', 'attributes': {'padding': 'VALID'}", "fails/attribute/padding@1: ");
    expect("tflite", "'op': 'CONV_2D', 'attributes': {'strides': [1, 1.5], 'padding': 'SAME'}",
           "depends/attribute/");
}

Test(verdicts, another_dialect_s_layout_and_operands_are_not_trusted) {
    ((Backend *)report->backends->pdata[0])->dialect = "nnapi";
    cell_taking("softmax", logic_between(logic, (Subject){ABOUT_DIMENSION, .axis = 1}, 0, 4));
    cell_taking("conv_transpose2d", dtype_in(0, "f32"));
    cell_taking("gather", both(dtype_in(1, "i32"), dtype_in(2, "i32")));
    expect("onnx", "'op': 'Gather', 'inputs': [{}, {'dtype': 'i64'}]", "runs");
    cell_taking("add", logic_is(logic, (Subject){ABOUT_ATTRIBUTE, .text = "activation"}, "kActRelu"));
    expect("tflite", "'op': 'ADD', 'attributes': {'activation': 'RELU'}", "runs");
    expect("tflite", "'op': 'ADD', 'attributes': {'activation': 'RECTIFIER'}", "depends");
    expect("nnapi", "'op': 'SOFTMAX', 'inputs': [{'shape': [1, 8]}]", "fails");
    expect("onnx", "'op': 'Softmax', 'inputs': [{'shape': [1, 8]}]", "depends");
    expect("tflite", "'op': 'TRANSPOSE_CONV', 'inputs': [{'dtype': 'i32'}, {}, {'dtype': 'f32'}]", "runs");
}

Test(verdicts, a_quantised_tensor_goes_by_the_backend_s_name_for_it) {
    static const char PER_CHANNEL[] =
        "'op': 'RELU', 'inputs': [{'dtype': 'qs8', 'quantization': {'channels': 8}}]";
    cell_taking("relu", dtype_in(0, "i8 q8"));
    expect("tflite", PER_CHANNEL, "runs");
    expect("tflite", "'op': 'RELU', 'inputs': [{'dtype': 'u8'}]", "fails");
    cell_taking("tanh", dtype_in(0, "qs8"));
    expect("tflite", PER_CHANNEL, "fails/dtype/qs8@1: input 0 is qs8; takes i8 or q8");
    cell_taking("exp", dtype_in(0, "quant8_symm_per_channel"));
    expect("tflite", "'op': 'EXP', 'inputs': [{'dtype': 'qs8', 'quantization': {'channels': 8}}]", "runs");
    expect("tflite", "'op': 'EXP', 'inputs': [{'dtype': 'qs8', 'quantization': {'channels': 1}}]", "fails");
}

Test(verdicts, a_crash_is_told_from_a_fallback_with_the_line_of_each) {
    Cell *cell = cell_taking("relu", dtype_in(0, "f32"));
    cell->accepts = dtype_in(0, "f32 f16");
    g_array_append_val(cell->limits, ((Limit){logic_not(logic, cell->accepts), FALSE, "npu.c", .line = 20}));
    g_array_append_val(cell->limits, ((Limit){logic_not(logic, cell->when), TRUE, "npu.c", .line = 30}));
    Cell *absent = cell_taking("exp", COND_FALSE);
    absent->status = STATUS_MISSING;
    absent->accepts = COND_TRUE;
    expect("ggml", "'op': 'RELU', 'inputs': [{'dtype': 'f16'}]", "crashes/dtype/f16@30: crashes");
    expect("ggml", "'op': 'RELU', 'inputs': [{'dtype': 'i32'}]",
           "fails/dtype/i32@20: input 0 is i32; takes f32");
    expect("ggml", "'op': 'EXP'", "crashes/op/");
}

Test(verdicts, an_op_that_no_code_names_meets_the_default) {
    Backend *backend = report->backends->pdata[0];
    backend->dialect = "ggml";
    cell_taking("relu", COND_TRUE);
    g_array_append_val(backend->otherwise->limits, ((Limit){COND_TRUE, FALSE, "npu.c", .line = 40}));
    expect("ggml", "'op': 'EXP'", "fails/op/@40: the backend lacks EXP");
    backend->otherwise->accepts = COND_TRUE;
    expect("ggml", "'op': 'EXP'", "crashes/op/@40");
    expect("onnx", "'op': 'Det'", "fails/op/@40");
    backend->otherwise->status = STATUS_SUPPORTED;
    expect("ggml", "'op': 'EXP'", "unknown");
}

Test(verdicts, what_was_not_read_is_said) {
    cell_taking("relu", logic_holds(logic, (Subject){ABOUT_FLAG, .text = "HAS_DSP"}));
    cell_taking("exp", COND_FALSE)->status = STATUS_UNKNOWN;
    g_ptr_array_add(cell_taking("tanh", COND_TRUE)->assumed, "hw_tanh");
    expect("onnx", "'op': 'Relu'", "depends/build/");
    expect("onnx", "'op': 'Exp'", "unknown");
    expect("onnx", "'op': 'Tanh'",
           "runs//@1: the backend takes it, and passes it to hw_tanh, which could not be read");
}

Test(verdicts, an_assumption_settles_what_no_model_can) {
    cell_taking("relu", logic_holds(logic, (Subject){ABOUT_OPAQUE, .text = "is_dense(input 0)"}));
    cell_taking("exp", logic_between(logic, (Subject){ABOUT_OPAQUE, .text = "device.level"}, 3, G_MAXINT64));
    cell_taking("tanh", logic_holds(logic, (Subject){ABOUT_OPAQUE, .text = "a == b"}));
    cell_taking("log", logic_holds(logic, (Subject){ABOUT_OPAQUE, .text = "has_log"}));
    g_autoptr(GArray) read = assumptions =
        assumptions_read((char *[]){"is_dense*", "device.level=2", "a == b", "other=false", NULL});
    expect("ggml", "'op': 'RELU'", "runs");
    expect("ggml", "'op': 'EXP'", "fails/other/");
    expect("ggml", "'op': 'TANH'", "runs");
    expect("ggml", "'op': 'LOG'", "depends/other/@1: depends on whether this holds: has_log");
    cr_assert(g_array_index(read, Assumption, 0).is_used && !g_array_index(read, Assumption, 3).is_used);
}

static Cond quoted(const char *text) {
    return logic_holds(logic, (Subject){ABOUT_OPAQUE, .text = text});
}

static Cond quoted_between(const char *text, int least, int most) {
    return logic_between(logic, (Subject){ABOUT_OPAQUE, .text = text}, least, most);
}

Test(verdicts, a_model_answers_some_tests_that_the_scan_only_quotes) {
    ((Backend *)report->backends->pdata[0])->dialect = "tflite";
    cell_taking("add", both(quoted("IsConstantTensor(input 1)"), quoted_between("version", 1, 2)));
    cell_taking("sub",
                logic_is(logic, (Subject){ABOUT_OPAQUE, .text = "input 0.allocation_type"}, "kTfLiteMmapRo"));
    cell_taking("concat", quoted_between("inputs.size()", 1, 2));
    cell_taking("conv2d", quoted_between("NodeAttrHelper(node).Get(\"strides\", {1, 1})[0]", 1, 1));
    expect("tflite", "'op': 'ADD', 'version': 2, 'inputs': [{}, {'constant': true}]", "runs");
    expect("tflite", "'op': 'ADD', 'version': 3", "fails/opset/version 3");
    expect("tflite", "'op': 'ADD', 'inputs': [{}, {'constant': false}]",
           "fails/other/input 1 is not a constant");
    cell_taking("relu", quoted_between("SinceVersion()", 1, 13));
    expect("onnx", "'op': 'Relu', 'opset': 13", "runs");
    expect("onnx", "'op': 'Relu', 'opset': 14", "fails");
    expect("tflite", "'op': 'ADD', 'version': 2", "depends");
    expect("tflite", "'op': 'SUB', 'inputs': [{'constant': true}]", "runs");
    expect("tflite", "'op': 'SUB', 'inputs': [{'constant': false}]", "fails");
    expect("tflite", "'op': 'CONCATENATION', 'inputs': [{}, {}]", "depends");
    expect("tflite", "'op': 'CONCATENATION', 'inputs': [{}, {}, {}]", "fails");
    expect("tflite", "'op': 'CONV_2D', 'attributes': {'strides': [2, 1]}", "fails");
}

Test(verdicts, a_dialect_bounds_inputs_and_pads_shapes) {
    cell_taking("relu", dtype_in(1, "f32"));
    cell_taking("softmax", dtype_in(1, "f32"));
    expect("ggml", "'op': 'RELU'", "runs");
    expect("ggml", "'op': 'SOFT_MAX'", "depends");
    cell_taking("exp", logic_between(logic, (Subject){ABOUT_DIMENSION, .axis = -4}, 1, 1));
    expect("ggml", "'op': 'EXP', 'inputs': [{'shape': [7, 8]}]", "runs");
    expect("ggml", "'op': 'EXP', 'inputs': [{}]", "depends");
}
