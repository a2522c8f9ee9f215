// Loads and stores of 8-bit codes as the floats that they stand for, and a look-up in a table of codes.
#ifndef OPCOV_Q8_H
#define OPCOV_Q8_H

#include "opcov_kernels.h"
#include "opcov_vector.h"

#include <string.h>

enum { OPCOV_CODES = 256 };

OPCOV_INLINE float32x4_t opcov_decode(int32x4_t codes, struct opcov_quantization how) {
    const float32x4_t steps = vcvtq_f32_s32(vsubq_s32(codes, vdupq_n_s32(how.zero_point)));
    return vmulq_f32(steps, opcov_splat(how.scale));
}

// Rounds ties to even, and saturates. NaN gives the zero point.
OPCOV_INLINE int16x4_t opcov_encode(float32x4_t v, struct opcov_quantization how) {
    const int32x4_t steps = vcvtnq_s32_f32(vdivq_f32(v, opcov_splat(how.scale)));
    return vqmovn_s32(vqaddq_s32(steps, vdupq_n_s32(how.zero_point)));
}

OPCOV_INLINE opcov_f32_group opcov_decode_group(int16x8_t low, int16x8_t high,
                                                struct opcov_quantization how) {
    const opcov_f32_group group = {{
        opcov_decode(vmovl_s16(vget_low_s16(low)), how),
        opcov_decode(vmovl_high_s16(low), how),
        opcov_decode(vmovl_s16(vget_low_s16(high)), how),
        opcov_decode(vmovl_high_s16(high), how),
    }};
    return group;
}

OPCOV_INLINE int16x8_t opcov_encode_pair(float32x4_t a, float32x4_t b, struct opcov_quantization how) {
    return vcombine_s16(opcov_encode(a, how), opcov_encode(b, how));
}

OPCOV_INLINE opcov_f32_group opcov_load_group_q8(const uint8_t *x, struct opcov_quantization how) {
    const uint8x16_t codes = vld1q_u8(x);
    return opcov_decode_group(vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(codes))),
                              vreinterpretq_s16_u16(vmovl_high_u8(codes)), how);
}

OPCOV_INLINE opcov_f32_group opcov_load_group_qs8(const int8_t *x, struct opcov_quantization how) {
    const int8x16_t codes = vld1q_s8(x);
    return opcov_decode_group(vmovl_s8(vget_low_s8(codes)), vmovl_high_s8(codes), how);
}

OPCOV_INLINE void opcov_store_group_q8(uint8_t *y, opcov_f32_group group, struct opcov_quantization how) {
    const uint8x8_t low = vqmovun_s16(opcov_encode_pair(group.val[0], group.val[1], how));
    vst1q_u8(y, vqmovun_high_s16(low, opcov_encode_pair(group.val[2], group.val[3], how)));
}

OPCOV_INLINE void opcov_store_group_qs8(int8_t *y, opcov_f32_group group, struct opcov_quantization how) {
    const int8x8_t low = vqmovn_s16(opcov_encode_pair(group.val[0], group.val[1], how));
    vst1q_s8(y, vqmovn_high_s16(low, opcov_encode_pair(group.val[2], group.val[3], how)));
}

// These two read min(left, 4) elements, at least one. Spare lanes repeat the first.
OPCOV_INLINE float32x4_t opcov_load_part_q8(const uint8_t *x, size_t left, struct opcov_quantization how) {
    const int32_t codes[4] = {x[0], x[left > 1 ? 1 : 0], x[left > 2 ? 2 : 0], x[left > 3 ? 3 : 0]};
    return opcov_decode(vld1q_s32(codes), how);
}

OPCOV_INLINE float32x4_t opcov_load_part_qs8(const int8_t *x, size_t left, struct opcov_quantization how) {
    const int32_t codes[4] = {x[0], x[left > 1 ? 1 : 0], x[left > 2 ? 2 : 0], x[left > 3 ? 3 : 0]};
    return opcov_decode(vld1q_s32(codes), how);
}

OPCOV_INLINE void opcov_store_part_q8(uint8_t *y, float32x4_t v, size_t left, struct opcov_quantization how) {
    uint8_t codes[8];
    vst1_u8(codes, vqmovun_s16(opcov_encode_pair(v, v, how)));
    memcpy(y, codes, left < 4 ? left : 4);
}

OPCOV_INLINE void opcov_store_part_qs8(int8_t *y, float32x4_t v, size_t left, struct opcov_quantization how) {
    int8_t codes[8];
    vst1_s8(codes, vqmovn_s16(opcov_encode_pair(v, v, how)));
    memcpy(y, codes, left < 4 ? left : 4);
}

// y[i] = table[x[i]]. An instruction looks in 64 bytes, and leaves the lanes that point past them.
OPCOV_INLINE void opcov_look_up(size_t n, const uint8_t *x, uint8_t *y, const uint8_t *table) {
    const uint8x16x4_t first = vld1q_u8_x4(table), second = vld1q_u8_x4(table + 64);
    const uint8x16x4_t third = vld1q_u8_x4(table + 128), fourth = vld1q_u8_x4(table + 192);
    size_t i = 0;
    for (; i + 16 <= n; i += 16) {
        const uint8x16_t codes = vld1q_u8(x + i);
        uint8x16_t found = vqtbl4q_u8(first, codes);
        found = vqtbx4q_u8(found, second, vsubq_u8(codes, vdupq_n_u8(64)));
        found = vqtbx4q_u8(found, third, vsubq_u8(codes, vdupq_n_u8(128)));
        vst1q_u8(y + i, vqtbx4q_u8(found, fourth, vsubq_u8(codes, vdupq_n_u8(192))));
    }
    for (; i < n; i++)
        y[i] = table[x[i]];
}

#endif
