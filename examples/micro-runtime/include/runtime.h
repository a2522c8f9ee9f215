// A runtime of elementwise ops, small enough to build anywhere.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum op {
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_ABS,
    OP_NEG,
    OP_RELU,
    OP_SIGMOID,
    OP_SQRT,
    OP_TANH,
    OP_COUNT,
};

struct node {
    enum op op;
    size_t count;
    const float *inputs[2];
    float *output;
};

bool cpu_supports(const struct node *node);
bool cpu_run(const struct node *node);
