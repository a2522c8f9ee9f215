// Arithmetic, rounding and roots.
#include "opcov_vector.h"

// ---- abs f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t abs_lanes(float32x4_t x) {
    return vabsq_f32(x);
}

// ---- neg f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t neg_lanes(float32x4_t x) {
    return vnegq_f32(x);
}

// ---- sign f32 unary 0
// Method: 1 with the sign of x; zeros and NaN stay as they are.

OPCOV_INLINE float32x4_t sign_lanes(float32x4_t x) {
    return vbslq_f32(vcagtq_f32(x, opcov_splat(0.0f)), opcov_copysign(opcov_splat(1.0f), x), x);
}

// ---- floor f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t floor_lanes(float32x4_t x) {
    return vrndmq_f32(x);
}

// ---- ceil f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t ceil_lanes(float32x4_t x) {
    return vrndpq_f32(x);
}

// ---- trunc f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t trunc_lanes(float32x4_t x) {
    return vrndq_f32(x);
}

// ---- round f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t round_lanes(float32x4_t x) {
    return vrndnq_f32(x);
}

// ---- round_away f32 unary 0
// Method: one instruction.

OPCOV_INLINE float32x4_t round_away_lanes(float32x4_t x) {
    return vrndaq_f32(x);
}

// ---- hypot f32 binary 3.5 yields
// Method: the squares and their root in f64, where none overflows or vanishes.

OPCOV_INLINE float64x2_t hypot_wide(float64x2_t a, float64x2_t b) {
    return vsqrtq_f64(vfmaq_f64(vmulq_f64(a, a), b, b));
}

// An infinity wins over NaN.
OPCOV_INLINE float32x4_t hypot_lanes(float32x4_t a, float32x4_t b) {
    const float64x2_t low = hypot_wide(vcvt_f64_f32(vget_low_f32(a)), vcvt_f64_f32(vget_low_f32(b)));
    const float64x2_t high = hypot_wide(vcvt_high_f64_f32(a), vcvt_high_f64_f32(b));
    const float32x4_t infinity = opcov_splat(INFINITY);
    return vbslq_f32(vorrq_u32(vcageq_f32(a, infinity), vcageq_f32(b, infinity)), infinity,
                     vcvt_high_f32_f64(vcvt_f32_f64(low), high));
}

// ---- floor_div f32 binary 3.5 yields
// Method: the floor of a quotient in f64, which does not round up to a whole number as one in f32 may.

OPCOV_INLINE float32x4_t floor_div_lanes(float32x4_t a, float32x4_t b) {
    const float64x2_t low = vdivq_f64(vcvt_f64_f32(vget_low_f32(a)), vcvt_f64_f32(vget_low_f32(b)));
    const float64x2_t high = vdivq_f64(vcvt_high_f64_f32(a), vcvt_high_f64_f32(b));
    return vcvt_high_f32_f64(vcvt_f32_f64(vrndmq_f64(low)), vrndmq_f64(high));
}

// ---- square f32 unary 3.5
// Method: one instruction.

OPCOV_INLINE float32x4_t square_lanes(float32x4_t x) {
    return vmulq_f32(x, x);
}

// ---- sqrt f32 unary 3.5
// Method: one instruction.

OPCOV_INLINE float32x4_t sqrt_lanes(float32x4_t x) {
    return vsqrtq_f32(x);
}

// ---- rsqrt f32 unary 3.5
// Method: a square root and a division, which need no special cases.

OPCOV_INLINE float32x4_t rsqrt_lanes(float32x4_t x) {
    return vdivq_f32(opcov_splat(1.0f), vsqrtq_f32(x));
}

// ---- reciprocal f32 unary 3.5
// Method: one instruction.

OPCOV_INLINE float32x4_t reciprocal_lanes(float32x4_t x) {
    return vdivq_f32(opcov_splat(1.0f), x);
}

// ---- scale f32 unary 3.5
// Method: one fused multiply-add.

OPCOV_INLINE float32x4_t scale_lanes(float32x4_t x, float scale, float bias) {
    return vfmaq_f32(opcov_splat(bias), x, opcov_splat(scale));
}

// ---- add f32 binary 0.5
// Method: one instruction.

OPCOV_INLINE float32x4_t add_lanes(float32x4_t a, float32x4_t b) {
    return vaddq_f32(a, b);
}

// ---- sub f32 binary 0.5
// Method: one instruction.

OPCOV_INLINE float32x4_t sub_lanes(float32x4_t a, float32x4_t b) {
    return vsubq_f32(a, b);
}

// ---- mul f32 binary 0.5
// Method: one instruction.

OPCOV_INLINE float32x4_t mul_lanes(float32x4_t a, float32x4_t b) {
    return vmulq_f32(a, b);
}

// ---- div f32 binary 3.5
// Method: one instruction.

OPCOV_INLINE float32x4_t div_lanes(float32x4_t a, float32x4_t b) {
    return vdivq_f32(a, b);
}

// ---- maximum f32 binary 0
// Method: FMAX, which passes NaN on and puts -0 below +0.

OPCOV_INLINE float32x4_t maximum_lanes(float32x4_t a, float32x4_t b) {
    return vmaxq_f32(a, b);
}

// ---- minimum f32 binary 0
// Method: FMIN, which passes NaN on and puts -0 below +0.

OPCOV_INLINE float32x4_t minimum_lanes(float32x4_t a, float32x4_t b) {
    return vminq_f32(a, b);
}

// ---- squared_difference f32 binary 3.5
// Method: a subtraction and a multiplication.

OPCOV_INLINE float32x4_t squared_difference_lanes(float32x4_t a, float32x4_t b) {
    const float32x4_t difference = vsubq_f32(a, b);
    return vmulq_f32(difference, difference);
}

// ---- copysign f32 binary 0
// Method: one bitwise select.

OPCOV_INLINE float32x4_t copysign_lanes(float32x4_t a, float32x4_t b) {
    return opcov_copysign(a, b);
}
