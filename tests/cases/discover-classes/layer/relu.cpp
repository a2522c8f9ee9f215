int ReLU::load_param(const Params &params) { slope = params.get(0, 0.f); return 0; }
int ReLU::forward_inplace(Mat &blob) const { clamp_below(blob, slope); return 0; }
