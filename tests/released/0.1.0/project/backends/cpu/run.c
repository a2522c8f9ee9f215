#include "../graph.h"

int cpu_run(struct node *node) {
    switch (node->op) {
    case OP_ADD: return cpu_add(node);
    case OP_AVG_POOL_2D: return cpu_avg_pool_2d(node);
    case OP_CONCAT: return cpu_concat(node);
    case OP_CONV_2D: return cpu_conv_2d(node);
    case OP_DIV: return cpu_div(node);
    case OP_EXP: return cpu_exp(node);
    case OP_GELU: return cpu_gelu(node);
    case OP_HARD_SWISH: return cpu_hard_swish(node);
    case OP_MATMUL: return cpu_matmul(node);
    case OP_MUL: return cpu_mul(node);
    case OP_RELU: return cpu_relu(node);
    case OP_SIGMOID: return cpu_sigmoid(node);
    case OP_SOFTMAX: return cpu_softmax(node);
    case OP_SUB: return cpu_sub(node);
    case OP_TANH: return cpu_tanh(node);
    }
    return -1;
}
