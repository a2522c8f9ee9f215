int run(struct node *node) {
    switch (node->op) {
    case OP_ADD: return launch(node, 1);
    case OP_RELU: return launch(node, 2);
    case OP_GELU_TANH: return launch(node, 3);
    case OP_EXP: return launch(node, 4);
    }
}
