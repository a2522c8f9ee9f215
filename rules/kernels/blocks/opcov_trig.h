// What sin, cos and tan share: the reduction of an angle by multiples of pi, and a polynomial for the sine.
#ifndef OPCOV_TRIG_H
#define OPCOV_TRIG_H

#include "opcov_polynomial.h"

#include <stdint.h>

#define OPCOV_PI 3.14159265358979323846

// Up to here three floats hold enough of pi.
#define OPCOV_TRIG_NEAR 0x1p16f

// Adding this rounds to an integer, and leaves that in the low bits.
#define OPCOV_TRIG_SHIFT 0x1.8p23f

// All are positive, so that -0 stays -0.
static const float OPCOV_PI_PARTS[] = {0x1.921fb4p1f, 0x1.4442dp-23f, 0x1.84698ap-47f};

// The bits of 1 / (2 pi), after a word of zeros.
static const uint32_t OPCOV_TURN_BITS[] = {0,          683565275, 2475754826, 2131351028,
                                           2102212464, 920167782, 1326507024, 2140428522};

// (sin(r) - r) / r^3, in r^2.
static const opcov_terms OPCOV_SIN_TERMS =
    OPCOV_TERMS(-0x1.55554ap-3f, 0x1.110e9p-7f, -0x1.9f6412p-13f, 0x1.5d17e8p-19f);

// The angle n * step + r, of which the lowest bit of `count` is that of n.
typedef struct {
    float32x4_t r;
    uint32x4_t count;
} opcov_angle;

// x - n * pi.
OPCOV_INLINE float32x4_t opcov_reduce_by_pi(float32x4_t x, float32x4_t n) {
    x = vfmsq_f32(x, n, opcov_splat(OPCOV_PI_PARTS[0]));
    x = vfmsq_f32(x, n, opcov_splat(OPCOV_PI_PARTS[1]));
    return vfmsq_f32(x, n, opcov_splat(OPCOV_PI_PARTS[2]));
}

// The fraction of x / (2 pi) in units of 2^-64, for |x| >= 1 (Payne and Hanek's reduction).
// Only 96 bits of 1 / (2 pi) matter: those before them give whole turns.
static inline uint64_t opcov_turn_fraction(uint32_t bits) {
    const int exponent = (int)(bits >> 23 & 0xff);
    const int first = (exponent > 127 ? exponent : 127) - 150 + 32;
    const uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
    uint64_t products[3];
    for (int i = 0; i < 3; i++) {
        const uint32_t *words = OPCOV_TURN_BITS + first / 32 + i;
        products[i] = mantissa * (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - first % 32));
    }
    const uint64_t fraction = (products[0] << 32) + products[1] + (products[2] >> 32);
    return bits >> 31 ? 0 - fraction : fraction;
}

// Reduces x + quarters * pi / 2 by steps of 2 pi / 2^halvings, for |x| >= 1. An infinite x gives NaN.
OPCOV_NOINLINE opcov_angle opcov_reduce_far(float32x4_t x, int quarters, int halvings) {
    uint32_t bits[4], counts[4];
    float angles[4];
    vst1q_u32(bits, opcov_bits(x));
    for (int i = 0; i < 4; i++) {
        const uint64_t turn = opcov_turn_fraction(bits[i]) + ((uint64_t)quarters << 62);
        const int64_t rest = (int64_t)(turn << halvings);
        counts[i] = (uint32_t)(turn >> (64 - halvings)) + (rest < 0);
        angles[i] = (float)((double)rest * (OPCOV_PI * 0x1p-63 / (1 << halvings)));
    }
    const opcov_angle angle = {vfmaq_f32(vld1q_f32(angles), x, opcov_splat(0.0f)), vld1q_u32(counts)};
    return angle;
}

// The cube of -0 is +0 here, so that taking a multiple of it from -0 leaves -0.
OPCOV_INLINE float32x4_t opcov_cube(float32x4_t r, float32x4_t r2) {
    return vfmaq_f32(opcov_splat(0.0f), r, r2);
}

// sin(n * pi + r), for |r| up to a little past pi / 2.
OPCOV_INLINE float32x4_t opcov_sin_reduced(opcov_angle angle) {
    const float32x4_t r = angle.r, r2 = vmulq_f32(r, r);
    const float32x4_t r3 = opcov_cube(r, r2);
    const float32x4_t sine = vfmaq_f32(r, r3, opcov_polynomial(&OPCOV_SIN_TERMS, r2, vmulq_f32(r2, r2)));
    return opcov_from_bits(veorq_u32(opcov_bits(sine), vshlq_n_u32(angle.count, 31)));
}

#endif
