static bool cuda_compute_forward(context &ctx, ggml_tensor *node) {
    switch (node->op) {
    case GGML_OP_ADD: add_kernel<<<grid, block>>>(ctx, node); break;
    case GGML_OP_SQRT:
        sqrt_kernel<<<grid, block>>>(ctx, node);
        DEVICE_CHECK(0);
        break;
    case GGML_OP_UNARY: any_unary(ctx, node); break;
    default: return false;
    }
    return true;
}

static bool cuda_device_supports_op(device *dev, const ggml_tensor *op) {
    switch (op->op) {
    case GGML_OP_UNARY:
        switch (ggml_get_unary_op(op)) {
        case GGML_UNARY_OP_ABS:
        case GGML_UNARY_OP_RELU: return ggml_is_contiguous(op->src[0]);
        default: return false;
        }
    case GGML_OP_ADD:
    case GGML_OP_SQRT: return true;
    case GGML_OP_MUL:
    default: return false;
    }
}

const ggml_backend_device_i cuda_device = {cuda_device_supports_op};
