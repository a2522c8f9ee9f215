// The modes of one op outnumber the ops.
#define DISPATCH(mode) void start_##mode(float *x) { x[0] = apply_##mode(x[0]); }
DISPATCH(ADD)
DISPATCH(MUL)
DISPATCH(RELU)
DISPATCH(TANH)
