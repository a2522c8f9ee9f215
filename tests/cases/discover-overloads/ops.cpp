void register_all(Library &m) {
    m.impl("aten::add.Tensor", add_tensors);
    m.impl("aten::add.Scalar", add_scalar);
    m.impl("aten::relu", rectify);
    m.impl("aten::softmax.int", normalise);
    m.impl("aten::my_swirl.out", swirl);
    m.impl("aten::_log_softmax", normalise_logs);
    m.impl("vendor::fused_attention", attend);
}
