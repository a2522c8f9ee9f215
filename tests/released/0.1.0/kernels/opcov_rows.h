// What kernels that sum along a row share. `left` is how many elements remain, at least one.
#ifndef OPCOV_ROWS_H
#define OPCOV_ROWS_H

#include "opcov_vector.h"

// Replaces the lanes past the row's end.
OPCOV_INLINE float32x4_t opcov_fill_spare(float32x4_t v, size_t left, float filler) {
    static const uint32_t LANE_NUMBERS[4] = {0, 1, 2, 3};
    if (left >= 4)
        return v;
    return vbslq_f32(vcltq_u32(vld1q_u32(LANE_NUMBERS), vdupq_n_u32((uint32_t)left)), v, opcov_splat(filler));
}

// Adds the n products a[i] * b[i] to the lanes of `sum`.
OPCOV_INLINE float32x4_t opcov_add_products(float32x4_t sum, size_t n, const float *a, const float *b) {
    float32x4_t other = opcov_splat(0.0f);
    size_t i = 0;
    for (; i + 8 <= n; i += 8) {
        sum = vfmaq_f32(sum, vld1q_f32(a + i), vld1q_f32(b + i));
        other = vfmaq_f32(other, vld1q_f32(a + i + 4), vld1q_f32(b + i + 4));
    }
    for (; i < n; i += 4)
        sum = vfmaq_f32(sum, opcov_fill_spare(opcov_load_part_f32(a + i, n - i), n - i, 0.0f),
                        opcov_fill_spare(opcov_load_part_f32(b + i, n - i), n - i, 0.0f));
    return vaddq_f32(sum, other);
}

#endif
