// Logarithms and inverse hyperbolic functions.

// ---- log f32 unary 3.5
// Method: x = 2^n (1 + f), and a polynomial of degree 9 in f. A subnormal x is scaled first.
#include "opcov_log.h"

OPCOV_INLINE uint32x4_t log_is_rare(float32x4_t x) {
    return opcov_log_is_rare(x);
}

OPCOV_INLINE float32x4_t log_common(float32x4_t x) {
    return opcov_log_value(opcov_split_log(x));
}

OPCOV_INLINE float32x4_t log_rare(float32x4_t x) {
    return opcov_log_value(opcov_split_any_log(x));
}

// ---- log2 f32 unary 3.5
// Method: x = 2^n (1 + f), and a polynomial of degree 9 in f. A subnormal x is scaled first.
#include "opcov_log.h"

OPCOV_INLINE float32x4_t log2_value(opcov_log_parts parts) {
    return vfmaq_f32(parts.n, parts.rest, opcov_splat(1.44269504f));
}

OPCOV_INLINE uint32x4_t log2_is_rare(float32x4_t x) {
    return opcov_log_is_rare(x);
}

OPCOV_INLINE float32x4_t log2_common(float32x4_t x) {
    return log2_value(opcov_split_log(x));
}

OPCOV_INLINE float32x4_t log2_rare(float32x4_t x) {
    return log2_value(opcov_split_any_log(x));
}

// ---- log10 f32 unary 3.5
// Method: x = 2^n (1 + f), and a polynomial of degree 9 in f. A subnormal x is scaled first.
#include "opcov_log.h"

OPCOV_INLINE float32x4_t log10_value(opcov_log_parts parts) {
    return vfmaq_f32(vmulq_f32(parts.rest, opcov_splat(0.43429448f)), parts.n, opcov_splat(0.30103f));
}

OPCOV_INLINE uint32x4_t log10_is_rare(float32x4_t x) {
    return opcov_log_is_rare(x);
}

OPCOV_INLINE float32x4_t log10_common(float32x4_t x) {
    return log10_value(opcov_split_log(x));
}

OPCOV_INLINE float32x4_t log10_rare(float32x4_t x) {
    return log10_value(opcov_split_any_log(x));
}

// ---- log1p f32 unary 3.5
// Method: 1 + x = 2^n (1 + f) with f taken from x itself, and a polynomial of degree 9 in f.
#include "opcov_log.h"

OPCOV_INLINE uint32x4_t log1p_is_rare(float32x4_t x) {
    return vorrq_u32(vcleq_f32(x, opcov_splat(-1.0f)), vcgtq_f32(x, opcov_splat(0x1p100f)));
}

OPCOV_INLINE float32x4_t log1p_common(float32x4_t x) {
    return opcov_copysign(opcov_log1p(x), x);
}

OPCOV_INLINE float32x4_t log1p_rare(float32x4_t x) {
    return opcov_log(vaddq_f32(x, opcov_splat(1.0f)));
}

// ---- asinh f32 unary 3.5
// Method: log1p(|x| + x^2 / (1 + sqrt(1 + x^2))). Past 2^60 it is log(2|x|).
#include "opcov_log.h"

OPCOV_INLINE uint32x4_t asinh_is_rare(float32x4_t x) {
    return opcov_exceeds(x, 0x1p60f);
}

OPCOV_INLINE float32x4_t asinh_common(float32x4_t x) {
    const float32x4_t one = opcov_splat(1.0f), a = vabsq_f32(x);
    const float32x4_t ratio = vdivq_f32(a, vaddq_f32(one, vsqrtq_f32(vfmaq_f32(one, a, a))));
    return opcov_copysign(opcov_log1p(vfmaq_f32(a, a, ratio)), x);
}

OPCOV_INLINE float32x4_t asinh_rare(float32x4_t x) {
    return opcov_copysign(opcov_log_of_twice(vabsq_f32(x)), x);
}

// ---- acosh f32 unary 3.5
// Method: log1p(t + sqrt(t^2 + 2t)) with t = x - 1. Past 2^60 it is log(2x).
#include "opcov_log.h"

// Between -1 and 1 the square root gives NaN by itself.
OPCOV_INLINE uint32x4_t acosh_is_rare(float32x4_t x) {
    return vcgtq_u32(opcov_bits(x), opcov_bits(opcov_splat(0x1p60f)));
}

OPCOV_INLINE float32x4_t acosh_common(float32x4_t x) {
    const float32x4_t t = vsubq_f32(x, opcov_splat(1.0f));
    return opcov_log1p(vaddq_f32(t, vsqrtq_f32(vfmaq_f32(vaddq_f32(t, t), t, t))));
}

OPCOV_INLINE float32x4_t acosh_rare(float32x4_t x) {
    return vbslq_f32(vcgtzq_f32(x), opcov_log_of_twice(x), opcov_splat(NAN));
}

// ---- atanh f32 unary 3.5
// Method: log1p(2|x| / (1 - |x|)) / 2.
#include "opcov_log.h"

OPCOV_INLINE uint32x4_t atanh_is_rare(float32x4_t x) {
    return vcageq_f32(x, opcov_splat(1.0f));
}

OPCOV_INLINE float32x4_t atanh_common(float32x4_t x) {
    const float32x4_t half = opcov_splat(0.5f), a = vabsq_f32(x);
    return vmulq_f32(opcov_log1p(vdivq_f32(a, vfmsq_f32(half, a, half))), opcov_copysign(half, x));
}

OPCOV_INLINE float32x4_t atanh_rare(float32x4_t x) {
    return vbslq_f32(opcov_exceeds(x, 1.0f), opcov_splat(NAN), opcov_copysign(opcov_splat(INFINITY), x));
}
