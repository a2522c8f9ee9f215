#include <stdlib.h>
#include <vendor_sdk.h>

void run(struct node *node) {
    switch (node->op) {
    case OP_ADD: launch(node, 1); break;
#define KERNEL(name) case OP_##name: launch(node, 6); break;
#include ".hidden/list.inc"
#ifdef HAVE_TABLES
    case OP_TANH: launch(node, 2); break;
#endif
#if CORE_VERSION < 2
    case OP_LOG: launch(node, 4); break;
#elif CORE_VERSION == 3
    case OP_EXP: launch(node, 3); break;
#else
    case OP_SQRT: launch(node, 4); break;
#endif
    case OP_MUL:
#ifdef HAVE_MULTIPLIER
        launch(node, 5);
#else
        abort();
#endif
        break;
    }
}
