static void ggml_compute_forward_unary(struct job *job, struct ggml_tensor *node) {
    switch (ggml_get_unary_op(node)) {
    case GGML_UNARY_OP_ABS: run_abs(job, node); break;
    case GGML_UNARY_OP_GELU: run_gelu(job, node); break;
    default: GGML_ABORT("unknown");
    }
}

static void ggml_compute_forward(struct job *job, struct ggml_tensor *node) {
    switch (node->op) {
    case GGML_OP_ADD: run_add(job, node); break;
    case GGML_OP_MUL: run_mul(job, node); break;
    case GGML_OP_SQRT: run_sqrt(job, node); break;
    case GGML_OP_UNARY: ggml_compute_forward_unary(job, node); break;
    case GGML_OP_COUNT: GGML_ABORT("no op");
    }
}

static bool cpu_device_supports_op(struct device *device, const struct ggml_tensor *op) {
    switch (op->op) {
    case GGML_OP_MUL: return op->src[0]->type == GGML_TYPE_F32;
    default: return true;
    }
}

const struct ggml_backend_device_i cpu_device = {cpu_device_supports_op};
