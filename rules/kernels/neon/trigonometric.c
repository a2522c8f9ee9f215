// Trigonometric functions and their inverses.

// ---- sin f32 unary 3.5
// Method: x = n pi + r, and a polynomial of degree 9 in r. Past 2^16 the reduction is done in integers.
#include "opcov_trig.h"

OPCOV_INLINE uint32x4_t sin_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_TRIG_NEAR);
}

OPCOV_INLINE float32x4_t sin_common(float32x4_t x) {
    const float32x4_t shift = opcov_splat(OPCOV_TRIG_SHIFT);
    const float32x4_t shifted = vfmaq_f32(shift, x, opcov_splat((float)(1 / OPCOV_PI)));
    const opcov_angle angle = {opcov_reduce_by_pi(x, vsubq_f32(shifted, shift)), opcov_bits(shifted)};
    return opcov_sin_reduced(angle);
}

OPCOV_INLINE float32x4_t sin_rare(float32x4_t x) {
    return opcov_sin_reduced(opcov_reduce_far(x, 0, 1));
}

// ---- cos f32 unary 3.5
// Method: x = (n - 1/2) pi + r, and the sine's polynomial in r. Past 2^16 the reduction is done in integers.
#include "opcov_trig.h"

OPCOV_INLINE uint32x4_t cos_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_TRIG_NEAR);
}

OPCOV_INLINE float32x4_t cos_common(float32x4_t x) {
    const float32x4_t n = vrndpq_f32(vmulq_f32(x, opcov_splat((float)(1 / OPCOV_PI))));
    const opcov_angle angle = {opcov_reduce_by_pi(x, vsubq_f32(n, opcov_splat(0.5f))),
                               vreinterpretq_u32_s32(vcvtq_s32_f32(n))};
    return opcov_sin_reduced(angle);
}

OPCOV_INLINE float32x4_t cos_rare(float32x4_t x) {
    return opcov_sin_reduced(opcov_reduce_far(x, 1, 1));
}

// ---- tan f32 unary 3.5
// Method: x = n pi/2 + r, and a quotient of polynomials in r, turned over for an odd n. Past 2^16 the
// reduction is done in integers.
#include "opcov_trig.h"

// tan(r) = (r - t0 r^3) / (1 + t1 r^2 + t2 r^4).
static const float TAN_TERMS[] = {0x1.886p-4f, -0x1.b76d78p-2f, 0x1.3e501cp-7f};

OPCOV_INLINE float32x4_t tan_reduced(opcov_angle angle) {
    const float32x4_t r = angle.r, r2 = vmulq_f32(r, r);
    const float32x4_t top = vfmsq_f32(r, opcov_cube(r, r2), opcov_splat(TAN_TERMS[0]));
    const float32x4_t bottom =
        vfmaq_f32(opcov_splat(1.0f), r2, vfmaq_f32(opcov_splat(TAN_TERMS[1]), r2, opcov_splat(TAN_TERMS[2])));
    const uint32x4_t is_odd = vtstq_u32(angle.count, vdupq_n_u32(1));
    return vdivq_f32(vbslq_f32(is_odd, vnegq_f32(bottom), top), vbslq_f32(is_odd, top, bottom));
}

OPCOV_INLINE uint32x4_t tan_is_rare(float32x4_t x) {
    return opcov_exceeds(x, OPCOV_TRIG_NEAR);
}

OPCOV_INLINE float32x4_t tan_common(float32x4_t x) {
    const float32x4_t shift = opcov_splat(OPCOV_TRIG_SHIFT / 2); // rounds to halves
    const float32x4_t shifted = vfmaq_f32(shift, x, opcov_splat((float)(1 / OPCOV_PI)));
    const opcov_angle angle = {opcov_reduce_by_pi(x, vsubq_f32(shifted, shift)), opcov_bits(shifted)};
    return tan_reduced(angle);
}

OPCOV_INLINE float32x4_t tan_rare(float32x4_t x) {
    return tan_reduced(opcov_reduce_far(x, 0, 2));
}

// ---- asin f32 unary 3.5
// Method: a polynomial of degree 11 up to 1/2, and above that pi/2 - 2 asin(sqrt((1 - |x|) / 2)).
#include "opcov_arc.h"

OPCOV_INLINE float32x4_t asin_lanes(float32x4_t x) {
    const float32x4_t angle = opcov_asin_folded(vabsq_f32(x));
    const float32x4_t unfolded = vfmsq_f32(opcov_splat(OPCOV_RIGHT_ANGLE), angle, opcov_splat(2.0f));
    return opcov_copysign(vbslq_f32(opcov_exceeds(x, 0.5f), unfolded, angle), x);
}

// ---- acos f32 unary 3.5
// Method: pi/2 - asin(x) up to 1/2, and above that 2 asin(sqrt((1 - |x|) / 2)), taken from pi for x < 0.
#include "opcov_arc.h"

OPCOV_INLINE float32x4_t acos_lanes(float32x4_t x) {
    const float32x4_t angle = opcov_copysign(opcov_asin_folded(vabsq_f32(x)), x);
    const uint32x4_t start = vandq_u32(vcltzq_f32(x), opcov_bits(opcov_splat(2 * OPCOV_RIGHT_ANGLE)));
    const float32x4_t unfolded = vfmaq_f32(opcov_from_bits(start), angle, opcov_splat(2.0f));
    return vbslq_f32(opcov_exceeds(x, 0.5f), unfolded, vsubq_f32(opcov_splat(OPCOV_RIGHT_ANGLE), angle));
}

// ---- atan f32 unary 3.5
// Method: a polynomial of degree 17 up to 1, and above that pi/2 - atan(1 / |x|).
#include "opcov_arc.h"

OPCOV_INLINE float32x4_t atan_lanes(float32x4_t x) {
    const float32x4_t one = opcov_splat(1.0f), a = vabsq_f32(x);
    const float32x4_t angle = opcov_atan_reduced(vminq_f32(a, vdivq_f32(one, a)));
    const uint32x4_t start = vandq_u32(vcgtq_f32(a, one), opcov_bits(opcov_splat(OPCOV_RIGHT_ANGLE)));
    return opcov_copysign(vsubq_f32(opcov_from_bits(start), angle), x);
}

// ---- atan2 f32 binary 3.5
// Method: atan of the lesser magnitude over the greater, reflected into its octant.
#include "opcov_arc.h"

OPCOV_INLINE float32x4_t atan2_lanes(float32x4_t a, float32x4_t b) {
    const float32x4_t rise = vabsq_f32(a), run = vabsq_f32(b);
    const float32x4_t ratio = vdivq_f32(vminq_f32(rise, run), vmaxq_f32(rise, run));
    const float32x4_t tied = opcov_one_where(vcgtzq_f32(rise)); // 0 / 0 counts as 0, and inf / inf as 1
    float32x4_t angle = opcov_atan_reduced(vbslq_f32(vceqq_f32(rise, run), tied, ratio));
    angle = vbslq_f32(vcgtq_f32(rise, run), vsubq_f32(opcov_splat(OPCOV_RIGHT_ANGLE), angle), angle);
    const uint32x4_t is_left = vcltzq_s32(vreinterpretq_s32_f32(b));
    return opcov_copysign(vbslq_f32(is_left, vsubq_f32(opcov_splat(2 * OPCOV_RIGHT_ANGLE), angle), angle), a);
}
