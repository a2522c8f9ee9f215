// Exponentials and hyperbolic functions.

// ---- exp f32 unary 3.5
// Method: x = n log(2) + r, and 2^n times a polynomial of degree 6 in r. Past 87, 2^n comes in two halves.
#include "opcov_exp.h"

OPCOV_INLINE uint32x4_t exp_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL);
}

OPCOV_INLINE float32x4_t exp_common(float32x4_t x) {
    return opcov_exp_value(opcov_split_exp(x));
}

OPCOV_INLINE float32x4_t exp_rare(float32x4_t x) {
    return opcov_exp(x);
}

// ---- exp2 f32 unary 3.5
// Method: x = n + f, and 2^n times a polynomial of degree 6 in f. Past 125, 2^n comes in two halves.
#include "opcov_exp.h"

OPCOV_INLINE opcov_exp_parts exp2_split(float32x4_t x) {
    const float32x4_t shifted = vaddq_f32(x, opcov_splat(OPCOV_EXP_SHIFT));
    return opcov_split_fraction(shifted, vsubq_f32(x, vsubq_f32(shifted, opcov_splat(OPCOV_EXP_SHIFT))));
}

OPCOV_INLINE uint32x4_t exp2_is_rare(float32x4_t x) {
    return opcov_exceeds(x, 125.0f);
}

OPCOV_INLINE float32x4_t exp2_common(float32x4_t x) {
    return opcov_exp_value(exp2_split(x));
}

OPCOV_INLINE float32x4_t exp2_rare(float32x4_t x) {
    return opcov_exp_times(exp2_split(opcov_limit(x, 200.0f)), opcov_splat(1.0f));
}

// ---- expm1 f32 unary 3.5
// Method: x = n log(2) + r, and (2^n - 1) + 2^n (e^r - 1). Above 87 it is e^x.
#include "opcov_exp.h"

OPCOV_INLINE uint32x4_t expm1_is_rare(float32x4_t x) {
    return vcgtq_f32(x, opcov_splat(OPCOV_EXP_NORMAL));
}

OPCOV_INLINE float32x4_t expm1_common(float32x4_t x) {
    return opcov_copysign(opcov_expm1(x), x);
}

OPCOV_INLINE float32x4_t expm1_rare(float32x4_t x) {
    return opcov_exp(x);
}

// ---- sinh f32 unary 3.5
// Method: x = w + r with w = n log(2), and sinh(w) cosh(r) + cosh(w) sinh(r). Past 86 it is e^|x| / 2.
#include "opcov_hyperbolic.h"

OPCOV_INLINE uint32x4_t sinh_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_HYPERBOLIC_NORMAL);
}

OPCOV_INLINE float32x4_t sinh_common(float32x4_t x) {
    const opcov_hyperbolic_parts h = opcov_split_hyperbolic(x);
    const float32x4_t change = vfmaq_f32(vmulq_f32(h.sinh_w, h.cosh_r_excess), h.cosh_w, h.sinh_r);
    return opcov_copysign(vaddq_f32(h.sinh_w, change), x);
}

OPCOV_INLINE float32x4_t sinh_rare(float32x4_t x) {
    return opcov_scaled_exp(vabsq_f32(x), opcov_copysign(opcov_splat(0.5f), x));
}

// ---- cosh f32 unary 3.5
// Method: x = w + r with w = n log(2), and cosh(w) cosh(r) + sinh(w) sinh(r). Past 86 it is e^|x| / 2.
#include "opcov_hyperbolic.h"

OPCOV_INLINE uint32x4_t cosh_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_HYPERBOLIC_NORMAL);
}

OPCOV_INLINE float32x4_t cosh_common(float32x4_t x) {
    const opcov_hyperbolic_parts h = opcov_split_hyperbolic(x);
    return vfmaq_f32(vfmaq_f32(h.cosh_w, h.cosh_w, h.cosh_r_excess), h.sinh_w, h.sinh_r);
}

OPCOV_INLINE float32x4_t cosh_rare(float32x4_t x) {
    return opcov_scaled_exp(vabsq_f32(x), opcov_splat(0.5f));
}

// ---- tanh f32 unary 3.5
// Method: q / (q + 2) with q = e^(2|x|) - 1, and |x| held to 10, where the result has rounded to 1.
#include "opcov_exp.h"

OPCOV_INLINE float32x4_t tanh_lanes(float32x4_t x) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(10.0f));
    const float32x4_t q = opcov_exp_plus(opcov_split_exp(vaddq_f32(a, a)), -1.0f);
    return opcov_copysign(vdivq_f32(q, vaddq_f32(q, opcov_splat(2.0f))), x);
}

// ---- erf f32 unary 3.5
// Method: 1 - 2^(a P(a)) with a = min(|x|, 4) and P of degree 7, taken as an expm1 to be accurate near 0.
#include "opcov_exp.h"

static const float ERF_TERMS[] = {-0x1.a0be86p0f,   -0x1.d63dfap-1f,  -0x1.2fcda8p-3f, 0x1.c9399p-6f,
                                  -0x1.635bc6p-12f, -0x1.d1c1fep-10f, 0x1.1af826p-11f, -0x1.e1a14p-15f};

OPCOV_INLINE float32x4_t erf_lanes(float32x4_t x) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(4.0f));
    const float32x4_t slope = opcov_polynomial(ERF_TERMS + 1, 7, a, vmulq_f32(a, a));
    const float32x4_t rate = vfmaq_f32(opcov_splat(ERF_TERMS[0]), a, slope);
    const float32x4_t shifted = vfmaq_f32(opcov_splat(OPCOV_EXP_SHIFT), a, rate);
    const float32x4_t f = vfmaq_f32(vsubq_f32(opcov_splat(OPCOV_EXP_SHIFT), shifted), a, rate);
    return opcov_copysign(opcov_exp_plus(opcov_split_fraction(shifted, f), -1.0f), x);
}

// ---- pow f32 binary 3.5
// Method: 2^(b log2|a|), with the exponent in double precision and the special cases of C's Annex F.
#include "opcov_pow.h"

OPCOV_INLINE float32x4_t pow_lanes(float32x4_t a, float32x4_t b) {
    return opcov_pow(a, b);
}
