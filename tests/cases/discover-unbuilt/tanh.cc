REGISTER_KERNEL(tanh, TanhKernel);
