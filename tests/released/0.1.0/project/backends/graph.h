// A toy runtime with four backends, which the CI pages scan. It is read, never built.
#pragma once

enum op {
    OP_ADD,
    OP_AVG_POOL_2D,
    OP_CONCAT,
    OP_CONV_2D,
    OP_DIV,
    OP_EXP,
    OP_GELU,
    OP_HARD_SWISH,
    OP_MATMUL,
    OP_MUL,
    OP_RELU,
    OP_SIGMOID,
    OP_SOFTMAX,
    OP_SUB,
    OP_TANH,
};

enum type { TYPE_F32, TYPE_F16, TYPE_I32 };

struct node {
    enum op op;
    enum type type;
    int rank, stride;
    struct tensor *inputs[2], *output;
};
