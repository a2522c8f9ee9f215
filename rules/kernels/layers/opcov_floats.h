// Arrays of f32, f16 or bf16, read and written as f32. The type is a constant wherever these are inlined, so
// one tile serves all three and no test of it remains. ARMv8.0 is enough.
#ifndef OPCOV_FLOATS_H
#define OPCOV_FLOATS_H

#include "opcov_layer.h"

#include <string.h>

typedef enum { OPCOV_FLOAT_f32, OPCOV_FLOAT_f16, OPCOV_FLOAT_bf16 } opcov_float_type;

OPCOV_INLINE ptrdiff_t opcov_float_size(opcov_float_type type) {
    return type == OPCOV_FLOAT_f32 ? 4 : 2;
}

OPCOV_INLINE const void *opcov_floats_at(opcov_float_type type, const void *x, ptrdiff_t index) {
    return (const char *)x + index * opcov_float_size(type);
}

OPCOV_INLINE void *opcov_results_at(opcov_float_type type, void *y, ptrdiff_t index) {
    return (char *)y + index * opcov_float_size(type);
}

OPCOV_INLINE float32x4_t opcov_from_halves(opcov_float_type type, uint16x4_t bits) {
    return type == OPCOV_FLOAT_f16 ? vcvt_f32_f16(vreinterpret_f16_u16(bits))
                                   : opcov_from_bits(vshll_n_u16(bits, 16));
}

// The first four of eight, or the last.
OPCOV_INLINE float32x4_t opcov_from_eight_halves(opcov_float_type type, uint8x16_t bytes, int last) {
    if (!last)
        return opcov_from_halves(type, vget_low_u16(vreinterpretq_u16_u8(bytes)));
    return type == OPCOV_FLOAT_f16 ? vcvt_high_f32_f16(vreinterpretq_f16_u8(bytes))
                                   : opcov_from_bits(vshll_high_n_u16(vreinterpretq_u16_u8(bytes), 16));
}

// Rounds to nearest, with ties to even. The carry would turn some NaNs of bf16 into numbers.
OPCOV_INLINE uint16x4_t opcov_to_halves(opcov_float_type type, float32x4_t v) {
    if (type == OPCOV_FLOAT_f16)
        return vreinterpret_u16_f16(vcvt_f16_f32(v));
    const uint32x4_t bits = vbslq_u32(vceqq_f32(v, v), opcov_bits(v), vdupq_n_u32(0x7fc00000));
    return vaddhn_u32(bits, vsraq_n_u32(vdupq_n_u32(0x7fff), vshlq_n_u32(bits, 15), 31));
}

// Bytes may alias anything, so these loads and stores hold for every type of 16 bits.
OPCOV_INLINE float32x4_t opcov_load_floats(opcov_float_type type, const void *x) {
    if (type == OPCOV_FLOAT_f32)
        return vld1q_f32((const float *)x);
    return opcov_from_halves(type, vreinterpret_u16_u8(vld1_u8((const uint8_t *)x)));
}

OPCOV_INLINE void opcov_store_floats(opcov_float_type type, void *y, float32x4_t v) {
    if (type == OPCOV_FLOAT_f32)
        vst1q_f32((float *)y, v);
    else
        vst1_u8((uint8_t *)y, vreinterpret_u8_u16(opcov_to_halves(type, v)));
}

// One element, in every lane.
OPCOV_INLINE float32x4_t opcov_load_float(opcov_float_type type, const void *x) {
    if (type == OPCOV_FLOAT_f32)
        return vld1q_dup_f32((const float *)x);
    uint16_t bits;
    memcpy(&bits, x, sizeof bits);
    return opcov_from_halves(type, vdup_n_u16(bits));
}

// Reads min(left, 4) elements, at least one. Spare lanes are zero.
OPCOV_INLINE float32x4_t opcov_load_some_floats(opcov_float_type type, const void *x, ptrdiff_t left) {
    if (left >= 4)
        return opcov_load_floats(type, x);
    float32x4_t v = vcopyq_laneq_f32(opcov_splat(0.0f), 0, opcov_load_float(type, x), 0);
    if (left > 1)
        v = vcopyq_laneq_f32(v, 1, opcov_load_float(type, opcov_floats_at(type, x, 1)), 0);
    if (left > 2)
        v = vcopyq_laneq_f32(v, 2, opcov_load_float(type, opcov_floats_at(type, x, 2)), 0);
    return v;
}

OPCOV_INLINE void opcov_store_some_floats(opcov_float_type type, void *y, float32x4_t v, ptrdiff_t left) {
    if (left >= 4) {
        opcov_store_floats(type, y, v);
    } else if (type == OPCOV_FLOAT_f32) {
        opcov_store_part_f32((float *)y, v, (size_t)left);
    } else {
        uint64_t bits = vget_lane_u64(vreinterpret_u64_u16(opcov_to_halves(type, v)), 0);
        for (ptrdiff_t i = 0; i < left; i++, bits >>= 16) {
            const uint16_t half = (uint16_t)bits;
            memcpy(opcov_results_at(type, y, i), &half, sizeof half);
        }
    }
}

