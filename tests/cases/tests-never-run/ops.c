int run(struct node *node) {
    switch (node->op) {
    case OP_RELU: case OP_TANH: return launch(node);
    case OP_SUB: return launch_binary(node);
    }
}
