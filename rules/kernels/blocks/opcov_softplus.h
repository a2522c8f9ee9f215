// log(1 + e^(beta * x)) / beta, as a ramp plus log(1 + e) / beta with e = e^-|beta * x| in (0, 1].
#ifndef OPCOV_SOFTPLUS_H
#define OPCOV_SOFTPLUS_H

#include "opcov_exp.h"

// (log(1 + e) - e) / e^2.
static const opcov_terms OPCOV_SOFTPLUS_TERMS =
    OPCOV_TERMS(-0x1.ffffd2p-2f, 0x1.554ddap-2f, -0x1.ff2556p-3f, 0x1.935568p-3f, -0x1.3a6736p-3f,
                0x1.b53c48p-4f, -0x1.d7efa8p-5f, 0x1.4a9226p-6f, -0x1.b22adep-9f);

OPCOV_INLINE uint32x4_t opcov_softplus_is_rare(float32x4_t x, float beta) {
    return opcov_exceeds(x, OPCOV_EXP_NORMAL / beta);
}

// x where it has the sign of beta, else 0.
OPCOV_INLINE float32x4_t opcov_softplus_ramp(float32x4_t x, float beta) {
    const float32x4_t raised = vmaxq_f32(x, opcov_splat(beta > 0 ? 0.0f : -INFINITY));
    return vminq_f32(raised, opcov_splat(beta > 0 ? INFINITY : -0.0f));
}

OPCOV_INLINE float32x4_t opcov_softplus_common(float32x4_t x, float beta) {
    const float32x4_t e = opcov_exp_value(opcov_split_exp_rate(vabsq_f32(x), -fabsf(beta)));
    const float32x4_t bend = vmulq_f32(e, opcov_polynomial(&OPCOV_SOFTPLUS_TERMS, e, vmulq_f32(e, e)));
    const float32x4_t inverse = opcov_splat((float)(1.0 / beta));
    const float32x4_t correction = vfmaq_f32(opcov_splat(opcov_low_part(1.0 / beta)), bend, inverse);
    return vfmaq_f32(vfmaq_f32(opcov_softplus_ramp(x, beta), e, correction), e, inverse);
}

// Here log(1 + e) rounds to e, which may be subnormal.
OPCOV_INLINE float32x4_t opcov_softplus_rare(float32x4_t x, float beta) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(OPCOV_EXP_WIDEST / fabsf(beta)));
    const float32x4_t tail = opcov_exp_times(opcov_split_exp_rate(a, -fabsf(beta)), opcov_splat(1 / beta));
    const float32x4_t ramp = opcov_softplus_ramp(x, beta);
    return vbslq_f32(vceqzq_f32(ramp), tail, ramp);
}

#endif
