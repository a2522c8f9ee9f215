// What the inverse trigonometric functions share.
#ifndef OPCOV_ARC_H
#define OPCOV_ARC_H

#include "opcov_polynomial.h"

#define OPCOV_RIGHT_ANGLE 1.57079633f

// (asin(z) - z) / z^3 and (atan(z) - z) / z^3, in z^2.
static const opcov_terms OPCOV_ASIN_TERMS =
    OPCOV_TERMS(0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f);
static const opcov_terms OPCOV_ATAN_TERMS =
    OPCOV_TERMS(-0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f, 0x1.b4dfdcp-4f, -0x1.3553f4p-4f,
                0x1.61f756p-5f, -0x1.0c23fep-6f, 0x1.7ec1c4p-9f);

// asin(a) for 0 <= a <= 1/2; above that acos(a) / 2, which is asin(sqrt((1 - a) / 2)).
// In both cases the argument that applies is the lesser of the two.
OPCOV_INLINE float32x4_t opcov_asin_folded(float32x4_t a) {
    const float32x4_t folded = vfmsq_f32(opcov_splat(0.5f), a, opcov_splat(0.5f));
    const float32x4_t z = vminq_f32(a, vsqrtq_f32(folded)), z2 = vminq_f32(vmulq_f32(a, a), folded);
    return vfmaq_f32(z, vmulq_f32(z, z2), opcov_polynomial(&OPCOV_ASIN_TERMS, z2, vmulq_f32(z2, z2)));
}

// atan(z), for |z| <= 1.
OPCOV_INLINE float32x4_t opcov_atan_reduced(float32x4_t z) {
    const float32x4_t z2 = vmulq_f32(z, z);
    return vfmaq_f32(z, vmulq_f32(z, z2), opcov_polynomial(&OPCOV_ATAN_TERMS, z2, vmulq_f32(z2, z2)));
}

#endif
