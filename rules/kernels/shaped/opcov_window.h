// Where the taps of a sliding window lie.
#ifndef OPCOV_WINDOW_H
#define OPCOV_WINDOW_H

#include "opcov_kernels.h"
#include "opcov_vector.h"

// The window of one output pixel. A corner in the padding wraps round to a huge number.
typedef struct {
    const float *image;
    size_t top, left;
} opcov_corner;

OPCOV_INLINE size_t opcov_pixel_count(const struct opcov_window *shape) {
    return shape->batch * shape->out_height * shape->out_width;
}

OPCOV_INLINE opcov_corner opcov_corner_of(const struct opcov_window *shape, const float *x, size_t pixel) {
    const size_t row = pixel / shape->out_width;
    const opcov_corner corner = {x + row / shape->out_height * shape->height * shape->width * shape->channels,
                                 row % shape->out_height * shape->stride_height - shape->pad_top,
                                 pixel % shape->out_width * shape->stride_width - shape->pad_left};
    return corner;
}

// The channels under tap (i, j), or NULL in the padding.
OPCOV_INLINE const float *opcov_tap(const struct opcov_window *shape, opcov_corner corner, size_t i,
                                    size_t j) {
    const size_t row = corner.top + i * shape->dilation_height,
                 column = corner.left + j * shape->dilation_width;
    if (row >= shape->height || column >= shape->width)
        return NULL;
    return corner.image + (row * shape->width + column) * shape->channels;
}

#endif
