// Activations that are built on an exponential.

// ---- elu f32 unary 3.5
// Method: an expm1, a product and a select.
#include "opcov_exp.h"

OPCOV_INLINE float32x4_t elu_lanes(float32x4_t x, float alpha) {
    return vbslq_f32(vcgezq_f32(x), x, vmulq_f32(opcov_expm1_below_zero(x), opcov_splat(alpha)));
}

// ---- selu f32 unary 3.5
// Method: an expm1, two selects and a product.
#include "opcov_exp.h"

OPCOV_INLINE float32x4_t selu_lanes(float32x4_t x) {
    const double scale = 1.0507009873554805, alpha = 1.6732632423543772;
    const float32x4_t below = vmulq_f32(opcov_expm1_below_zero(x), opcov_splat((float)(scale * alpha)));
    return vbslq_f32(vcgezq_f32(x), vmulq_f32(x, opcov_splat((float)scale)), below);
}

// ---- celu f32 unary 3.5
// Method: x = n alpha log(2) + r, and alpha (2^n - 1) + 2^n alpha (e^(r / alpha) - 1), so that x / alpha is
// never rounded. |alpha| must lie between 2^-60 and 2^60.
#include "opcov_exp.h"

// alpha e^(x / alpha) is 2^n (alpha + excess).
OPCOV_INLINE opcov_exp_parts celu_split(float32x4_t x, float alpha) {
    const float32x4_t shift = opcov_splat(OPCOV_EXP_SHIFT);
    const float32x4_t shifted = vfmaq_f32(shift, x, opcov_splat((float)(OPCOV_LOG2_E / alpha)));
    const float32x4_t r = opcov_reduce(x, vsubq_f32(shifted, shift), alpha * OPCOV_LN2);
    const float32x4_t t = vmulq_f32(r, opcov_splat(1 / alpha));
    const float32x4_t bend = vmulq_f32(t, opcov_polynomial(&OPCOV_EXPM1_TERMS, t, vmulq_f32(t, t)));
    const opcov_exp_parts parts = {shifted, vfmaq_f32(r, r, bend)};
    return parts;
}

OPCOV_INLINE uint32x4_t celu_is_rare(float32x4_t x, float alpha) {
    return vcltq_f32(x, opcov_splat(-40 * fabsf(alpha)));
}

OPCOV_INLINE float32x4_t celu_common(float32x4_t x, float alpha) {
    const opcov_exp_parts parts = celu_split(x, alpha);
    const float32x4_t power = opcov_power_of_two(parts.shifted);
    const float32x4_t whole = vfmaq_f32(opcov_splat(-alpha), power, opcov_splat(alpha));
    return vbslq_f32(vcgezq_f32(x), x, vfmaq_f32(whole, power, parts.excess));
}

// One of the two terms has rounded away: the exponential, or for a negative alpha the 1.
OPCOV_INLINE float32x4_t celu_rare(float32x4_t x, float alpha) {
    if (alpha > 0)
        return opcov_splat(-alpha);
    const float32x4_t held = vmaxq_f32(x, opcov_splat(OPCOV_EXP_WIDEST * alpha));
    return opcov_exp_times(opcov_split_exp_rate(held, 1.0 / alpha), opcov_splat(alpha));
}

// ---- sigmoid f32 unary 3.5
// Method: 1 / (1 + e^-x). Past 87 it is 1 or e^x.
#include "opcov_exp.h"

OPCOV_INLINE uint32x4_t sigmoid_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL);
}

OPCOV_INLINE float32x4_t sigmoid_common(float32x4_t x) {
    return vdivq_f32(opcov_splat(1.0f), opcov_exp_plus(opcov_split_exp(vnegq_f32(x)), 1.0f));
}

OPCOV_INLINE float32x4_t sigmoid_rare(float32x4_t x) {
    return vminq_f32(opcov_exp(x), opcov_splat(1.0f));
}

// ---- silu f32 unary 3.5
// Method: x / (1 + e^-x). Past 87 it is x or x e^x.
#include "opcov_gate.h"

OPCOV_INLINE uint32x4_t silu_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL);
}

