REGISTER_KERNEL(concat, ConcatKernel);
