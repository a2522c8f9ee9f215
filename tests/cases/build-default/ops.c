#ifndef HAVE_TABLES
#define HAVE_TABLES 0
#endif

void run(struct node *node) {
    switch (node->op) {
    case OP_ADD: launch(node, 1); break;
    case OP_MUL: launch(node, 2); break;
#if HAVE_TABLES
    case OP_TANH: launch(node, 3); break;
#endif
    }
}