OPCOV_INLINE float32x4_t silu_common(float32x4_t x) {
    return vdivq_f32(x, opcov_exp_plus(opcov_split_exp(vnegq_f32(x)), 1.0f));
}

OPCOV_INLINE float32x4_t silu_rare(float32x4_t x) {
    return opcov_gate_tails(x, 1);
}

// ---- quick_gelu f32 unary 3.5
// Method: x / (1 + e^(-1.702 x)), with the exponent's product unrounded. Past 51 it is x or x e^(1.702 x).
#include "opcov_gate.h"

OPCOV_INLINE uint32x4_t quick_gelu_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL / 1.702f);
}

OPCOV_INLINE float32x4_t quick_gelu_common(float32x4_t x) {
    return vdivq_f32(x, opcov_exp_plus(opcov_split_exp_rate(x, -1.702), 1.0f));
}

OPCOV_INLINE float32x4_t quick_gelu_rare(float32x4_t x) {
    return opcov_gate_tails(x, 1.702);
}

// ---- mish f32 unary 3.5
// Method: x / (e + 1 - e / (1 + 2e)) with e = e^-x, which needs no logarithm. Past 87 it is x or x e^x.
#include "opcov_gate.h"

OPCOV_INLINE uint32x4_t mish_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL);
}

OPCOV_INLINE float32x4_t mish_common(float32x4_t x) {
    const float32x4_t half = opcov_splat(0.5f), e = opcov_exp_value(opcov_split_exp(vnegq_f32(x)));
    const float32x4_t rest = vfmsq_f32(opcov_splat(1.0f), half, vdivq_f32(e, vaddq_f32(e, half)));
    return vdivq_f32(x, vaddq_f32(e, rest));
}

OPCOV_INLINE float32x4_t mish_rare(float32x4_t x) {
    return opcov_gate_tails(x, 1);
}

// ---- gelu_tanh f32 unary 3.5
// Method: x / (1 + 2^(-x (A + B x^2))), with A + B x^2 held in two floats, since the tail magnifies its
// error up to 100 times. Below -9.75 the 1 has rounded away.
#include "opcov_exp.h"

// 2^(sign * x * (A + B x^2)), for |x| < 11.5.
OPCOV_INLINE opcov_exp_parts gelu_tanh_split(float32x4_t x, double sign) {
    const double a = sign * 2 * 0.79788456080286535588 * OPCOV_LOG2_E, b = 0.044715 * a;
    const float a_high = (float)(a + sign * 8) - (float)sign * 8; // so short that a_high - high is exact
    const float32x4_t b_high = opcov_splat((float)b), square = vmulq_f32(x, x);
    const float32x4_t high = vfmaq_f32(opcov_splat(a_high), b_high, square);
    float32x4_t low = vfmaq_f32(vsubq_f32(opcov_splat(a_high), high), b_high, square);
    low = vfmaq_f32(vaddq_f32(low, opcov_splat((float)(a - a_high))), opcov_splat(opcov_low_part(b)), square);
    low = vfmsq_f32(low, b_high, vfmsq_f32(square, x, x));
    return opcov_split_exp2_product(x, high, low);
}

OPCOV_INLINE uint32x4_t gelu_tanh_is_rare(float32x4_t x) {
    return vcltq_f32(x, opcov_splat(-9.75f));
}

OPCOV_INLINE float32x4_t gelu_tanh_common(float32x4_t x) {
    return vdivq_f32(x, opcov_exp_plus(gelu_tanh_split(vminq_f32(x, opcov_splat(9.0f)), -1), 1.0f));
}

OPCOV_INLINE float32x4_t gelu_tanh_rare(float32x4_t x) {
    const float32x4_t held = vmaxq_f32(x, opcov_splat(-11.25f));
    return opcov_exp_times(gelu_tanh_split(held, 1), held);
}

// ---- gelu f32 unary 3.5
// Method: max(x, 0) - a e^(-a^2 / 2) / d with a = |x|, where d = 2 + sqrt(2 pi) a + v P(v), v = a / (a + 3)
// and P is of degree 8. Nothing cancels in the negative tail, and a^2 / 2 is never rounded.
#include "opcov_exp.h"

