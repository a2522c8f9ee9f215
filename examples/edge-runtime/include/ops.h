// The ops of a toy runtime with three backends.
#pragma once

enum OpCode {
    OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_ABS, OP_NEG, OP_EXP, OP_LOG, OP_SQRT, OP_RELU, OP_RELU6,
    OP_SIGMOID, OP_TANH, OP_HARD_SWISH, OP_GELU, OP_SOFTMAX, OP_CONV_2D, OP_MATMUL, OP_MAX_POOL_2D,
    OP_CONCAT, OP_RESHAPE, OP_COUNT
};

enum DataType { TYPE_FLOAT32, TYPE_FLOAT16, TYPE_INT32, TYPE_QUANT8 };

struct Node {
    OpCode op;
    DataType type;
    int rank, stride;
};
