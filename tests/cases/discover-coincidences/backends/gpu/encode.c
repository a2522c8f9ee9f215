#include "../../graph.h"

void start_device(void) {
    struct power_options options = {.concat_sleep_disable = 1};
    if (getenv("GPU_DISABLE_MULTI_DIV"))
        options.fusion = 0;
    apply(&options);
}

bool supports_op(const struct node *node) {
    switch (node->op) {
    case OP_UNARY:
        switch (node->unary) {
        case UNARY_OP_RELU:
        case UNARY_OP_TANH:
            return true;
        default:
            return false;
        }
    case OP_ADD:
    case OP_MUL:
    case OP_SOFTMAX:
    case OP_CONCAT:
        return true;
    default:
        return false;
    }
}

void encode_node(struct node *node) {
    switch (node->op) {
    case OP_UNARY:
        launch_by_name(node, unary_name(node->unary));
        break;
    case OP_ADD:
        launch_add(node);
        break;
    case OP_MUL:
        launch_mul(node);
        break;
    case OP_SOFTMAX:
        launch_softmax(node);
        break;
    case OP_CONCAT:
        launch_concat(node);
        break;
    }
}
