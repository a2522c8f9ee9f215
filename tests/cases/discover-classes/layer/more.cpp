int Sigmoid::forward_inplace(Mat &blob) const { squash(blob, 1.f); return 0; }
int Softmax::forward(const Mat &in, Mat &out) const { normalise(in, out); return 0; }
int Concat::forward(const Mat &in, Mat &out) const { join(in, out); return 0; }
int Log::forward(const Mat &in, Mat &out) const { return -1; }
int Dropout::forward_inplace(Mat &blob) const { return 0; }
int Mish::load_param(const Params &params) { return read(params, 0); }
