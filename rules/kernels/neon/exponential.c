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
    return opcov_copysign(opcov_exp_plus(opcov_split_exp(vmaxq_f32(x, opcov_splat(-20.0f))), -1.0f), x);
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
    const float32x4_t q = opcov_exp_plus(opcov_split_exp_coarsely(vaddq_f32(a, a)), -1.0f);
    return opcov_copysign(vdivq_f32(q, vaddq_f32(q, opcov_splat(2.0f))), x);
}

// ---- erf f32 unary 3.5
// Method: eight polynomials of degree 6, each for a piece of |x| that is 1/2 wide; a lane looks its terms up.
// From 3.874 on the result is 1.
#include "opcov_vector.h"

// The centres of the eight pieces, then their constant terms, their linear terms, and so on.
static const float ERF_TERMS[8][8] = {
    {0, 0x1.4p-1f, 0x1.2p0f, 0x1.ap0f, 0x1.1p1f, 0x1.5p1f, 0x1.9p1f, 0x1.efep1f},
    {0, 0x1.3f196ep-1f, 0x1.c6dad2p-1f, 0x1.f4f694p-1f, 0x1.fea422p-1f, 0x1.ffe514p-1f, 0x1.fffeb4p-1f,
     0x1p0f},
    {0x1.20dd76p0f, 0x1.86e976p-1f, 0x1.45e9acp-2f, 0x1.499d1cp-4f, 0x1.9461e2p-7f, 0x1.2ce9c6p-10f,
     0x1.0fa5d4p-14f, 0x1.6b456ap-22f},
    {-0x1.eda146p-18f, -0x1.e8a402p-2f, -0x1.6ea67p-2f, -0x1.0bd06p-3f, -0x1.adaf48p-6f, -0x1.8a9304p-9f,
     -0x1.a90d9p-13f, -0x1.8cc7cap-20f},
    {-0x1.80f10ep-2f, -0x1.c8737cp-5f, 0x1.4ca30ap-3f, 0x1.d678d4p-4f, 0x1.0eb20ap-5f, 0x1.4059c6p-8f,
     0x1.a27ca2p-12f, 0x1.85a49p-20f},
    {-0x1.29eebp-9f, 0x1.696df8p-3f, 0x1.c9ef94p-6f, -0x1.96fd9ep-5f, -0x1.af1cf4p-6f, -0x1.68bdaep-8f,
     -0x1.1eedf8p-11f, -0x1.110686p-16f},
    {0x1.fde188p-4f, -0x1.a88776p-6f, -0x1.edd97ep-5f, -0x1.6efdcep-9f, 0x1.92ad8ap-7f, 0x1.193576p-8f,
     0x1.3de35p-11f, -0x1.4639aep-16f},
    {-0x1.ced50ap-6f, -0x1.503bd4p-5f, 0x1.f35cccp-7f, 0x1.cb9752p-7f, -0x1.193e92p-9f, -0x1.73c92p-10f,
     -0x1.23584ap-11f, -0x1.5fd03ap-15f},
};

// Where in a row the four bytes of each lane's term lie. Byte 2 of the sum holds 4 times the piece's number.
OPCOV_INLINE uint8x16_t erf_places(float32x4_t a) {
    static const uint8_t BYTE_2[] = {2, 2, 2, 2, 6, 6, 6, 6, 10, 10, 10, 10, 14, 14, 14, 14};
    const uint8x16_t sum = vreinterpretq_u8_f32(vaddq_f32(a, opcov_splat(16.125f)));
    const uint8x16_t offsets = vreinterpretq_u8_u32(vdupq_n_u32(0x03020100));
    return vbslq_u8(vdupq_n_u8(7 * 4), vqtbl1q_u8(sum, vld1q_u8(BYTE_2)), offsets);
}

OPCOV_INLINE float32x4_t erf_look_up(size_t row, uint8x16_t places) {
    return vreinterpretq_f32_u8(vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)ERF_TERMS[row]), places));
}

OPCOV_INLINE float32x4_t erf_lanes(float32x4_t x) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(ERF_TERMS[0][7]));
    const uint8x16_t places = erf_places(a);
    const float32x4_t r = vsubq_f32(a, erf_look_up(0, places));
    float32x4_t sum = vfmaq_f32(erf_look_up(6, places), r, erf_look_up(7, places));
    sum = vfmaq_f32(erf_look_up(5, places), r, sum);
    sum = vfmaq_f32(erf_look_up(4, places), r, sum);
    sum = vfmaq_f32(erf_look_up(3, places), r, sum);
    sum = vfmaq_f32(erf_look_up(2, places), r, sum);
    return opcov_copysign(vfmaq_f32(erf_look_up(1, places), r, sum), x);
}

// ---- pow f32 binary 3.5
// Method: 2^(b log2|a|), with the exponent in double precision and the special cases of C's Annex F.
#include "opcov_pow.h"

OPCOV_INLINE float32x4_t pow_lanes(float32x4_t a, float32x4_t b) {
    return opcov_pow(a, b);
}
