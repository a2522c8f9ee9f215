static int launch(Node *node, int code) { return driver_submit(node, code); }

int run(Node *node) {
    switch (node->op) {
    case OP_ADD: return launch(node, 1);
    case OP_MUL: return launch(node, 2);
    case OP_RELU: return launch(node, 3);
    case OP_TANH: return launch(node, 4);
    default: abort();
    }
}
