// Logarithms. An argument is reduced to 2^n * (1 + f) with 1 + f in [sqrt(1/2), sqrt(2)], and log(1 + f) is a
// polynomial.
#ifndef OPCOV_LOG_H
#define OPCOV_LOG_H

#include "opcov_polynomial.h"

// (log(1 + f) - f) / f^2.
static const opcov_terms OPCOV_LOG_TERMS =
    OPCOV_TERMS(-0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004b4p-2f, 0x1.98d2a8p-3f, -0x1.5358e8p-3f,
                0x1.31825ep-3f, -0x1.252096p-3f, 0x1.6618dep-4f);

// The value n * log(2) + rest.
typedef struct {
    float32x4_t n, rest;
} opcov_log_parts;

// n, in the place of a float's exponent.
OPCOV_INLINE uint32x4_t opcov_log_exponent(float32x4_t x) {
    const uint32x4_t offset = vsubq_u32(opcov_bits(x), opcov_bits(opcov_splat(0.70710678f)));
    return vandq_u32(offset, vdupq_n_u32(0xff800000));
}

OPCOV_INLINE float32x4_t opcov_lower_exponent(float32x4_t x, uint32x4_t exponent) {
    return opcov_from_bits(vsubq_u32(opcov_bits(x), exponent));
}

OPCOV_INLINE opcov_log_parts opcov_split_reduced(uint32x4_t exponent, float32x4_t f) {
    const float32x4_t f2 = vmulq_f32(f, f);
    const opcov_log_parts parts = {vcvtq_n_f32_s32(vreinterpretq_s32_u32(exponent), 23),
                                   vfmaq_f32(f, f2, opcov_polynomial(&OPCOV_LOG_TERMS, f, f2))};
    return parts;
}

// Whether x is anything but a positive normal float.
OPCOV_INLINE uint32x4_t opcov_log_is_rare(float32x4_t x) {
    return vcgeq_u32(vsubq_u32(opcov_bits(x), vdupq_n_u32(0x00800000)), vdupq_n_u32(0x7f000000));
}

// log(x), for a positive normal x.
OPCOV_INLINE opcov_log_parts opcov_split_log(float32x4_t x) {
    const uint32x4_t exponent = opcov_log_exponent(x);
    return opcov_split_reduced(exponent, vsubq_f32(opcov_lower_exponent(x, exponent), opcov_splat(1.0f)));
}

// log(x), for every x.
OPCOV_INLINE opcov_log_parts opcov_split_any_log(float32x4_t x) {
    const uint32x4_t is_tiny = vcltq_f32(x, opcov_splat(0x1p-126f));
    opcov_log_parts parts = opcov_split_log(vbslq_f32(is_tiny, vmulq_f32(x, opcov_splat(0x1p24f)), x));
    parts.n = vbslq_f32(is_tiny, vsubq_f32(parts.n, opcov_splat(24.0f)), parts.n);
    parts.n = vbslq_f32(vcltq_f32(x, opcov_splat(INFINITY)), parts.n, x);
    parts.n = vbslq_f32(vceqzq_f32(x), opcov_splat(-INFINITY), parts.n);
    parts.n = vbslq_f32(vcltzq_f32(x), opcov_splat(NAN), parts.n);
    return parts;
}

OPCOV_INLINE float32x4_t opcov_log_value(opcov_log_parts parts) {
    return vfmaq_f32(parts.rest, parts.n, opcov_splat(0.69314718f));
}

// log(x), for every x.
OPCOV_INLINE float32x4_t opcov_log(float32x4_t x) {
    return opcov_log_value(opcov_split_any_log(x));
}

// log(1 + x), for -1 < x < 2^126. The rounded sum only chooses n; f comes from x itself.
OPCOV_INLINE float32x4_t opcov_log1p(float32x4_t x) {
    const float32x4_t one = opcov_splat(1.0f);
    const uint32x4_t exponent = opcov_log_exponent(vaddq_f32(x, one));
    const float32x4_t scale = opcov_lower_exponent(one, exponent);
    return opcov_log_value(opcov_split_reduced(exponent, vfmaq_f32(vsubq_f32(scale, one), x, scale)));
}

// log(2 * x), for every x.
OPCOV_INLINE float32x4_t opcov_log_of_twice(float32x4_t x) {
    opcov_log_parts parts = opcov_split_any_log(x);
    parts.n = vaddq_f32(parts.n, opcov_splat(1.0f));
    return opcov_log_value(parts);
}

#endif
