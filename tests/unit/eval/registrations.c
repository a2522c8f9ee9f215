#include "sample.h"

#include <criterion/criterion.h>

#define BASE "struct Base { virtual Status Compute(Ctx *c) { return Unimplemented(\"no kernel\"); } };"
#define WORKS "struct K : Base { Status Compute(Ctx *c) override { return launch(c); } };"

Test(eval, a_row_leads_to_its_function_or_class) {
    static const Example EXAMPLES[] = {
        {"int k(Node *n) { return launch(n); } Row rows[] = {{OP_TANH, k}, {OP_ADD, k}};", "works"},
        {"int k(Node *n) { return -1; } Row rows[] = {{OP_TANH, k}, {OP_ADD, k}};", "refuses"},
        {"Row rows[] = {{OP_TANH, lost}, {OP_ADD, lost}};", "works | assumed lost"},
        {"Row rows[] = {{OP_TANH, NULL}, {OP_ADD, k}};", "refuses"},
        {BASE WORKS "REGISTER(Tanh, K);", "works"},
        {BASE "struct K : Base {}; REGISTER(Tanh, K);", "refuses"},
        {BASE "struct K : Base { Status Compute(Ctx *c) override; }; REGISTER(Tanh, K);",
         "works | assumed K::Compute"},
        {BASE WORKS "void fill() { return; add(OP_TANH, new K); }", "refuses"},
        {"int prepare(Node *n) { return n->rank > 4 ? -1 : 0; } int eval(Node *n) { return launch(n); } REGISTER(Tanh, prepare, eval);",
         "rank <= 4"},
    };
    expect_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

// ONNX's Tanh has versions from opsets 1, 6 and 13.
Test(eval, a_registration_states_types_and_opsets) {
#define DOMAIN "the domain is the default"
    static const Example EXAMPLES[] = {
        {BASE WORKS "REGISTER(Tanh, float, K);", "input 0 is f32"},
        {BASE WORKS "const Names names = {\"T\"}; const Types old = {Type::Float32}; const Types now = old; "
                    "REGISTER(Tanh, names, now, K);",
         "input 0 is f32"},
        {BASE WORKS
         "REGISTER(Tanh, B().TypeConstraint(\"T\", Of<float>()).TypeConstraint(\"T1\", Of<bool>()), K);",
         "input 0 is f32"},
        {BASE WORKS "REGISTER(Tanh, kOnnxDomain, 6, K);", DOMAIN ", opset is 6 to 12"},
        {BASE WORKS "REGISTER(Tanh, kOnnxDomain, 1, 6, K);", DOMAIN ", opset is 1 to 12"},
        {BASE WORKS
         "using Ts = List<float, MLFloat16>; REGISTER(Tanh, kOnnxDomain, 13, B().TypeConstraint(\"T\", Of<Ts>()), K);",
         DOMAIN ", opset >= 13, input 0 is f16 or f32"},
        {BASE WORKS "REGISTER(Tanh, kOnnxDomain, 13, B().TypeConstraint(\"T\", Of<float, Unseen>()), K);",
         DOMAIN ", opset >= 13"},
    };
    expect_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}
