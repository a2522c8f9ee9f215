// Runs of floats. Each function returns the end of what it wrote.
#ifndef OPCOV_COPY_H
#define OPCOV_COPY_H

#include "opcov_vector.h"

OPCOV_INLINE float *opcov_copy(size_t n, const float *x, float *y) {
    size_t i = 0;
    for (; i + 16 <= n; i += 16)
        opcov_store_group_f32(y + i, opcov_load_group_f32(x + i));
    for (; i < n; i += 4)
        opcov_store_part_f32(y + i, opcov_load_part_f32(x + i, n - i), n - i);
    return y + n;
}

OPCOV_INLINE float *opcov_fill(size_t n, float value, float *y) {
    for (size_t i = 0; i < n; i += 4)
        opcov_store_part_f32(y + i, opcov_splat(value), n - i);
    return y + n;
}

#endif
