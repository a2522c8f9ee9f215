bool first(const Node *node) {
    switch (node->op) {
    case OP_RELU:
    case OP_EXP:
    case OP_TANH: return true;
    case OP_ADD: return node->type == TYPE_F16;
    default: return false;
    }
}

int second(const Node *node) {
    switch (node->op) {
    case OP_ADD:
    case OP_RELU: return 1;
    case OP_EXP:
    case OP_TANH: return 8;
    case OP_SOFTMAX: return 20;
    case OP_GELU: return 12;
    case OP_MATMUL: return 100;
    default: return 0;
    }
}

void print_plan(Stream *stream, const Node *node) {
    switch (node->op) {
    case OP_ADD: emit_add(stream, node); break;
    case OP_RELU: emit_relu(stream, node); break;
    case OP_EXP: emit_exp(stream, node); break;
    case OP_TANH: emit_tanh(stream, node); break;
    default: abort();
    }
}
