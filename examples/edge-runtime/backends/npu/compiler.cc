// The NPU backend says which nodes it takes, and then compiles them.
#include "npu.h"
#include "ops.h"

bool supports_op(const Node &node) {
    switch (node.op) {
    case OP_RELU:
    case OP_RELU6:
    case OP_SIGMOID:
    case OP_HARD_SWISH:
    case OP_RESHAPE:
        return true;
    case OP_ADD:
    case OP_MUL:
    case OP_MATMUL:
        return node.type == TYPE_FLOAT16 || node.type == TYPE_QUANT8;
    case OP_CONV_2D:
    case OP_MAX_POOL_2D:
        return node.stride <= 2;
    case OP_DIV: // too slow on this part
        return false;
    default:
        return false;
    }
}

void compile_node(Program &program, const Node &node) {
    switch (node.op) {
    case OP_ADD:
        return emit_add(program, node);
    case OP_MUL:
        return emit_mul(program, node);
    case OP_RELU:
        return emit_relu(program, node);
    case OP_RELU6:
        return emit_relu6(program, node);
    case OP_SIGMOID:
        return emit_sigmoid(program, node);
    case OP_HARD_SWISH:
        return emit_hard_swish(program, node);
    case OP_CONV_2D:
        return emit_conv_2d(program, node);
    case OP_MATMUL:
        return emit_matmul(program, node);
    case OP_MAX_POOL_2D:
        return emit_max_pool_2d(program, node);
    case OP_RESHAPE:
        return emit_reshape(program, node);
    default:
        throw std::runtime_error("unsupported op");
    }
}
