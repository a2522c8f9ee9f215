namespace npu {
Tensor& add_out(Ctx& c, const Tensor& a, Tensor& out) { launch(a, out); return out; }
Tensor& mul_out(Ctx& c, const Tensor& a, Tensor& out) { throw std::runtime_error("not implemented"); }
Tensor& relu_out(Ctx& c, const Tensor& a, Tensor& out) { launch(a, out); return out; }
Tensor& exp_out(Ctx& c, const Tensor& a, Tensor& out) { launch(a, out); return out; }
}
