// Activations that are made of straight lines and quotients.
#include "opcov_vector.h"

// ---- relu f32 unary 0
// Method: FMAX, which passes NaN on.

OPCOV_INLINE float32x4_t relu_lanes(float32x4_t x) {
    return vmaxq_f32(x, opcov_splat(0.0f));
}

// ---- relu1 f32 unary 0
// Method: FMAX and FMIN, which pass NaN on.

OPCOV_INLINE float32x4_t relu1_lanes(float32x4_t x) {
    return vminq_f32(vmaxq_f32(x, opcov_splat(-1.0f)), opcov_splat(1.0f));
}

// ---- relu6 f32 unary 0
// Method: FMAX and FMIN, which pass NaN on.

OPCOV_INLINE float32x4_t relu6_lanes(float32x4_t x) {
    return vminq_f32(vmaxq_f32(x, opcov_splat(0.0f)), opcov_splat(6.0f));
}

// ---- relu_0_to_1 f32 unary 0
// Method: FMAX and FMIN, which pass NaN on.

OPCOV_INLINE float32x4_t relu_0_to_1_lanes(float32x4_t x) {
    return vminq_f32(vmaxq_f32(x, opcov_splat(0.0f)), opcov_splat(1.0f));
}

// ---- clamp f32 unary 0
// Method: FMAX and FMIN, which pass NaN on.

OPCOV_INLINE float32x4_t clamp_lanes(float32x4_t x, float min, float max) {
    return vminq_f32(vmaxq_f32(x, opcov_splat(min)), opcov_splat(max));
}

// ---- hardtanh f32 unary 0
// Method: FMAX and FMIN, which pass NaN on.

OPCOV_INLINE float32x4_t hardtanh_lanes(float32x4_t x, float min_val, float max_val) {
    return vminq_f32(vmaxq_f32(x, opcov_splat(min_val)), opcov_splat(max_val));
}

// ---- leaky_relu f32 unary 3.5
// Method: a product and a select. A slope of 0 gives 0 at -inf too.

OPCOV_INLINE float32x4_t leaky_relu_lanes(float32x4_t x, float negative_slope) {
    const float32x4_t finite = vmaxq_f32(x, opcov_splat(negative_slope == 0 ? -1.0f : -INFINITY));
    return vbslq_f32(vcgtzq_f32(x), x, vmulq_f32(finite, opcov_splat(negative_slope)));
}

// ---- prelu f32 binary 3.5
// Method: a product and a select.

OPCOV_INLINE float32x4_t prelu_lanes(float32x4_t a, float32x4_t b) {
    return vbslq_f32(vcgtzq_f32(a), a, vmulq_f32(a, b));
}

// ---- hardsigmoid f32 unary 3.5
// Method: x + 3, which is exact where it cancels, times 1/6, clamped.

OPCOV_INLINE float32x4_t hardsigmoid_lanes(float32x4_t x) {
    const float32x4_t line = vmulq_f32(vaddq_f32(x, opcov_splat(3.0f)), opcov_splat(1.0f / 6));
    return vminq_f32(vmaxq_f32(line, opcov_splat(0.0f)), opcov_splat(1.0f));
}

// ---- hardsigmoid_slope f32 unary 3.5
// Method: one fused multiply-add, clamped.

OPCOV_INLINE float32x4_t hardsigmoid_slope_lanes(float32x4_t x, float alpha, float beta) {
    const float32x4_t line = vfmaq_f32(opcov_splat(beta), x, opcov_splat(alpha));
    return vminq_f32(vmaxq_f32(line, opcov_splat(0.0f)), opcov_splat(1.0f));
}

// ---- hardswish f32 unary 3.5
// Method: with t = max(x, -3), t * min((t + 3) / 6, 1). The sum is exact where it cancels.

OPCOV_INLINE float32x4_t hardswish_lanes(float32x4_t x) {
    const float32x4_t t = vmaxq_f32(x, opcov_splat(-3.0f));
    const float32x4_t line = vmulq_f32(vaddq_f32(t, opcov_splat(3.0f)), opcov_splat(1.0f / 6));
    return vmulq_f32(t, vminq_f32(line, opcov_splat(1.0f)));
}

// ---- softsign f32 unary 3.5
// Method: a division, with x held to 2^30 so that infinity gives 1.

OPCOV_INLINE float32x4_t softsign_lanes(float32x4_t x) {
    const float32x4_t t = vminq_f32(vmaxq_f32(x, opcov_splat(-0x1p30f)), opcov_splat(0x1p30f));
    return vdivq_f32(t, vaddq_f32(vabsq_f32(t), opcov_splat(1.0f)));
}

// ---- unit_step f32 unary 0
// Method: a comparison; NaN is passed on.

OPCOV_INLINE float32x4_t unit_step_lanes(float32x4_t x) {
    return vbslq_f32(vceqq_f32(x, x), opcov_one_where(vcgtzq_f32(x)), x);
}

// ---- thresholded_relu f32 unary 0
// Method: a comparison, which lets NaN through.

OPCOV_INLINE float32x4_t thresholded_relu_lanes(float32x4_t x, float alpha) {
    return vbslq_f32(vcleq_f32(x, opcov_splat(alpha)), opcov_splat(0.0f), x);
}

// ---- hardshrink f32 unary 0
// Method: a comparison, which lets NaN through.

OPCOV_INLINE float32x4_t hardshrink_lanes(float32x4_t x, float lambd) {
    return vbslq_f32(vcleq_f32(vabsq_f32(x), opcov_splat(lambd)), opcov_splat(0.0f), x);
}
