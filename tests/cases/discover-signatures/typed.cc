// Each key ends in the types of its operands.
void start(Registry *registry) {
    registry->Register("AddOp_f32f32_f32", make_add);
    registry->Register("AddOp_f16f16_f16", make_add);
    registry->Register("ReluOp_f32_f32", make_relu);
    registry->Register("GatherOp_f32i64_f32", make_gather);
    registry->Register("SoftmaxOp_f16_f16", make_softmax);
}
