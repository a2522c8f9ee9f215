// a^b, as 2^(b * log2(a)) with the exponent in double precision.
#ifndef OPCOV_POW_H
#define OPCOV_POW_H

#include "opcov_exp.h"

// log2((1 + s) / (1 - s)) / s, in s^2.
static const double OPCOV_POW_TERMS[] = {0x1.71547652bee11p1, 0x1.ec709d12a7143p-1, 0x1.27778008c1a41p-1,
                                         0x1.a58d78cc6ba73p-2, 0x1.5ce98afa0db27p-2};

// b * log2(a), for a positive finite a.
OPCOV_INLINE float64x2_t opcov_pow_exponent(float64x2_t a, float64x2_t b) {
    const int64x2_t bits = vreinterpretq_s64_f64(a);
    const int64x2_t n = vshrq_n_s64(vsubq_s64(bits, vreinterpretq_s64_f64(vdupq_n_f64(0.70710678))), 52);
    const float64x2_t m = vreinterpretq_f64_s64(vsubq_s64(bits, vshlq_n_s64(n, 52)));
    const float64x2_t s = vdivq_f64(vsubq_f64(m, vdupq_n_f64(1)), vaddq_f64(m, vdupq_n_f64(1)));
    const float64x2_t s2 = vmulq_f64(s, s);
    float64x2_t sum = vdupq_n_f64(OPCOV_POW_TERMS[4]);
#pragma GCC unroll 4
    for (int i = 3; i >= 0; i--)
        sum = vfmaq_f64(vdupq_n_f64(OPCOV_POW_TERMS[i]), s2, sum);
    const float64x2_t exponent = vmulq_f64(b, vfmaq_f64(vcvtq_f64_s64(n), s, sum));
    return vminq_f64(vmaxq_f64(exponent, vdupq_n_f64(-200)), vdupq_n_f64(200));
}

// a^b, for a positive finite a and a finite b.
OPCOV_INLINE float32x4_t opcov_positive_pow(float32x4_t a, float32x4_t b) {
    const float64x2_t low = opcov_pow_exponent(vcvt_f64_f32(vget_low_f32(a)), vcvt_f64_f32(vget_low_f32(b)));
    const float64x2_t high = opcov_pow_exponent(vcvt_high_f64_f32(a), vcvt_high_f64_f32(b));
    const float64x2_t low_n = vrndnq_f64(low), high_n = vrndnq_f64(high);
    const float32x4_t n = vcvt_high_f32_f64(vcvt_f32_f64(low_n), high_n);
    const float32x4_t f = vcvt_high_f32_f64(vcvt_f32_f64(vsubq_f64(low, low_n)), vsubq_f64(high, high_n));
    return opcov_exp_times(opcov_split_fraction(vaddq_f32(n, opcov_splat(OPCOV_EXP_SHIFT)), f),
                           opcov_splat(1.0f));
}

// a^b for every a and b, with the special cases of C's Annex F.
OPCOV_INLINE float32x4_t opcov_pow(float32x4_t a, float32x4_t b) {
    const float32x4_t one = opcov_splat(1.0f), zero = opcov_splat(0.0f), infinity = opcov_splat(INFINITY);
    const uint32x4_t gives_one = vorrq_u32(vceqq_f32(a, one), vceqzq_f32(b));
    const float32x4_t size = vabsq_f32(a);
    b = opcov_limit(b, 0x1p40f); // even, and enough to saturate any base but 1

    const uint32x4_t is_ordinary = vandq_u32(vcgtzq_f32(size), vcltq_f32(size, infinity));
    const float32x4_t extreme = vbslq_f32(vcgtzq_f32(b), size, vbslq_f32(vceqzq_f32(a), infinity, zero));
    float32x4_t power = vbslq_f32(is_ordinary, opcov_positive_pow(size, b), extreme);

    const uint32x4_t is_whole = vceqq_f32(vrndq_f32(b), b);
    const uint32x4_t is_odd = vandq_u32(is_whole, vandq_u32(vcaltq_f32(b, opcov_splat(0x1p24f)),
                                                            vtstq_s32(vcvtq_s32_f32(b), vdupq_n_s32(1))));
    power = vbslq_f32(is_odd, opcov_copysign(power, a), power);

    const uint32x4_t is_complex = vbicq_u32(vandq_u32(vcltzq_f32(a), is_ordinary), is_whole);
    const uint32x4_t is_number = vbicq_u32(vandq_u32(vceqq_f32(a, a), vceqq_f32(b, b)), is_complex);
    return vbslq_f32(gives_one, one, vbslq_f32(is_number, power, opcov_splat(NAN)));
}

#endif
