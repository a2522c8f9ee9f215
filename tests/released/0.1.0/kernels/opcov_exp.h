// Exponentials. An argument is reduced to n * log(2) + r with |r| <= log(2) / 2, and e^r - 1 is a polynomial.
#ifndef OPCOV_EXP_H
#define OPCOV_EXP_H

#include "opcov_polynomial.h"

#define OPCOV_LN2 0.69314718055994530942
#define OPCOV_LOG2_E 1.44269504088896340736

// Adding this rounds to an integer n, and leaves the exponent field of 2^n in the low bits.
#define OPCOV_EXP_SHIFT (0x1.8p23f + 127)

// Up to this magnitude of the argument 2^n is a normal float. Past the second, every result saturates.
#define OPCOV_EXP_NORMAL 87.0f
#define OPCOV_EXP_WIDEST 170.0f

// (e^r - 1 - r) / r^2 and (2^f - 1 - f log(2)) / f^2.
static const opcov_terms OPCOV_EXPM1_TERMS =
    OPCOV_TERMS(0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555716p-5f, 0x1.12279ep-7f, 0x1.6b7376p-10f);
static const opcov_terms OPCOV_EXP2M1_TERMS =
    OPCOV_TERMS(0x1.ebfbdep-3f, 0x1.c6afap-5f, 0x1.3b2c56p-7f, 0x1.5ef394p-10f, 0x1.427b9p-13f);

// The value 2^n * (1 + excess).
typedef struct {
    float32x4_t shifted; // n + OPCOV_EXP_SHIFT
    float32x4_t excess;
} opcov_exp_parts;

// What a float of `value` leaves out.
OPCOV_INLINE float opcov_low_part(double value) {
    return (float)(value - (float)value);
}

OPCOV_INLINE float32x4_t opcov_power_of_two(float32x4_t shifted) {
    return opcov_from_bits(vshlq_n_u32(opcov_bits(shifted), 23));
}

// x - n * step, where the step has twice the precision of a float.
OPCOV_INLINE float32x4_t opcov_reduce(float32x4_t x, float32x4_t n, double step) {
    return vfmsq_f32(vfmsq_f32(x, n, opcov_splat((float)step)), n, opcov_splat(opcov_low_part(step)));
}

// e^r - 1, for |r| <= log(2) / 2.
OPCOV_INLINE float32x4_t opcov_expm1_reduced(float32x4_t r) {
    const float32x4_t r2 = vmulq_f32(r, r);
    return vfmaq_f32(r, r2, opcov_polynomial(&OPCOV_EXPM1_TERMS, r, r2));
}

// e^x.
OPCOV_INLINE opcov_exp_parts opcov_split_exp(float32x4_t x) {
    const float32x4_t shifted = vfmaq_f32(opcov_splat(OPCOV_EXP_SHIFT), x, opcov_splat((float)OPCOV_LOG2_E));
    const float32x4_t r = opcov_reduce(x, vsubq_f32(shifted, opcov_splat(OPCOV_EXP_SHIFT)), OPCOV_LN2);
    const opcov_exp_parts parts = {shifted, opcov_expm1_reduced(r)};
    return parts;
}

// e^x with one step of reduction fewer, and a relative error of |x| * 3e-9. That is harmless where an op
// flattens out as |x| grows.
OPCOV_INLINE opcov_exp_parts opcov_split_exp_coarsely(float32x4_t x) {
    const float32x4_t shifted = vfmaq_f32(opcov_splat(OPCOV_EXP_SHIFT), x, opcov_splat((float)OPCOV_LOG2_E));
    const float32x4_t n = vsubq_f32(shifted, opcov_splat(OPCOV_EXP_SHIFT));
    const opcov_exp_parts parts = {shifted,
                                   opcov_expm1_reduced(vfmsq_f32(x, n, opcov_splat((float)OPCOV_LN2)))};
    return parts;
}

// 2^(n + f), for |f| <= 1/2.
OPCOV_INLINE opcov_exp_parts opcov_split_fraction(float32x4_t shifted, float32x4_t f) {
    const float32x4_t f2 = vmulq_f32(f, f);
    const float32x4_t curve = vmulq_f32(f2, opcov_polynomial(&OPCOV_EXP2M1_TERMS, f, f2));
    const opcov_exp_parts parts = {shifted, vfmaq_f32(curve, f, opcov_splat((float)OPCOV_LN2))};
    return parts;
}

// 2^(x * (high + low)). The product is never rounded, since a large argument would magnify that error.
OPCOV_INLINE opcov_exp_parts opcov_split_exp2_product(float32x4_t x, float32x4_t high, float32x4_t low) {
    const float32x4_t shifted = vfmaq_f32(opcov_splat(OPCOV_EXP_SHIFT), x, high);
    const float32x4_t minus_n = vsubq_f32(opcov_splat(OPCOV_EXP_SHIFT), shifted);
    return opcov_split_fraction(shifted, vfmaq_f32(vfmaq_f32(minus_n, x, high), x, low));
}

// e^(rate * x).
OPCOV_INLINE opcov_exp_parts opcov_split_exp_rate(float32x4_t x, double rate) {
    const double factor = rate * OPCOV_LOG2_E;
    return opcov_split_exp2_product(x, opcov_splat((float)factor), opcov_splat(opcov_low_part(factor)));
}

// The value, and the value plus a constant, where 2^n is a normal float.
OPCOV_INLINE float32x4_t opcov_exp_value(opcov_exp_parts parts) {
    const float32x4_t power = opcov_power_of_two(parts.shifted);
    return vfmaq_f32(power, power, parts.excess);
}

OPCOV_INLINE float32x4_t opcov_exp_plus(opcov_exp_parts parts, float constant) {
    const float32x4_t power = opcov_power_of_two(parts.shifted);
    return vfmaq_f32(vaddq_f32(power, opcov_splat(constant)), power, parts.excess);
}

// The value times `factor`, for |n| <= 252. 2^n is applied in two halves, so that only the result can
// overflow or underflow.
OPCOV_INLINE float32x4_t opcov_exp_times(opcov_exp_parts parts, float32x4_t factor) {
    const float32x4_t n = vsubq_f32(parts.shifted, opcov_splat(OPCOV_EXP_SHIFT));
    const float32x4_t half = vfmaq_f32(opcov_splat(OPCOV_EXP_SHIFT), n, opcov_splat(0.5f));
    const float32x4_t rest = vaddq_f32(vsubq_f32(parts.shifted, half), opcov_splat(OPCOV_EXP_SHIFT));
    const float32x4_t product = vfmaq_f32(factor, factor, parts.excess);
    return vmulq_f32(vmulq_f32(product, opcov_power_of_two(half)), opcov_power_of_two(rest));
}

// factor * e^x, for every x.
OPCOV_INLINE float32x4_t opcov_scaled_exp(float32x4_t x, float32x4_t factor) {
    return opcov_exp_times(opcov_split_exp(opcov_limit(x, OPCOV_EXP_WIDEST)), factor);
}

// e^x, for every x, within 1.1 ULP.
OPCOV_INLINE float32x4_t opcov_exp(float32x4_t x) {
    return opcov_scaled_exp(x, opcov_splat(1.0f));
}

// e^x - 1, for x <= 0. Below -20 it rounds to -1.
OPCOV_INLINE float32x4_t opcov_expm1_below_zero(float32x4_t x) {
    return opcov_exp_plus(opcov_split_exp_coarsely(vmaxq_f32(x, opcov_splat(-20.0f))), -1.0f);
}

#endif