static const opcov_terms GELU_TERMS =
    OPCOV_TERMS(-0x1.5dc556p1f, -0x1.178466p-2f, 0x1.c348a2p-1f, 0x1.a5acdcp-1f, -0x1.376a5ep-1f,
                0x1.59e16ep0f, -0x1.0bc46ap2f, 0x1.fafb74p1f, -0x1.3851cep0f);

// sqrt(2 pi), log2(e), and log(2) in two parts, of which the first has an exact product with n.
static const float GELU_FACTORS[] = {2.50662827f, (float)OPCOV_LOG2_E, 0x1.62e4p-1f,
                                     (float)(OPCOV_LN2 - 0x1.62e4p-1)};

// The shift holds 64 - n, since 2^-n can be subnormal, and 2^-64 makes up for that.
static const float GELU_SCALES[] = {0.5f, OPCOV_EXP_SHIFT + 64, 0x1p-64f, 0};

OPCOV_INLINE float32x4_t gelu_lanes(float32x4_t x) {
    const float32x4_t factors = opcov_load_factors(GELU_FACTORS), scales = opcov_load_factors(GELU_SCALES);
    float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(15.0f));
    const float32x4_t v = vdivq_f32(a, vaddq_f32(a, opcov_splat(3.0f)));
    const float32x4_t bend =
        vfmaq_f32(opcov_splat(2.0f), v, opcov_polynomial(&GELU_TERMS, v, vmulq_f32(v, v)));
    a = opcov_after(a, bend);

    // e^(a^2 / 2) = 2^n (1 + excess).
    const float32x4_t shift = vdupq_laneq_f32(scales, 1), half = vmulq_laneq_f32(a, scales, 0);
    const float32x4_t shifted = vfmsq_laneq_f32(shift, vmulq_f32(a, half), factors, 1);
    const float32x4_t minus_n = vsubq_f32(shifted, shift);
    const float32x4_t coarse = vfmaq_f32(vmulq_laneq_f32(minus_n, factors, 2), a, half);
    const float32x4_t excess = opcov_expm1_reduced(vfmaq_laneq_f32(coarse, minus_n, factors, 3));

    const float32x4_t d = vfmaq_laneq_f32(bend, a, factors, 0);
    const float32x4_t divisor = vfmaq_laneq_f32(vfmaq_f32(bend, d, excess), a, factors, 0);
    const float32x4_t tail = vdivq_f32(vmulq_f32(a, opcov_power_of_two(shifted)), divisor);
    return vfmsq_laneq_f32(vmaxq_f32(x, opcov_splat(-0.0f)), tail, scales, 2);
}

// ---- softplus f32 unary 3.5
// Method: max(x, 0) + log1p(e^-|beta x|) / beta, with log1p a polynomial of degree 10 on [0, 1].
// |beta| must lie between 2^-60 and 2^60.
#include "opcov_softplus.h"

OPCOV_INLINE uint32x4_t softplus_is_rare(float32x4_t x, float beta) {
    return opcov_softplus_is_rare(x, beta);
}

OPCOV_INLINE float32x4_t softplus_common(float32x4_t x, float beta) {
    return opcov_softplus_common(x, beta);
}

OPCOV_INLINE float32x4_t softplus_rare(float32x4_t x, float beta) {
    return opcov_softplus_rare(x, beta);
}

// ---- logsigmoid f32 unary 3.5
// Method: softplus with beta = -1, which is min(x, 0) - log1p(e^-|x|).
#include "opcov_softplus.h"

OPCOV_INLINE uint32x4_t logsigmoid_is_rare(float32x4_t x) {
    return opcov_softplus_is_rare(x, -1);
}

OPCOV_INLINE float32x4_t logsigmoid_common(float32x4_t x) {
    return opcov_softplus_common(x, -1);
}

OPCOV_INLINE float32x4_t logsigmoid_rare(float32x4_t x) {
    return opcov_softplus_rare(x, -1);
}
