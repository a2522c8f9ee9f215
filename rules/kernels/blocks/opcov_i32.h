// Loads and stores of i32, and arithmetic that wraps.
#ifndef OPCOV_I32_H
#define OPCOV_I32_H

#include "opcov_vector.h"

typedef struct {
    int32x4_t val[4];
} opcov_i32_group;

// Compilers turn the signed intrinsics into C's signed operators, whose overflow is undefined.
OPCOV_INLINE int32x4_t opcov_wrapping_add(int32x4_t a, int32x4_t b) {
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

OPCOV_INLINE int32x4_t opcov_wrapping_sub(int32x4_t a, int32x4_t b) {
    return vreinterpretq_s32_u32(vsubq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

OPCOV_INLINE int32x4_t opcov_wrapping_mul(int32x4_t a, int32x4_t b) {
    return vreinterpretq_s32_u32(vmulq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

OPCOV_INLINE int32x4_t opcov_repeat_i32(int32_t value) {
    return vdupq_n_s32(value);
}

OPCOV_INLINE opcov_i32_group opcov_load_group_i32(const int32_t *x) {
    const opcov_i32_group group = {{vld1q_s32(x), vld1q_s32(x + 4), vld1q_s32(x + 8), vld1q_s32(x + 12)}};
    return group;
}

OPCOV_INLINE void opcov_store_group_i32(int32_t *y, opcov_i32_group group) {
    vst1q_s32(y, group.val[0]);
    vst1q_s32(y + 4, group.val[1]);
    vst1q_s32(y + 8, group.val[2]);
    vst1q_s32(y + 12, group.val[3]);
}

// Reads min(left, 4) elements, at least one. Spare lanes repeat the first.
OPCOV_INLINE int32x4_t opcov_load_part_i32(const int32_t *x, size_t left) {
    int32_t lanes[4];
    for (size_t i = 0; i < 4; i++)
        lanes[i] = x[i < left ? i : 0];
    return vld1q_s32(lanes);
}

OPCOV_INLINE void opcov_store_part_i32(int32_t *y, int32x4_t v, size_t left) {
    int32_t lanes[4];
    vst1q_s32(lanes, v);
    for (size_t i = 0; i < 4 && i < left; i++)
        y[i] = lanes[i];
}

#endif
