// The layers that a struct opcov_window describes.
#ifndef OPCOV_WINDOW_LAYER_H
#define OPCOV_WINDOW_LAYER_H

#include "opcov_kernels.h"
#include "opcov_layer.h"

OPCOV_INLINE opcov_layer opcov_window_layer(const struct opcov_window *shape, size_t groups) {
    const opcov_slide rows = opcov_slide_of(shape->height, shape->out_height, shape->kernel_height,
                                            shape->stride_height, shape->dilation_height, shape->pad_top);
    const opcov_slide columns = opcov_slide_of(shape->width, shape->out_width, shape->kernel_width,
                                               shape->stride_width, shape->dilation_width, shape->pad_left);
    return opcov_layer_of(shape->batch, rows, columns, shape->channels, shape->out_channels, groups);
}

OPCOV_INLINE opcov_layer opcov_conv2d_layer(const struct opcov_window *shape) {
    return opcov_window_layer(shape, 1);
}

OPCOV_INLINE opcov_layer opcov_depthwise_conv2d_layer(const struct opcov_window *shape) {
    return opcov_made_depthwise(opcov_window_layer(shape, 1));
}

OPCOV_INLINE opcov_layer opcov_pooling_layer(const struct opcov_window *shape) {
    struct opcov_window pooling = *shape;
    pooling.out_channels = shape->channels;
    return opcov_window_layer(&pooling, 1);
}

OPCOV_INLINE opcov_layer opcov_grouped_conv2d_layer(const struct opcov_window *shape) {
    return opcov_window_layer(shape, shape->groups);
}

OPCOV_INLINE opcov_layer opcov_conv_transpose2d_layer(const struct opcov_window *shape) {
    opcov_layer layer = opcov_window_layer(shape, shape->groups);
    layer.transposed = 1;
    return layer;
}

#endif
