// The reference backend registers a kernel for each op.
#include "ops.h"
#include "registry.h"

REGISTER_KERNEL(OP_ADD, reference::add);
REGISTER_KERNEL(OP_SUB, reference::sub);
REGISTER_KERNEL(OP_MUL, reference::mul);
REGISTER_KERNEL(OP_DIV, reference::div);
REGISTER_KERNEL(OP_ABS, reference::abs);
REGISTER_KERNEL(OP_NEG, reference::neg);
REGISTER_KERNEL(OP_EXP, reference::exp);
REGISTER_KERNEL(OP_LOG, reference::log);
REGISTER_KERNEL(OP_SQRT, reference::sqrt);
REGISTER_KERNEL(OP_RELU, reference::relu);
REGISTER_KERNEL(OP_RELU6, reference::relu6);
REGISTER_KERNEL(OP_SIGMOID, reference::sigmoid);
REGISTER_KERNEL(OP_TANH, reference::tanh);
REGISTER_KERNEL(OP_HARD_SWISH, reference::hard_swish);
REGISTER_KERNEL(OP_GELU, reference::gelu);
REGISTER_KERNEL(OP_SOFTMAX, reference::softmax);
REGISTER_KERNEL(OP_CONV_2D, reference::conv_2d);
REGISTER_KERNEL(OP_MATMUL, reference::matmul);
REGISTER_KERNEL(OP_MAX_POOL_2D, reference::max_pool_2d);
REGISTER_KERNEL(OP_CONCAT, reference::concat);
REGISTER_KERNEL(OP_RESHAPE, reference::reshape);
