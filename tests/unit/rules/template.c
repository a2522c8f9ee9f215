#include "rules/template.h"

#include "support/run.h"

Test(template, captures_the_op_and_the_type) {
    static const char *const EXAMPLES[][3] = {
        {"OP_{op}", "OP_MAX_POOL_2D", "MAX_POOL_2D"},
        {"OP_{op}", "ns::OP_ABS", "ABS"},
        {"Arm{op}Layer::*", "ArmReluLayer::Forward", "Relu"},
        {"mk_{op}_{dtype}", "mk_leaky_relu_fp16", "leaky_relu f16"},
        {"{dtype}::{op}", "quant8_asym::add", "add q8"},
        {"{dtype}::{op}", "detail::add", ""},
        {"NPU{op}Task", "NPULSTMTask", "LSTM"},
        {"{op}", "__npu__geglu", "npu__geglu"},
        {"OP_{op}", "LOOP_ABS", ""},
        {"import{op}", "important", ""},
        {"{op}::eval", "Abs::eval_gpu", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        Capture capture;
        g_autoptr(GString) got = g_string_new(NULL);
        if (template_match(EXAMPLES[i][0], EXAMPLES[i][1], &capture))
            g_string_printf(got, "%.*s%s%s", (int)capture.op_length, capture.op, capture.dtype ? " " : "",
                            capture.dtype ? capture.dtype : "");
        cr_assert_str_eq(got->str, EXAMPLES[i][2], "%s on %s gave %s", EXAMPLES[i][0], EXAMPLES[i][1],
                         got->str);
    }
}

Test(template, must_hold_one_op_and_few_wildcards) {
    static const char *const FAULTY[] = {"OP_", "{op}{op}", "{name}_{op}", "*a*b*c*{op}"};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTY); i++)
        cr_assert_not(template_check(FAULTY[i], NULL), "%s", FAULTY[i]);
    cr_assert(template_check("*_{op}_{dtype}", NULL));
}
