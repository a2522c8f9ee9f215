// Sixteen codes as levels: their distances from the lowest code. One loop then serves q8 and qs8.
#ifndef OPCOV_LEVELS_H
#define OPCOV_LEVELS_H

#include "opcov_bytes.h"

// Reads min(left, 16) codes. `lowest` is 0 or -128.
OPCOV_INLINE uint8x16_t opcov_load_levels(const void *x, size_t left, int lowest) {
    uint8_t part[16] = {0};
    if (left < 16)
        opcov_move(part, x, left);
    return veorq_u8(vld1q_u8(left < 16 ? part : (const uint8_t *)x), vdupq_n_u8((uint8_t)lowest));
}

OPCOV_INLINE void opcov_store_levels(void *y, uint8x16_t levels, size_t left, int lowest) {
    uint8_t part[16];
    vst1q_u8(left < 16 ? part : (uint8_t *)y, veorq_u8(levels, vdupq_n_u8((uint8_t)lowest)));
    if (left < 16)
        opcov_move(y, part, left);
}

// Sixteen sums of up to 2^23 levels each.
typedef struct {
    uint32x4_t val[4];
} opcov_level_sums;

OPCOV_INLINE opcov_level_sums opcov_level_sums_of(uint32_t start) {
    const opcov_level_sums sums = {
        {vdupq_n_u32(start), vdupq_n_u32(start), vdupq_n_u32(start), vdupq_n_u32(start)}};
    return sums;
}

OPCOV_INLINE opcov_level_sums opcov_add_levels(opcov_level_sums sums, uint8x16_t levels) {
    const uint16x8_t low = vmovl_u8(vget_low_u8(levels)), high = vmovl_high_u8(levels);
    const opcov_level_sums more = {
        {vaddw_u16(sums.val[0], vget_low_u16(low)), vaddw_high_u16(sums.val[1], low),
         vaddw_u16(sums.val[2], vget_low_u16(high)), vaddw_high_u16(sums.val[3], high)}};
    return more;
}

#endif
