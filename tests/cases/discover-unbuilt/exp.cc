REGISTER_KERNEL(exp, ExpKernel);
