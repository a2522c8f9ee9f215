// The layers that a struct opcov_sequence describes. A sequence is an image of one row.
#ifndef OPCOV_SEQUENCE_LAYER_H
#define OPCOV_SEQUENCE_LAYER_H

#include "opcov_kernels.h"
#include "opcov_layer.h"

OPCOV_INLINE opcov_layer opcov_sequence_layer(const struct opcov_sequence *shape, size_t groups) {
    const opcov_slide columns = opcov_slide_of(shape->length, shape->out_length, shape->kernel, shape->stride,
                                               shape->dilation, shape->pad_before);
    return opcov_layer_of(shape->batch, opcov_slide_of(1, 1, 1, 1, 1, 0), columns, shape->channels,
                          shape->out_channels, groups);
}

OPCOV_INLINE opcov_layer opcov_conv1d_layer(const struct opcov_sequence *shape) {
    return opcov_sequence_layer(shape, shape->groups);
}

OPCOV_INLINE opcov_layer opcov_depthwise_conv1d_layer(const struct opcov_sequence *shape) {
    return opcov_made_depthwise(opcov_sequence_layer(shape, 1));
}

#endif
