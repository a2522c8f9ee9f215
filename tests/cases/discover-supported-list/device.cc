const int npu_supported_ops[] = {OP_RELU, OP_CONV, OP_CONCAT, OP_SOFTMAX, OP_GEMM};

int Engine::Build(Node *node) {
    switch (node->type) {
    case OP_RELU: AddRelu(graph, node); break;
    case OP_CONV: AddConv(graph, node); break;
    case OP_CONCAT: AddConcat(graph, node); break;
    case OP_SOFTMAX: AddSoftmax(graph, node); break;
    case OP_TANH: AddTanh(graph, node); break;
    }
    return 0;
}
