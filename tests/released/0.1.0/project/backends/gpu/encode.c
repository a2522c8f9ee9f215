#include "../graph.h"

bool gpu_encode(struct queue *queue, struct node *node) {
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
        return launch_binary(queue, node);
    case OP_EXP:
    case OP_GELU:
    case OP_RELU:
    case OP_SIGMOID:
    case OP_TANH:
        return launch_unary(queue, node);
    case OP_MATMUL:
        if (node->type != TYPE_F32 && node->type != TYPE_F16)
            return false;
        return launch_matmul(queue, node);
    case OP_SOFTMAX:
        if (node->rank > 4)
            return false;
        return launch_softmax(queue, node);
    case OP_CONV_2D:
        return launch_conv_2d(queue, node);
    case OP_CONCAT:
        return launch_concat(queue, node);
    default:
        return false;
    }
}
