REGISTER_KERNEL(softmax, SoftmaxKernel);
