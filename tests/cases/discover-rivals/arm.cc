REGISTER_KERNEL(mean, MeanOfAll);
REGISTER_KERNEL(reduce_mean, MeanOfAxis);
REGISTER_KERNEL(swish, Swish);
REGISTER_KERNEL(relu, Rectifier);
