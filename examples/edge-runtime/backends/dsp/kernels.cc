// The DSP backend has a function for each op, and a table of those that it offers.
#include "dsp.h"
#include "ops.h"

static bool run_add(const Node &node) { return dsp_submit("add", node); }
static bool run_sub(const Node &node) { return dsp_submit("sub", node); }
static bool run_mul(const Node &node) { return dsp_submit("mul", node); }
static bool run_relu(const Node &node) { return dsp_submit("relu", node); }
static bool run_relu6(const Node &node) { return dsp_submit("relu6", node); }
static bool run_sigmoid(const Node &node) { return dsp_submit("sigmoid", node); }
static bool run_tanh(const Node &node) { return dsp_submit("tanh", node); }
static bool run_softmax(const Node &node) { throw std::runtime_error("not implemented"); }
static bool run_conv_2d(const Node &node) { return dsp_submit("conv_2d", node); }
static bool run_max_pool_2d(const Node &node) { return dsp_submit("max_pool_2d", node); }
static bool run_concat(const Node &node) { return dsp_submit("concat", node); }
static bool run_exp(const Node &node) { return dsp_submit("exp", node); }

const Kernel dsp_kernels[] = {
    {OP_ADD, TYPE_QUANT8, run_add},
    {OP_SUB, TYPE_QUANT8, run_sub},
    {OP_MUL, TYPE_QUANT8, run_mul},
    {OP_RELU, TYPE_QUANT8, run_relu},
    {OP_RELU6, TYPE_QUANT8, run_relu6},
    {OP_SIGMOID, TYPE_QUANT8, run_sigmoid},
    {OP_TANH, TYPE_QUANT8, run_tanh},
    {OP_SOFTMAX, TYPE_QUANT8, run_softmax},
    {OP_CONV_2D, TYPE_QUANT8, run_conv_2d},
    {OP_MAX_POOL_2D, TYPE_QUANT8, run_max_pool_2d},
    {OP_CONCAT, TYPE_QUANT8, run_concat},
    {OP_ADD, TYPE_FLOAT16, run_add},
    {OP_MUL, TYPE_FLOAT16, run_mul},
    // {OP_EXP, TYPE_QUANT8, run_exp},
};
