REGISTER_KERNEL(reduce_mean, MeanOfAxis);
REGISTER_KERNEL(silu, Swish);
REGISTER_KERNEL(relu, Rectifier);
