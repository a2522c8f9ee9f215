#include "kernels.h"

bool cpu_supports(const struct node *node) {
    switch (node->op) {
    case OP_ABS:
    case OP_ADD:
    case OP_MUL:
    case OP_RELU:
    case OP_SQRT:
    case OP_TANH:
        return true;
    default:
        return false;
    }
}

bool cpu_run(const struct node *node) {
    switch (node->op) {
    case OP_ABS:
        cpu_abs(node->count, node->inputs[0], node->output);
        return true;
    case OP_ADD:
        cpu_add(node->count, node->inputs[0], node->inputs[1], node->output);
        return true;
    case OP_MUL:
        cpu_mul(node->count, node->inputs[0], node->inputs[1], node->output);
        return true;
    case OP_RELU:
        cpu_relu(node->count, node->inputs[0], node->output);
        return true;
    case OP_SQRT:
        cpu_sqrt(node->count, node->inputs[0], node->output);
        return true;
    case OP_TANH:
        cpu_tanh(node->count, node->inputs[0], node->output);
        return true;
    default:
        return false;
    }
}
