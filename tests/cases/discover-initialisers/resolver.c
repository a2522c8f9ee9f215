void choose_Abs(struct node *n) {
    switch (n->inputs[0]->type) {
    case TENSOR_TYPE_FLOAT32: n->run = abs_float32; break;
    case TENSOR_TYPE_INT8: n->run = abs_int8; break;
    default: break;
    }
}

void choose_Relu(struct node *n) { n->run = relu_any; }

void choose_Mish(struct node *n) {
    if (n->opset >= 18) {
    }
}

struct resolver resolver = {
    .name = "default",
    .op_Abs = choose_Abs,
    .op_Relu = choose_Relu,
    .op_Mish = choose_Mish,
    .op_Tanh = NULL,
};
