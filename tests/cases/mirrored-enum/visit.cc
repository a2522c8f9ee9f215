// The op is cast to an enumeration that mirrors its own.
int visit_binary(Graph *graph, Operator type) {
    switch (type) {
    case OPERATOR_ADD: return graph->define(BINARY_ADD);
    case OPERATOR_DIV: return graph->define(BINARY_DIV);
    case OPERATOR_FLOOR_DIV: abort();
    default: abort();
    }
}

enum Code { kCodeAdd, kCodeDiv, kCodeFloorDiv, kCodeMul, kCodeSoftmax };

int run_node(Graph *graph, Node *node) {
    switch (node->code) {
    case kCodeAdd:
    case kCodeDiv:
    case kCodeFloorDiv:
    case kCodeMul: return visit_binary(graph, (Operator)node->code);
    case kCodeSoftmax: return define_softmax(graph, node);
    }
    return -1;
}
