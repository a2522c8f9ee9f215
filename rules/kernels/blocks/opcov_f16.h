// Loads and stores of f16, widened to f32. They need no more than ARMv8.0.
#ifndef OPCOV_F16_H
#define OPCOV_F16_H

#include "opcov_vector.h"

OPCOV_INLINE float32x4_t opcov_repeat_f16(float value) {
    return vcvt_f32_f16(vcvt_f16_f32(vdupq_n_f32(value)));
}

OPCOV_INLINE opcov_f32_group opcov_load_group_f16(const float16_t *x) {
    const float16x8_t low = vld1q_f16(x), high = vld1q_f16(x + 8);
    const opcov_f32_group group = {{vcvt_f32_f16(vget_low_f16(low)), vcvt_high_f32_f16(low),
                                    vcvt_f32_f16(vget_low_f16(high)), vcvt_high_f32_f16(high)}};
    return group;
}

OPCOV_INLINE void opcov_store_group_f16(float16_t *y, opcov_f32_group group) {
    vst1q_f16(y, vcvt_high_f16_f32(vcvt_f16_f32(group.val[0]), group.val[1]));
    vst1q_f16(y + 8, vcvt_high_f16_f32(vcvt_f16_f32(group.val[2]), group.val[3]));
}

// Reads min(left, 4) elements, at least one. Spare lanes repeat the first.
OPCOV_INLINE float32x4_t opcov_load_part_f16(const float16_t *x, size_t left) {
    float16_t lanes[4];
    for (size_t i = 0; i < 4; i++)
        lanes[i] = x[i < left ? i : 0];
    return vcvt_f32_f16(vld1_f16(lanes));
}

OPCOV_INLINE void opcov_store_part_f16(float16_t *y, float32x4_t v, size_t left) {
    float16_t lanes[4];
    vst1_f16(lanes, vcvt_f16_f32(v));
    for (size_t i = 0; i < 4 && i < left; i++)
        y[i] = lanes[i];
}

#endif
