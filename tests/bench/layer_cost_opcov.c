// Our side of tests/bench/layer-cost. With ONE_CALL, the layers with weights run without a plan.
#include "layer_cost.h"
#include "opcov_kernels.h"

#include <stdlib.h>
#include <string.h>

static const struct opcov_bounds BOUNDS = {-LIMIT, LIMIT};

static Layer layer;
static struct opcov_product product;
static struct opcov_window window;
static struct opcov_requantization requantization;
static void *plan;
static void (*runner)(void);

#ifdef ONE_CALL
#define RUN(name, shape, ...) opcov_##name##_neon(&(shape), layer.x, layer.weights, layer.bias, __VA_ARGS__)
#else
#define RUN(name, shape, ...) opcov_##name##_run_neon(plan, layer.x, layer.y)
#endif

#define WITH_WEIGHTS(op, shape)                                                                              \
    static void run_##op##_f32(void) {                                                                       \
        RUN(op##_f32, shape, layer.y);                                                                       \
    }                                                                                                        \
    static void run_##op##_qs8(void) {                                                                       \
        RUN(op##_qs8, shape, &requantization, layer.y);                                                      \
    }                                                                                                        \
    static void prepare_##op(void) {                                                                         \
        plan = malloc(layer.is_int8 ? opcov_##op##_qs8_plan_size(&(shape))                                   \
                                    : opcov_##op##_f32_plan_size(&(shape)));                                 \
        if (layer.is_int8)                                                                                   \
            opcov_##op##_qs8_plan(&(shape), layer.weights, layer.bias, &requantization, plan);               \
        else                                                                                                 \
            opcov_##op##_f32_plan(&(shape), layer.weights, layer.bias, &BOUNDS, plan);                       \
        runner = layer.is_int8 ? run_##op##_qs8 : run_##op##_f32;                                            \
    }

WITH_WEIGHTS(fully_connected, product)
WITH_WEIGHTS(conv2d, window)
WITH_WEIGHTS(grouped_conv2d, window)
WITH_WEIGHTS(depthwise_conv2d, window)

static void run_max_pool2d(void) {
    opcov_max_pool2d_f32_neon(&window, layer.x, layer.y);
}

static void run_global_avg_pool2d(void) {
    const struct opcov_axis shape = {1, product.m, layer.channels};
    opcov_global_avg_pool2d_f32_neon(&shape, layer.x, layer.y);
}

static void run_softmax(void) {
    const struct opcov_rows shape = {product.m, layer.channels};
    opcov_softmax_f32_neon(&shape, layer.x, layer.y);
}

int prepare(const Layer *given) {
    layer = *given;
    product = (struct opcov_product){.m = layer.height * layer.width, .n = layer.units, .k = layer.channels};
    window = (struct opcov_window){.batch = 1,
                                   .height = layer.height,
                                   .width = layer.width,
                                   .channels = layer.channels,
                                   .out_height = layer.out_height,
                                   .out_width = layer.out_width,
                                   .out_channels = layer.units,
                                   .kernel_height = layer.kernel,
                                   .kernel_width = layer.kernel,
                                   .stride_height = layer.stride,
                                   .stride_width = layer.stride,
                                   .dilation_height = 1,
                                   .dilation_width = 1,
                                   .pad_top = layer.kernel / 2,
                                   .pad_left = layer.kernel / 2,
                                   .groups = layer.groups};
    requantization = (struct opcov_requantization){.x = {X_SCALE, X_ZERO},
                                                   .y = {Y_SCALE, Y_ZERO},
                                                   .weight_scales = layer.weight_scales,
                                                   .min = INT8_MIN,
                                                   .max = INT8_MAX};
    if (strcmp(layer.op, "fully_connected") == 0)
        prepare_fully_connected();
    else if (strcmp(layer.op, "conv2d") == 0)
        prepare_conv2d();
    else if (strcmp(layer.op, "grouped_conv2d") == 0)
        prepare_grouped_conv2d();
    else if (strcmp(layer.op, "depthwise_conv2d") == 0)
        prepare_depthwise_conv2d();
    else if (strcmp(layer.op, "max_pool2d") == 0)
        runner = run_max_pool2d;
    else if (strcmp(layer.op, "global_avg_pool2d") == 0)
        runner = run_global_avg_pool2d;
    else if (strcmp(layer.op, "softmax") == 0)
        runner = run_softmax;
    return runner != NULL;
}

void run(void) {
    runner();
}
