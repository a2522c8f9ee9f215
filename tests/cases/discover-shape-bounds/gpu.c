bool encode(struct node *node) {
    switch (node->op) {
    case OP_SOFTMAX:
        if (node->rank > 4)
            return false;
        return launch(node, 1);
    case OP_ADD:
        if (node->rank != node->other_rank || !node->buffer)
            return false;
        return launch(node, 2);
    case OP_RELU:
        return launch(node, 3);
    }
}
