// The product of signed codes: 4 pixels by 16 units in sixteen registers of 32-bit sums. The compiler's flags
// choose the instruction: smmla with +i8mm, sdot with +dotprod, and else smlal on widened codes. None of them
// can overflow on -128 times -128.
#ifndef OPCOV_TILE_CODES_H
#define OPCOV_TILE_CODES_H

#include "opcov_region.h"
#include "opcov_rescale.h"

// A panel is [terms / LANE_TERMS][16 units][LANE_TERMS]. A run is taken in long steps, and then in short
// ones.
#if defined(__ARM_FEATURE_MATMUL_INT8)
enum { OPCOV_LANE_TERMS = 8, OPCOV_SHORT_STEP = 8, OPCOV_LONG_STEP = 16 };
#elif defined(__ARM_FEATURE_DOTPROD)
enum { OPCOV_LANE_TERMS = 4, OPCOV_SHORT_STEP = 4, OPCOV_LONG_STEP = 16 };
#else
enum { OPCOV_LANE_TERMS = 1, OPCOV_SHORT_STEP = 4, OPCOV_LONG_STEP = 8 };
#endif

// smlal's weights lose their zero point as they widen. The others leave it to opcov_sum_inputs.
enum { OPCOV_WIDENS = OPCOV_LANE_TERMS == 1 };

// Reads 4, 8 or 16 codes into the first lanes.
OPCOV_INLINE int8x16_t opcov_load_codes(int count, const int8_t *x) {
    if (count == 16)
        return vld1q_s8(x);
    if (count == 8)
        return vcombine_s8(vld1_s8(x), vdup_n_s8(0));
#ifdef __clang__
    int32_t four;
    memcpy(&four, x, sizeof four);
    return vreinterpretq_s8_s32(vdupq_n_s32(four));
#else
    float four; // gcc would spend an instruction on the other lanes
    int8x16_t codes;
    memcpy(&four, x, sizeof four);
    __asm__("" : "=w"(codes) : "0"(four));
    return codes;
#endif
}

// 16 * `vectors` codes of a panel, of the 64 that it moves past.
OPCOV_INLINE opcov_bytes opcov_load_weights(int vectors, int bank, const char **panel) {
    if (vectors == 4)
        return opcov_load_and_step(bank, panel, 64);
    const int8_t *from = (const int8_t *)*panel;
    const opcov_bytes half = {{vld1q_s8(from), vld1q_s8(from + 16), vdupq_n_s8(0), vdupq_n_s8(0)}};
    *panel += 64;
    return half;
}

#if defined(__ARM_FEATURE_MATMUL_INT8)

// smmla sums two pixels by two units in a register. So the sums of a pair of pixels lie in sums[pair] for the
// first eight units, and in sums[pair + 1] for the rest, until opcov_finish_sums sorts them.
OPCOV_INLINE void opcov_start_sums(int pixels, const int32_t *bias, opcov_sums *sums) {
    OPCOV_UNROLL
    for (ptrdiff_t at = 0; at < OPCOV_TILE_UNITS; at += 2) {
        int64_t two;
        memcpy(&two, bias + at, sizeof two);
        OPCOV_UNROLL
        for (int pair = 0; pair < pixels; pair += 2)
            sums[pair + at / 8].val[at / 2 % 4] = vreinterpretq_s32_s64(vdupq_n_s64(two));
    }
}

OPCOV_INLINE int8x16_t opcov_pair_up(int half, int8x16_t a, int8x16_t b) {
    const int64x2_t first = vreinterpretq_s64_s8(a), second = vreinterpretq_s64_s8(b);
    return vreinterpretq_s8_s64(half ? vzip2q_s64(first, second) : vzip1q_s64(first, second));
}

OPCOV_INLINE void opcov_add_terms(int pixels, int vectors, int terms, const int8x16_t *inputs,
                                  const char **panel, int8x16_t weight_zero, opcov_sums *sums) {
    (void)weight_zero;
    OPCOV_FOR (half, terms / 8) {
        OPCOV_FOR (side, vectors / 2) {
            const opcov_bytes weights = opcov_load_weights(4, side, panel);
            OPCOV_UNROLL
            for (int pair = 0; pair < pixels; pair += 2) {
                const int8x16_t both = opcov_pair_up(half, inputs[pair], inputs[pair + (pixels > 1)]);
                OPCOV_FOR (v, 4)
                    sums[pair + side].val[v] = vmmlaq_s32(sums[pair + side].val[v], both, weights.val[v]);
            }
        }
        *panel += vectors == 4 ? 0 : 64;
    }
}

