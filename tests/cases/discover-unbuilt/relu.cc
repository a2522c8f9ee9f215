REGISTER_KERNEL(relu, ReluKernel);
