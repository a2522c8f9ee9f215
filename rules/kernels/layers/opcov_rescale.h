// From 32-bit sums to codes, bit for bit as TFLite's reference and NNAPI. A unit's ratio of scales becomes a
// 31-bit multiplier and a shift. The sum is multiplied, rounding half up, and shifted, rounding half away
// from zero. All the work is on signed codes: those of q8, and its zero points, are 128 less inside.
#ifndef OPCOV_RESCALE_H
#define OPCOV_RESCALE_H

#include "opcov_kernels.h"
#include "opcov_layer.h"

#include <string.h>

// A constant wherever it is passed. Its value turns a stored code into a signed one, by exclusive or.
typedef enum { OPCOV_CODE_qs8 = 0, OPCOV_CODE_q8 = 0x80 } opcov_code_type;

OPCOV_INLINE int32_t opcov_signed_code(opcov_code_type type, const void *codes, ptrdiff_t index) {
    return type == OPCOV_CODE_q8 ? ((const uint8_t *)codes)[index] - 128 : ((const int8_t *)codes)[index];
}

OPCOV_INLINE int8x16_t opcov_flip_codes(opcov_code_type type, int8x16_t codes) {
    return type == OPCOV_CODE_q8 ? veorq_s8(codes, vdupq_n_s8(INT8_MIN)) : codes;
}

// What all the units of a layer share.
typedef struct {
    int16_t x_zero, weight_zero, y_zero;
    int8_t min, max;
    int is_steep; // whether some unit's ratio is 1/2 or more, which takes longer
} opcov_coding;

OPCOV_INLINE opcov_coding opcov_coding_of(opcov_code_type type, const struct opcov_requantization *given) {
    const int32_t offset = (int32_t)type;
    const opcov_coding coding = {(int16_t)(given->x.zero_point - offset),
                                 (int16_t)(type == OPCOV_CODE_q8 ? given->weight_zero_point - offset : 0),
                                 (int16_t)(given->y.zero_point - offset),
                                 (int8_t)opcov_most((ptrdiff_t)given->min - offset, INT8_MIN),
                                 (int8_t)opcov_least((ptrdiff_t)given->max - offset, INT8_MAX),
                                 0};
    return coding;
}

// The units of one panel. Shifts are to the left, so `after` is never positive.
typedef struct {
    int32_t bias[OPCOV_TILE_UNITS];
    int32_t multiplier[OPCOV_TILE_UNITS];
    int32_t after[OPCOV_TILE_UNITS], before[OPCOV_TILE_UNITS];
} opcov_scaling;

// Fills in `count` units from `first` on, and notes in `coding` whether one is steep. `bias` may be null.
OPCOV_NOINLINE void opcov_set_scaling(opcov_code_type type, const struct opcov_requantization *given,
                                      const int32_t *bias, ptrdiff_t first, ptrdiff_t count,
                                      opcov_scaling *scaling, opcov_coding *coding) {
    memset(scaling, 0, sizeof *scaling);
    for (ptrdiff_t unit = 0; unit < opcov_least(count, OPCOV_TILE_UNITS); unit++) {
        const double exact = (double)given->x.scale * given->weight_scales[first + unit];
        const double product = type == OPCOV_CODE_q8 ? (float)exact : exact; // NNAPI multiplies floats
        int shift;
        int64_t multiplier = llround(frexp(product / given->y.scale, &shift) * 0x1p31);
        if (multiplier > INT32_MAX) {
            multiplier /= 2;
            shift++;
        }
        if (shift < -31 || multiplier == 0) {
            multiplier = 0;
            shift = -1;
        }
        scaling->bias[unit] = bias ? bias[first + unit] : 0;
        scaling->multiplier[unit] = (int32_t)multiplier;
        scaling->after[unit] = (int32_t)opcov_least(shift, 0);
        scaling->before[unit] = (int32_t)opcov_least(opcov_most(shift, 0), 31);
        coding->is_steep |= shift >= 0;
    }
}

// Tiles multiply the codes of x as they are, so the bias takes the share of their zero point. Sums wrap.
OPCOV_INLINE void opcov_fold_zero_point(int32_t *bias, const opcov_coding *coding, int32_t weight) {
    *bias = (int32_t)((uint32_t)*bias - (uint32_t)(coding->x_zero * (weight - coding->weight_zero)));
}

// The sums of one pixel's sixteen units.
typedef struct {
    int32x4_t val[4];
} opcov_sums;

OPCOV_INLINE opcov_sums opcov_load_sums(const int32_t *values) {
    const opcov_sums sums = {
        {vld1q_s32(values), vld1q_s32(values + 4), vld1q_s32(values + 8), vld1q_s32(values + 12)}};
    return sums;
}

// Loading the bias again for each pixel takes fewer instructions than copying it.
OPCOV_INLINE void opcov_start_from_bias(int pixels, const int32_t *bias, opcov_sums *sums) {
    OPCOV_FOR (p, pixels) {
        OPCOV_KEEP(bias);
        sums[p] = opcov_load_sums(bias);
    }
}

