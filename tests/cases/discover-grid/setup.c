enum { NN_OP_ABS, NN_OP_ADD, NN_OP_CONV2D, NN_OP_ERF, NN_OP_TANH, NN_OP_MAX };
enum { NN_OP_FLAG_SHARED = 1, NN_OP_FLAG_PINNED = 2 };

void fill(void) {
    callbacks[NN_OP_ABS][NN_DTYPE_FLOAT32].exec = abs_float;
    callbacks[NN_OP_ABS][NN_DTYPE_INT8].exec = abs_quantised;
    callbacks[NN_OP_ADD][NN_DTYPE_FLOAT32].exec = add_float;
    callbacks[NN_OP_CONV2D][NN_DTYPE_FLOAT16].exec = conv_half;
    callbacks[NN_OP_ERF][NN_DTYPE_FLOAT32].exec = NULL;
}
