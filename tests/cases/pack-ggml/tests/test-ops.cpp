struct test_sqrt : public test_case {
    ggml_tensor *build(ggml_context *ctx) override { return ggml_sqrt(ctx, input(ctx)); }
};
struct test_unary : public test_case {
    ggml_tensor *build(ggml_context *ctx) override { return ggml_unary(ctx, input(ctx), op); }
};
