// The CPU runs every op.
#include "../graph.h"
#include <kernels.h>

static int parallel_for(struct node *node, kernel *work) {
    return pool_run(cpu_pool(), work, node);
}

int cpu_run(struct node *node) {
    switch (node->op) {
    case OP_ADD:
        return parallel_for(node, add_rows);
    case OP_CONV:
        return parallel_for(node, convolve_rows);
    case OP_GLOBAL_AVERAGE_POOL:
        return parallel_for(node, average_planes);
    case OP_HARD_SWISH:
        return parallel_for(node, hard_swish_rows);
    case OP_MATMUL:
        return parallel_for(node, multiply_tiles);
    case OP_MUL:
        return parallel_for(node, mul_rows);
    case OP_RELU:
        return parallel_for(node, relu_rows);
    case OP_RESHAPE:
        return parallel_for(node, copy_rows);
    case OP_SIGMOID:
        return parallel_for(node, sigmoid_rows);
    case OP_SOFTMAX:
        return parallel_for(node, softmax_rows);
    default:
        return -1;
    }
}
