// Loads and stores of bf16, widened to f32. They need no more than ARMv8.0.
#ifndef OPCOV_BF16_H
#define OPCOV_BF16_H

#include "opcov_vector.h"

OPCOV_INLINE float32x4_t opcov_widen_bf16(uint16x4_t v) {
    return opcov_from_bits(vshll_n_u16(v, 16));
}

// Ties go to even, and NaN stays NaN.
OPCOV_INLINE uint16x4_t opcov_narrow_bf16(float32x4_t v) {
    const uint32x4_t bits = vbslq_u32(vceqq_f32(v, v), opcov_bits(v), vdupq_n_u32(0x7fc00000));
    const uint32x4_t is_odd = vtstq_u32(bits, vdupq_n_u32(0x10000));
    return vaddhn_u32(bits, vsubq_u32(vdupq_n_u32(0x7fff), is_odd));
}

OPCOV_INLINE opcov_f32_group opcov_load_group_bf16(const uint16_t *x) {
    const opcov_f32_group group = {{opcov_widen_bf16(vld1_u16(x)), opcov_widen_bf16(vld1_u16(x + 4)),
                                    opcov_widen_bf16(vld1_u16(x + 8)), opcov_widen_bf16(vld1_u16(x + 12))}};
    return group;
}

OPCOV_INLINE void opcov_store_group_bf16(uint16_t *y, opcov_f32_group group) {
    vst1q_u16(y, vcombine_u16(opcov_narrow_bf16(group.val[0]), opcov_narrow_bf16(group.val[1])));
    vst1q_u16(y + 8, vcombine_u16(opcov_narrow_bf16(group.val[2]), opcov_narrow_bf16(group.val[3])));
}

// Reads min(left, 4) elements, at least one. Spare lanes repeat the first.
OPCOV_INLINE float32x4_t opcov_load_part_bf16(const uint16_t *x, size_t left) {
    if (left >= 4)
        return opcov_widen_bf16(vld1_u16(x));
    const uint16_t lanes[4] = {x[0], x[left > 1 ? 1 : 0], x[left > 2 ? 2 : 0], x[0]};
    return opcov_widen_bf16(vld1_u16(lanes));
}

OPCOV_INLINE void opcov_store_part_bf16(uint16_t *y, float32x4_t v, size_t left) {
    uint16_t lanes[4];
    vst1_u16(left >= 4 ? y : lanes, opcov_narrow_bf16(v));
    for (size_t i = 0; left < 4 && i < left; i++)
        y[i] = lanes[i];
}

#endif