OPCOV_INLINE void opcov_finish_sums(int pixels, opcov_sums *sums) {
    OPCOV_UNROLL
    for (int pair = 0; pair < pixels; pair += 2) {
        const opcov_sums sides[2] = {sums[pair], sums[pair + 1]};
        OPCOV_FOR (at, 8) {
            const int pixel = at / 4, v = at % 4, from = v % 2 * 2;
            sums[pair + pixel].val[v] =
                vreinterpretq_s32_s8(opcov_pair_up(pixel, vreinterpretq_s8_s32(sides[v / 2].val[from]),
                                                   vreinterpretq_s8_s32(sides[v / 2].val[from + 1])));
        }
    }
}

#else

OPCOV_INLINE void opcov_start_sums(int pixels, const int32_t *bias, opcov_sums *sums) {
    opcov_start_from_bias(pixels, bias, sums);
}

OPCOV_INLINE void opcov_finish_sums(int pixels, const opcov_sums *sums) {
    (void)pixels;
    (void)sums;
}

#if defined(__ARM_FEATURE_DOTPROD)

// Given the intrinsic, gcc copies the sums from register to register.
#ifdef __clang__
#define OPCOV_DOT(sum, weights, inputs, lane) ((sum) = vdotq_laneq_s32(sum, weights, inputs, lane))
#else
#define OPCOV_DOT(sum, weights, inputs, lane)                                                                \
    __asm__("sdot %0.4s, %1.16b, %2.4b[" #lane "]" : "+w"(sum) : "w"(weights), "w"(inputs))
#endif

OPCOV_INLINE int32x4_t opcov_dot_lane(int32x4_t sum, int8x16_t weights, int8x16_t inputs, int lane) {
    if (lane == 0)
        OPCOV_DOT(sum, weights, inputs, 0);
    else if (lane == 1)
        OPCOV_DOT(sum, weights, inputs, 1);
    else if (lane == 2)
        OPCOV_DOT(sum, weights, inputs, 2);
    else
        OPCOV_DOT(sum, weights, inputs, 3);
    return sum;
}

OPCOV_INLINE void opcov_add_terms(int pixels, int vectors, int terms, const int8x16_t *inputs,
                                  const char **panel, int8x16_t weight_zero, opcov_sums *sums) {
    (void)weight_zero;
    opcov_bytes ahead = opcov_load_weights(vectors, 0, panel);
    OPCOV_FOR (lane, terms / 4) {
        const opcov_bytes weights = ahead;
        if (lane + 1 < terms / 4)
            ahead = opcov_load_weights(vectors, (lane + 1) % 2, panel);
        OPCOV_FOR (v, vectors)
            OPCOV_FOR (p, pixels)
                sums[p].val[v] = opcov_dot_lane(sums[p].val[v], weights.val[v], inputs[p], lane);
    }
}

#else

// Given the intrinsics, gcc copies the sums from register to register.
// clang-format off
#ifdef __clang__
#define OPCOV_MLA(sum, weights, half, inputs, lane) \
    ((half) ? vmlal_high_laneq_s16(sum, weights, inputs, lane) : vmlal_laneq_s16(sum, vget_low_s16(weights), inputs, lane))
#else
#define OPCOV_MLA(sum, weights, half, inputs, lane) __extension__({                                 \
    if (half)                                                                                       \
        __asm__("smlal2 %0.4s, %1.8h, %2.h[" #lane "]" : "+w"(sum) : "w"(weights), "x"(inputs));    \
    else                                                                                            \
        __asm__("smlal %0.4s, %1.4h, %2.h[" #lane "]" : "+w"(sum) : "w"(weights), "x"(inputs));     \
    sum; })
#endif
// clang-format on

// Adds one half of `weights` times a lane of `inputs`.
OPCOV_INLINE int32x4_t opcov_mla_lane(int32x4_t sum, int16x8_t weights, int half, int16x8_t inputs,
                                      int lane) {
    return lane == 0   ? OPCOV_MLA(sum, weights, half, inputs, 0)
           : lane == 1 ? OPCOV_MLA(sum, weights, half, inputs, 1)
           : lane == 2 ? OPCOV_MLA(sum, weights, half, inputs, 2)
           : lane == 3 ? OPCOV_MLA(sum, weights, half, inputs, 3)
           : lane == 4 ? OPCOV_MLA(sum, weights, half, inputs, 4)
           : lane == 5 ? OPCOV_MLA(sum, weights, half, inputs, 5)
           : lane == 6 ? OPCOV_MLA(sum, weights, half, inputs, 6)
                       : OPCOV_MLA(sum, weights, half, inputs, 7);
}

OPCOV_INLINE void opcov_add_terms(int pixels, int vectors, int terms, const int8x16_t *inputs,
                                  const char **panel, int8x16_t weight_zero, opcov_sums *sums) {
    OPCOV_UNROLL
    for (int first = 0; first < terms; first += 4) {
        const opcov_bytes rows = opcov_load_weights(4, 0, panel);
        OPCOV_FOR (term, 4) {
            const int16x8_t weights[2] = {vsubl_s8(vget_low_s8(rows.val[term]), vget_low_s8(weight_zero)),
                                          vsubl_high_s8(rows.val[term], weight_zero)};
            OPCOV_FOR (p, pixels) {
                const int16x8_t wide = vmovl_s8(vget_low_s8(inputs[p]));
                OPCOV_FOR (v, vectors)
                    sums[p].val[v] =
                        opcov_mla_lane(sums[p].val[v], weights[v / 2], v % 2, wide, first + term);
            }
        }
    }
}

#endif
#endif

// Adds a step's terms, whose inputs are `offset` into each pixel's.
OPCOV_INLINE void opcov_code_step(int pixels, int vectors, int terms, const opcov_pixels *at,
                                  ptrdiff_t *offset, const char **panel, int8x16_t weight_zero,
                                  opcov_sums *sums) {
    int8x16_t inputs[OPCOV_TILE_PIXELS];
    OPCOV_FOR (p, pixels)
        inputs[p] = opcov_load_codes(terms, (const int8_t *)at->x[p] + *offset);
    *offset += terms;
    OPCOV_KEEP(*offset);
    opcov_add_terms(pixels, vectors, terms, inputs, panel, weight_zero, sums);
}

// What the tiles of a band share. Every pixel's terms are runs of one length, at these offsets from its
// first.
typedef struct {
    const ptrdiff_t *runs, *runs_end;
    ptrdiff_t length, padded_length; // the second in whole short steps
    const char *panels;              // each an opcov_scaling and its weights
    ptrdiff_t units;
    opcov_coding coding;
} opcov_code_tiling;

// The sum of a pixel's inputs, which the weights' zero point multiplies. Only for staged inputs.
OPCOV_INLINE int32_t opcov_sum_inputs(const opcov_code_tiling *tiling, const int8_t *x) {
    static const int8_t LANES[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const ptrdiff_t last = (tiling->length - 1) & -16;
    const int8x16_t in_run =
        vreinterpretq_s8_u8(vcltq_s8(vld1q_s8(LANES), vdupq_n_s8((int8_t)(tiling->length - last))));
    int32x4_t sum = vdupq_n_s32(0);
    for (const ptrdiff_t *run = tiling->runs; run < tiling->runs_end; run++) {
        for (ptrdiff_t i = 0; i < last; i += 16)
            sum = vpadalq_s16(sum, vpaddlq_s8(vld1q_s8(x + *run + i)));
        sum = vpadalq_s16(sum, vpaddlq_s8(vandq_s8(vld1q_s8(x + *run + last), in_run)));
    }
    return vaddvq_s32(sum);
}

// Returns the next panel.
OPCOV_INLINE const char *opcov_code_tile(opcov_code_type type, int pixels, int vectors,
                                         const opcov_code_tiling *tiling, const opcov_pixels *at,
                                         const int32_t *input_sums, const char *panel, ptrdiff_t unit) {
    const opcov_scaling *scaling = (const opcov_scaling *)(const void *)panel;
    const int8x16_t weight_zero =
        vdupq_n_s8((int8_t)(type == OPCOV_CODE_q8 ? tiling->coding.weight_zero : 0));
    opcov_sums sums[OPCOV_TILE_PIXELS];
    OPCOV_KEEP(unit);
    opcov_start_sums(pixels, scaling->bias, sums);
    panel += sizeof *scaling;
    for (const ptrdiff_t *run = tiling->runs; run < tiling->runs_end; run++) {
        ptrdiff_t offset = *run;
        const ptrdiff_t long_end = offset + (tiling->padded_length & -OPCOV_LONG_STEP),
                        end = offset + tiling->padded_length;
        while (offset < long_end)
            opcov_code_step(pixels, vectors, OPCOV_LONG_STEP, at, &offset, &panel, weight_zero, sums);
        while (offset < end)
            opcov_code_step(pixels, vectors, OPCOV_SHORT_STEP, at, &offset, &panel, weight_zero, sums);
    }
    opcov_finish_sums(pixels, sums);
    if (type == OPCOV_CODE_q8 && !OPCOV_WIDENS) {
        OPCOV_FOR (p, pixels)
            OPCOV_FOR (v, vectors)
                sums[p].val[v] =
                    vmlsq_n_s32(sums[p].val[v], vdupq_n_s32(input_sums[p]), tiling->coding.weight_zero);
    }
    opcov_store_tile(type, pixels, vectors, sums, scaling, &tiling->coding, at->y, unit,
                     tiling->units - unit);
    return panel;
}

OPCOV_INLINE void opcov_code_tiles(opcov_code_type type, int pixels, const opcov_code_tiling *tiling,
                                   opcov_walk *walk) {
    const opcov_pixels at = opcov_take_pixels(walk, pixels);
    int32_t input_sums[OPCOV_TILE_PIXELS] = {0};
    if (type == OPCOV_CODE_q8 && !OPCOV_WIDENS) {
        OPCOV_FOR (p, pixels)
            input_sums[p] = opcov_sum_inputs(tiling, (const int8_t *)at.x[p]);
    }
    const char *panel = tiling->panels;
    ptrdiff_t unit = 0;
    for (; unit < tiling->units - (pixels > 1 ? OPCOV_TILE_UNITS / 2 : 0); unit += OPCOV_TILE_UNITS)
        panel = opcov_code_tile(type, pixels, 4, tiling, &at, input_sums, panel, unit);
    if (pixels > 1 && unit < tiling->units)
        opcov_code_tile(type, pixels, 2, tiling, &at, input_sums, panel, unit);
}

OPCOV_INLINE void opcov_tile_codes(opcov_code_type type, opcov_code_tiling tiling, opcov_walk walk) {
    while (walk.left >= OPCOV_TILE_PIXELS)
        opcov_code_tiles(type, OPCOV_TILE_PIXELS, &tiling, &walk);
    while (walk.left > 0)
        opcov_code_tiles(type, 1, &tiling, &walk);
}

OPCOV_TILED void opcov_tile_qs8(const opcov_code_tiling *tiling, const opcov_walk *walk) {
    opcov_tile_codes(OPCOV_CODE_qs8, *tiling, *walk);
}

OPCOV_TILED void opcov_tile_q8(const opcov_code_tiling *tiling, const opcov_walk *walk) {
    opcov_tile_codes(OPCOV_CODE_q8, *tiling, *walk);
}

// Some panels, for all the pixels of a band that has no padding.
OPCOV_INLINE void opcov_multiply_codes(opcov_code_type type, const opcov_part *band,
                                       const opcov_code_tiling *tiling, const int8_t *x, int8_t *y) {
    const opcov_region region = opcov_whole_region(band);
    const opcov_walk walk = opcov_walk_of(band, &region, x, 1, y, 1);
    if (type == OPCOV_CODE_qs8)
        opcov_tile_qs8(tiling, &walk);
    else
        opcov_tile_q8(tiling, &walk);
}

#endif
