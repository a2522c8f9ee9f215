REGISTER_KERNEL(gather, GatherKernel);