// A rounding shift sends ties up. Taking one from a negative number first sends them away from zero.
OPCOV_INLINE int32x4_t opcov_nudge_negative(int32x4_t v) {
#ifdef __clang__
    return vsraq_n_s32(v, v, 31);
#else
    __asm__("ssra %0.4s, %0.4s, 31" : "+w"(v)); // gcc would copy it first
    return v;
#endif
}

// Each stage goes through the whole tile, so that no instruction waits for the one before.
OPCOV_INLINE void opcov_rescale_tile(int pixels, int vectors, opcov_sums *sums, const opcov_scaling *scaling,
                                     int is_steep) {
    const opcov_sums multiplier = opcov_load_sums(scaling->multiplier),
                     after = opcov_load_sums(scaling->after);
    if (__builtin_expect(is_steep, 0)) {
        const opcov_sums before = opcov_load_sums(scaling->before);
        OPCOV_FOR (p, pixels)
            OPCOV_FOR (v, vectors) {
                const int32x4_t high =
                    vqrdmulhq_s32(vqshlq_s32(sums[p].val[v], before.val[v]), multiplier.val[v]);
                sums[p].val[v] =
                    vsraq_n_s32(high, vandq_s32(high, after.val[v]), 31); // no nudge without a shift
            }
    } else {
        OPCOV_FOR (p, pixels)
            OPCOV_FOR (v, vectors)
                sums[p].val[v] = vqrdmulhq_s32(sums[p].val[v], multiplier.val[v]);
        OPCOV_FOR (p, pixels)
            OPCOV_FOR (v, vectors)
                sums[p].val[v] = opcov_nudge_negative(sums[p].val[v]);
    }
    OPCOV_FOR (p, pixels)
        OPCOV_FOR (v, vectors)
            sums[p].val[v] = vrshlq_s32(sums[p].val[v], after.val[v]);
}

OPCOV_INLINE void opcov_narrow_tile(opcov_code_type type, int pixels, int vectors, const opcov_sums *sums,
                                    const opcov_coding *coding, int8x16_t *codes) {
    int16x8_t halves[OPCOV_TILE_PIXELS][2];
    OPCOV_FOR (i, pixels * vectors / 2) {
        const int32x4_t *two = &sums[i % pixels].val[i / pixels * 2L];
        halves[i % pixels][i / pixels] = vqmovn_high_s32(vqmovn_s32(two[0]), two[1]);
    }
    const int16x8_t zero = vdupq_n_s16(coding->y_zero);
    OPCOV_FOR (p, pixels)
        codes[p] = vqmovn_high_s16(vqmovn_s16(vqaddq_s16(halves[p][0], zero)),
                                   vqaddq_s16(halves[p][vectors / 2 - 1], zero));
    OPCOV_FOR (p, pixels)
        codes[p] = opcov_flip_codes(
            type, vminq_s8(vmaxq_s8(codes[p], vdupq_n_s8(coding->min)), vdupq_n_s8(coding->max)));
}

// Writes fewer than sixteen codes.
OPCOV_INLINE void opcov_store_some_codes(int8_t *y, int8x16_t codes, ptrdiff_t count) {
    int8x8_t rest = vget_low_s8(codes);
    if (count & 8) {
        vst1_s8(y, rest);
        rest = vget_high_s8(codes);
        y += 8;
    }
    if ((count & 7) == 0)
        return;
    uint64_t bytes = vget_lane_u64(vreinterpret_u64_s8(rest), 0);
    OPCOV_UNROLL
    for (int size = 4; size > 0; size /= 2)
        if (count & size) {
            memcpy(y, &bytes, (size_t)size);
            bytes >>= 8 * size;
            y += size;
        }
}

// Writes min(left, 4 * vectors) codes of each pixel, from `unit` on.
OPCOV_INLINE void opcov_store_tile(opcov_code_type type, int pixels, int vectors, opcov_sums *sums,
                                   const opcov_scaling *scaling, const opcov_coding *coding, char *const *y,
                                   ptrdiff_t unit, ptrdiff_t left) {
    int8x16_t codes[OPCOV_TILE_PIXELS];
    opcov_rescale_tile(pixels, vectors, sums, scaling, coding->is_steep);
    opcov_narrow_tile(type, pixels, vectors, sums, coding, codes);
    if (__builtin_expect(left >= 4L * vectors, 1)) {
        OPCOV_FOR (p, pixels)
            if (vectors == 4)
                vst1q_s8((int8_t *)y[p] + unit, codes[p]);
            else
                vst1_s8((int8_t *)y[p] + unit, vget_low_s8(codes[p]));
    } else {
        OPCOV_FOR (p, pixels)
            opcov_store_some_codes((int8_t *)y[p] + unit, codes[p], left);
    }
}

#endif
