static void npu_start(Device *d) { power_on(d); }
static void npu_stop(Device *d) { power_off(d); }
static void npu_relu(Node *n) { launch(n, 1); }
static void npu_exp(Node *n) { launch(n, 2); }
static void npu_add(Node *n) { launch(n, 3); }
static void npu_swirl(Node *n) { launch(n, 4); }

const struct backend_ops npu_ops = {
    .name = "npu",
    .init = npu_start,
    .destroy = npu_stop,
    .relu = npu_relu,
    .exp = npu_exp,
    .add = npu_add,
    .swirl = npu_swirl,
    .erf = NULL,
};
