#include "../graph.h"

bool npu_lower(struct program *program, struct node *node) {
    switch (node->op) {
    case OP_ADD: return emit_add(program, node);
    case OP_MUL: return emit_mul(program, node);
    case OP_RELU: return emit_relu(program, node);
    case OP_SIGMOID: return emit_sigmoid(program, node);
    case OP_MATMUL: return emit_matmul(program, node);
    case OP_AVG_POOL_2D: return emit_avg_pool_2d(program, node);
    case OP_CONV_2D:
        if (node->type != TYPE_F16 || node->stride > 2)
            return false;
        return emit_conv_2d(program, node);
    case OP_SOFTMAX:
        FATAL("softmax is not implemented");
    case OP_DIV:
        return false; // the ALU has no divider
    default:
        return false;
    }
}
