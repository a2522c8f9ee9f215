#define TWO_GPU(name) void name::eval_gpu(Arrays &in, array &out) { launch(in, out, #name); }
#define LATER_GPU(name) void name::eval_gpu(Arrays &in, array &out) { throw std::runtime_error(#name " is missing"); }

TWO_GPU(Add)
TWO_GPU(Subtract)
LATER_GPU(Sort)
void LayerNorm::eval_gpu(Arrays &in, array &out) { launch_norm(in, out); }
