// Truth values beside 32-bit lanes: a byte each in memory, and all ones or all zeros in a lane.
#ifndef OPCOV_MASK_H
#define OPCOV_MASK_H

#include "opcov_vector.h"

typedef struct {
    uint32x4_t val[4];
} opcov_mask_group;

OPCOV_INLINE opcov_mask_group opcov_load_group_mask(const uint8_t *x) {
    const uint8x16_t bytes = vld1q_u8(x);
    const int8x16_t mask = vreinterpretq_s8_u8(vtstq_u8(bytes, bytes));
    const int16x8_t low = vmovl_s8(vget_low_s8(mask)), high = vmovl_high_s8(mask);
    const opcov_mask_group group = {{
        vreinterpretq_u32_s32(vmovl_s16(vget_low_s16(low))),
        vreinterpretq_u32_s32(vmovl_high_s16(low)),
        vreinterpretq_u32_s32(vmovl_s16(vget_low_s16(high))),
        vreinterpretq_u32_s32(vmovl_high_s16(high)),
    }};
    return group;
}

OPCOV_INLINE uint8x16_t opcov_narrow_masks(uint32x4_t a, uint32x4_t b) {
    return vreinterpretq_u8_u16(vuzp1q_u16(vreinterpretq_u16_u32(a), vreinterpretq_u16_u32(b)));
}

OPCOV_INLINE void opcov_store_group_mask(uint8_t *y, opcov_mask_group group) {
    const uint8x16_t low = opcov_narrow_masks(group.val[0], group.val[1]);
    const uint8x16_t high = opcov_narrow_masks(group.val[2], group.val[3]);
    vst1q_u8(y, vshrq_n_u8(vuzp1q_u8(low, high), 7));
}

OPCOV_INLINE uint32x4_t opcov_load_part_mask(const uint8_t *x, size_t left) {
    uint32_t lanes[4];
    for (size_t i = 0; i < 4; i++)
        lanes[i] = i < left && x[i] ? UINT32_MAX : 0;
    return vld1q_u32(lanes);
}

OPCOV_INLINE void opcov_store_part_mask(uint8_t *y, uint32x4_t v, size_t left) {
    uint32_t lanes[4];
    vst1q_u32(lanes, v);
    for (size_t i = 0; i < 4 && i < left; i++)
        y[i] = lanes[i] != 0;
}

#endif
