// What sinh and cosh share: with x = w + r and w = n * log(2), the addition formulas need no division.
#ifndef OPCOV_HYPERBOLIC_H
#define OPCOV_HYPERBOLIC_H

#include "opcov_exp.h"

// Up to here 2^(n - 1) and 2^(-n - 1) are normal floats.
#define OPCOV_HYPERBOLIC_NORMAL 86.0f

// (cosh(r) - 1) / r^2 and (sinh(r) - r) / r^3, in r^2.
static const float OPCOV_COSH_TERMS[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d5152p-10f};
static const float OPCOV_SINH_TERMS[] = {0x1.5554bp-3f, 0x1.1227ap-7f};

typedef struct {
    float32x4_t sinh_w, cosh_w, sinh_r, cosh_r_excess;
} opcov_hyperbolic_parts;

OPCOV_INLINE opcov_hyperbolic_parts opcov_split_hyperbolic(float32x4_t x) {
    const float32x4_t shift = opcov_splat(OPCOV_EXP_SHIFT - 1);
    const float32x4_t shifted = vfmaq_f32(shift, x, opcov_splat((float)OPCOV_LOG2_E));
    const float32x4_t r = opcov_reduce(x, vsubq_f32(shifted, shift), OPCOV_LN2);
    const float32x4_t r2 = vmulq_f32(r, r);
    const float32x4_t up = opcov_power_of_two(shifted);
    const float32x4_t down = opcov_from_bits(vsubq_u32(opcov_bits(opcov_splat(0x1p125f)), opcov_bits(up)));
    const float32x4_t even =
        vfmaq_f32(opcov_splat(OPCOV_COSH_TERMS[0]), r2,
                  vfmaq_f32(opcov_splat(OPCOV_COSH_TERMS[1]), r2, opcov_splat(OPCOV_COSH_TERMS[2])));
    const opcov_hyperbolic_parts parts = {
        vsubq_f32(up, down), vaddq_f32(up, down),
        vfmaq_f32(r, vmulq_f32(r, r2),
                  vfmaq_f32(opcov_splat(OPCOV_SINH_TERMS[0]), r2, opcov_splat(OPCOV_SINH_TERMS[1]))),
        vmulq_f32(r2, even)};
    return parts;
}

#endif