// The first 4 * `vectors` elements of a tile's row. The other vectors are zero.
OPCOV_INLINE opcov_f32_group opcov_load_row(opcov_float_type type, int vectors, const void *x) {
    opcov_f32_group row;
    OPCOV_FOR (v, 4)
        if (v >= vectors)
            row.val[v] = opcov_splat(0.0f);
        else if (type == OPCOV_FLOAT_f32 || vectors == 1)
            row.val[v] = opcov_load_floats(type, opcov_floats_at(type, x, 4L * v));
        else
            row.val[v] = opcov_from_eight_halves(type, vld1q_u8((const uint8_t *)x + v / 2 * 16L), v % 2);
    return row;
}

// As opcov_load_row, and moves `*x` on by `step` bytes.
OPCOV_INLINE opcov_f32_group opcov_take_row(opcov_float_type type, int vectors, int bank, const char **x,
                                            ptrdiff_t step) {
    if (type != OPCOV_FLOAT_f32 || vectors < 4) {
        const opcov_f32_group row = opcov_load_row(type, vectors, *x);
        *x += step;
        return row;
    }
    const opcov_bytes bytes = opcov_load_and_step(bank, x, step);
    const opcov_f32_group row = {{vreinterpretq_f32_s8(bytes.val[0]), vreinterpretq_f32_s8(bytes.val[1]),
                                  vreinterpretq_f32_s8(bytes.val[2]), vreinterpretq_f32_s8(bytes.val[3])}};
    return row;
}

// Starts each pixel's sums from the same row. Loading it again takes fewer instructions than copying it.
OPCOV_INLINE void opcov_start_tile(opcov_float_type type, int pixels, int vectors, const void *row,
                                   opcov_f32_group *sums) {
    OPCOV_FOR (p, pixels) {
        OPCOV_KEEP(row);
        sums[p] = type == OPCOV_FLOAT_f32 || p == 0 ? opcov_load_row(type, vectors, row) : sums[0];
    }
}

// Reads min(left, 16) elements. Spare lanes are zero.
OPCOV_INLINE opcov_f32_group opcov_load_some_row(opcov_float_type type, const void *x, ptrdiff_t left) {
    if (left >= OPCOV_TILE_UNITS)
        return opcov_load_row(type, 4, x);
    opcov_f32_group row;
    OPCOV_UNROLL
    for (ptrdiff_t at = 0; at < OPCOV_TILE_UNITS; at += 4)
        row.val[at / 4] = at < left ? opcov_load_some_floats(type, opcov_floats_at(type, x, at), left - at)
                                    : opcov_splat(0.0f);
    return row;
}

OPCOV_INLINE void opcov_store_row(opcov_float_type type, int vectors, void *y, opcov_f32_group row) {
    OPCOV_KEEP(y); // so that the stores pair up
    OPCOV_FOR (v, vectors)
        opcov_store_floats(type, opcov_results_at(type, y, 4L * v), row.val[v]);
}

// Writes min(left, 16) elements.
OPCOV_INLINE void opcov_store_some_row(opcov_float_type type, void *y, opcov_f32_group row, ptrdiff_t left) {
    if (left >= OPCOV_TILE_UNITS) {
        opcov_store_row(type, 4, y, row);
        return;
    }
    if (left & 8) {
        opcov_store_row(type, 2, y, row);
        y = opcov_results_at(type, y, 8);
        row.val[0] = row.val[2];
        row.val[1] = row.val[3];
    }
    if (left & 4) {
        opcov_store_floats(type, y, row.val[0]);
        y = opcov_results_at(type, y, 4);
        row.val[0] = row.val[1];
    }
    if (left & 3)
        opcov_store_some_floats(type, y, row.val[0], left & 3);
}

// A strip is 16 neighbouring columns if `vectors` is 4, and else min(left, 4). Moves `*x` on by `step` bytes.
OPCOV_INLINE opcov_f32_group opcov_take_strip(opcov_float_type type, int vectors, const char **x,
                                              ptrdiff_t step, ptrdiff_t left) {
    if (vectors == 4)
        return opcov_take_row(type, 4, 0, x, step);
    opcov_f32_group strip = opcov_load_row(type, 0, NULL);
    strip.val[0] = opcov_load_some_floats(type, *x, left);
    *x += step;
    return strip;
}

OPCOV_INLINE void opcov_store_strip(opcov_float_type type, int vectors, void *y, opcov_f32_group strip,
                                    ptrdiff_t left) {
    if (vectors == 4)
        opcov_store_row(type, 4, y, strip);
    else
        opcov_store_some_floats(type, y, strip.val[0], left);
}

// A fused clamp, which passes NaN on.
typedef struct {
    float min, max;
    int applies;
} opcov_clamp;

OPCOV_INLINE opcov_clamp opcov_clamp_to(float min, float max) {
    const opcov_clamp clamp = {min, max, min > -INFINITY || max < INFINITY};
    return clamp;
}

OPCOV_INLINE opcov_clamp opcov_no_clamp(void) {
    return opcov_clamp_to(-INFINITY, INFINITY);
}

OPCOV_INLINE void opcov_clamp_tile(int pixels, int vectors, opcov_f32_group *sums, const opcov_clamp *clamp) {
    if (!clamp->applies)
        return;
    OPCOV_FOR (p, pixels)
        OPCOV_FOR (v, vectors)
            sums[p].val[v] =
                vminq_f32(vmaxq_f32(sums[p].val[v], opcov_splat(clamp->min)), opcov_splat(clamp->max));
}

#endif
