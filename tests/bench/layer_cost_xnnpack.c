// XNNPACK's side of tests/bench/layer-cost, on one thread. Each function returns whether every call
// succeeded.
#include "layer_cost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xnnpack.h>

static xnn_operator_t prepared;

static void *workspace_of(size_t size) {
    return aligned_alloc(64, size / 64 * 64 + 128);
}

static int prepare_product(const Layer *l) {
    const size_t m = l->height * l->width, k = l->channels, n = l->units;
    if (l->is_int8)
        return !xnn_create_fully_connected_nc_qs8_qc8w(k, n, k, n, X_ZERO, X_SCALE, l->weight_scales,
                                                       l->weights, l->bias, Y_ZERO, Y_SCALE, INT8_MIN,
                                                       INT8_MAX, 0, NULL, NULL, &prepared) &&
               !xnn_reshape_fully_connected_nc_qs8_qc8w(prepared, m, NULL) &&
               !xnn_setup_fully_connected_nc_qs8_qc8w(prepared, l->x, l->y);
    return !xnn_create_fully_connected_nc_f32(k, n, k, n, l->weights, l->bias, -LIMIT, LIMIT, 0, NULL, NULL,
                                              &prepared) &&
           !xnn_reshape_fully_connected_nc_f32(prepared, m, NULL) &&
           !xnn_setup_fully_connected_nc_f32(prepared, l->x, l->y);
}

static int prepare_convolution(const Layer *l) {
    const uint32_t kernel = l->kernel, pad = kernel / 2, stride = l->stride;
    const uint32_t flags = strcmp(l->op, "depthwise_conv2d") == 0 ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0;
    const size_t depth = l->channels / l->groups, units = l->units / l->groups;
    size_t size, alignment;
    if (l->is_int8)
        return !xnn_create_convolution2d_nhwc_qs8_qc8w(
                   pad, pad, pad, pad, kernel, kernel, stride, stride, 1, 1, l->groups, depth, units,
                   l->channels, l->units, X_ZERO, X_SCALE, l->weight_scales, l->weights, l->bias, Y_ZERO,
                   Y_SCALE, INT8_MIN, INT8_MAX, flags, NULL, NULL, &prepared) &&
               !xnn_reshape_convolution2d_nhwc_qs8_qc8w(prepared, 1, l->height, l->width, &size, &alignment,
                                                        NULL, NULL, NULL) &&
               !xnn_setup_convolution2d_nhwc_qs8_qc8w(prepared, workspace_of(size), l->x, l->y);
    return !xnn_create_convolution2d_nhwc_f32(pad, pad, pad, pad, kernel, kernel, stride, stride, 1, 1,
                                              l->groups, depth, units, l->channels, l->units, l->weights,
                                              l->bias, -LIMIT, LIMIT, flags, NULL, NULL, &prepared) &&
           !xnn_reshape_convolution2d_nhwc_f32(prepared, 1, l->height, l->width, &size, &alignment, NULL,
                                               NULL, NULL) &&
           !xnn_setup_convolution2d_nhwc_f32(prepared, workspace_of(size), l->x, l->y);
}

static int prepare_max_pool(const Layer *l) {
    const uint32_t kernel = l->kernel, pad = kernel / 2, stride = l->stride;
    return !xnn_create_max_pooling2d_nhwc_f32(pad, pad, pad, pad, kernel, kernel, stride, stride, 1, 1,
                                              -INFINITY, INFINITY, 0, &prepared) &&
           !xnn_reshape_max_pooling2d_nhwc_f32(prepared, 1, l->height, l->width, l->channels, l->channels,
                                               l->channels, NULL, NULL, NULL) &&
           !xnn_setup_max_pooling2d_nhwc_f32(prepared, l->x, l->y);
}

static int prepare_mean(const Layer *l) {
    const size_t shape[] = {l->height * l->width, l->channels};
    const int64_t axis = 0;
    size_t size = 0, alignment;
    return !xnn_create_reduce_nd(xnn_reduce_mean, xnn_datatype_fp32, NULL, NULL, 0, &prepared) &&
           !xnn_reshape_reduce_nd(prepared, 1, &axis, 2, shape, &size, &alignment, NULL) &&
           !xnn_setup_reduce_nd(prepared, NULL, l->x, l->y); // in f32, a workspace makes it crash
}

static int prepare_softmax(const Layer *l) {
    return !xnn_create_softmax_nc_f32(0, &prepared) &&
           !xnn_reshape_softmax_nc_f32(prepared, l->channels, l->channels, l->channels, l->height * l->width,
                                       NULL) &&
           !xnn_setup_softmax_nc_f32(prepared, l->x, l->y);
}

int prepare(const Layer *layer) {
    if (xnn_initialize(NULL) != xnn_status_success)
        return 0;
    if (strcmp(layer->op, "fully_connected") == 0)
        return prepare_product(layer);
    if (strcmp(layer->op, "max_pool2d") == 0)
        return prepare_max_pool(layer);
    if (strcmp(layer->op, "global_avg_pool2d") == 0)
        return prepare_mean(layer);
    if (strcmp(layer->op, "softmax") == 0)
        return prepare_softmax(layer);
    return prepare_convolution(layer);
}

void run(void) {
    if (xnn_run_operator(prepared, NULL) != xnn_status_success)
        abort();
}
