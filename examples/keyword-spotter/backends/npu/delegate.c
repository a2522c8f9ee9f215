// The NPU says which nodes it takes, and the runtime gives the rest to the CPU.
#include "../graph.h"
#include <npu_driver.h>
#include <stdlib.h>

bool npu_supports(const struct node *node) {
    switch (node->op) {
    case OP_ADD:
    case OP_CONV:
    case OP_MUL:
    case OP_RELU:
    case OP_RESHAPE:
    case OP_SIGMOID:
    case OP_GLOBAL_AVERAGE_POOL:
        return true;
    case OP_MATMUL:
        return node->inputs[0]->type == TYPE_F16;
    default:
        return false;
    }
}

static void emit(struct node *node, int unit) {
    npu_queue_push(npu_queue(), unit, node);
}

static void emit_sigmoid(struct node *node) {
    // The table unit has 16-bit entries.
    if (node->inputs[0]->type != TYPE_F16)
        abort();
    emit(node, UNIT_TABLE);
}

void npu_compile(struct node *node) {
    switch (node->op) {
    case OP_ADD:
    case OP_MUL:
    case OP_RELU:
        emit(node, UNIT_VECTOR);
        break;
    case OP_CONV:
    case OP_MATMUL:
        emit(node, UNIT_MATRIX);
        break;
    case OP_GLOBAL_AVERAGE_POOL:
        emit(node, UNIT_POOL);
        break;
    case OP_RESHAPE:
        emit(node, UNIT_COPY);
        break;
    case OP_SIGMOID:
        emit_sigmoid(node);
        break;
    default:
        abort();
    }
}
