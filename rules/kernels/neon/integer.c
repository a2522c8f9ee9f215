// Ops on i32.
#include "opcov_i32.h"

// ---- abs i32 unary 0
// Method: |x - 0|, which wraps: the least integer gives itself.

OPCOV_INLINE int32x4_t abs_lanes(int32x4_t x) {
    return vabdq_s32(x, vdupq_n_s32(0));
}

// ---- neg i32 unary 0
// Method: one instruction. Overflow wraps.

OPCOV_INLINE int32x4_t neg_lanes(int32x4_t x) {
    return opcov_wrapping_sub(vdupq_n_s32(0), x);
}

// ---- sign i32 unary 0
// Method: a maximum and a minimum.

OPCOV_INLINE int32x4_t sign_lanes(int32x4_t x) {
    return vminq_s32(vmaxq_s32(x, vdupq_n_s32(-1)), vdupq_n_s32(1));
}

// ---- square i32 unary 0
// Method: one instruction. Overflow wraps.

OPCOV_INLINE int32x4_t square_lanes(int32x4_t x) {
    return opcov_wrapping_mul(x, x);
}

// ---- floor i32 unary 0
// Method: a copy.

OPCOV_INLINE int32x4_t floor_lanes(int32x4_t x) {
    return x;
}

// ---- ceil i32 unary 0
// Method: a copy.

OPCOV_INLINE int32x4_t ceil_lanes(int32x4_t x) {
    return x;
}

// ---- trunc i32 unary 0
// Method: a copy.

OPCOV_INLINE int32x4_t trunc_lanes(int32x4_t x) {
    return x;
}

// ---- round i32 unary 0
// Method: a copy.

OPCOV_INLINE int32x4_t round_lanes(int32x4_t x) {
    return x;
}

// ---- round_away i32 unary 0
// Method: a copy.

OPCOV_INLINE int32x4_t round_away_lanes(int32x4_t x) {
    return x;
}

// ---- relu i32 unary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t relu_lanes(int32x4_t x) {
    return vmaxq_s32(x, vdupq_n_s32(0));
}

// ---- relu1 i32 unary 0
// Method: a maximum and a minimum.

OPCOV_INLINE int32x4_t relu1_lanes(int32x4_t x) {
    return vminq_s32(vmaxq_s32(x, vdupq_n_s32(-1)), vdupq_n_s32(1));
}

// ---- relu6 i32 unary 0
// Method: a maximum and a minimum.

OPCOV_INLINE int32x4_t relu6_lanes(int32x4_t x) {
    return vminq_s32(vmaxq_s32(x, vdupq_n_s32(0)), vdupq_n_s32(6));
}

// ---- clamp i32 unary 0
// Method: a maximum and a minimum, with the limits rounded toward zero.

OPCOV_INLINE int32x4_t clamp_lanes(int32x4_t x, float min, float max) {
    return vminq_s32(vmaxq_s32(x, vcvtq_s32_f32(opcov_splat(min))), vcvtq_s32_f32(opcov_splat(max)));
}

// ---- hardtanh i32 unary 0
// Method: a maximum and a minimum, with the limits rounded toward zero.

OPCOV_INLINE int32x4_t hardtanh_lanes(int32x4_t x, float min_val, float max_val) {
    return vminq_s32(vmaxq_s32(x, vcvtq_s32_f32(opcov_splat(min_val))), vcvtq_s32_f32(opcov_splat(max_val)));
}

// ---- add i32 binary 0
// Method: one instruction. Overflow wraps.

OPCOV_INLINE int32x4_t add_lanes(int32x4_t a, int32x4_t b) {
    return opcov_wrapping_add(a, b);
}

// ---- sub i32 binary 0
// Method: one instruction. Overflow wraps.

OPCOV_INLINE int32x4_t sub_lanes(int32x4_t a, int32x4_t b) {
    return opcov_wrapping_sub(a, b);
}

// ---- mul i32 binary 0
// Method: one instruction. Overflow wraps.

OPCOV_INLINE int32x4_t mul_lanes(int32x4_t a, int32x4_t b) {
    return opcov_wrapping_mul(a, b);
}

// ---- div i32 binary 0
// Method: a division of doubles, whose integer part is exact. Dividing by 0 gives 0; overflow wraps.

OPCOV_INLINE int32x4_t div_lanes(int32x4_t a, int32x4_t b) {
    const float64x2_t low =
        vdivq_f64(vcvtq_f64_s64(vmovl_s32(vget_low_s32(a))), vcvtq_f64_s64(vmovl_s32(vget_low_s32(b))));
    const float64x2_t high = vdivq_f64(vcvtq_f64_s64(vmovl_high_s32(a)), vcvtq_f64_s64(vmovl_high_s32(b)));
    const int32x4_t quotient = vmovn_high_s64(vmovn_s64(vcvtq_s64_f64(low)), vcvtq_s64_f64(high));
    return vbslq_s32(vceqzq_s32(b), b, quotient);
}

// ---- floor_div i32 binary 0
// Method: a division of doubles, whose floor is exact. Dividing by 0 gives 0; overflow wraps.

OPCOV_INLINE int32x4_t floor_div_lanes(int32x4_t a, int32x4_t b) {
    const float64x2_t low =
        vdivq_f64(vcvtq_f64_s64(vmovl_s32(vget_low_s32(a))), vcvtq_f64_s64(vmovl_s32(vget_low_s32(b))));
    const float64x2_t high = vdivq_f64(vcvtq_f64_s64(vmovl_high_s32(a)), vcvtq_f64_s64(vmovl_high_s32(b)));
    const int32x4_t quotient = vmovn_high_s64(vmovn_s64(vcvtmq_s64_f64(low)), vcvtmq_s64_f64(high));
    return vbslq_s32(vceqzq_s32(b), b, quotient);
}

// ---- pow i32 binary 0
// Method: repeated squaring. Overflow wraps; a negative power gives 0, except of 1 and -1.

OPCOV_INLINE int32x4_t pow_lanes(int32x4_t a, int32x4_t b) {
    const int32x4_t one = vdupq_n_s32(1);
    const uint32x4_t vanishes = vbicq_u32(vcltzq_s32(b), vceqq_s32(vqabsq_s32(a), one));
    int32x4_t power = one;
    for (uint32x4_t bits = vreinterpretq_u32_s32(b); opcov_any(bits); bits = vshrq_n_u32(bits, 1)) {
        power = vbslq_s32(vtstq_u32(bits, vdupq_n_u32(1)), opcov_wrapping_mul(power, a), power);
        a = opcov_wrapping_mul(a, a);
    }
    return vbslq_s32(vanishes, vdupq_n_s32(0), power);
}

// ---- maximum i32 binary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t maximum_lanes(int32x4_t a, int32x4_t b) {
    return vmaxq_s32(a, b);
}

// ---- minimum i32 binary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t minimum_lanes(int32x4_t a, int32x4_t b) {
    return vminq_s32(a, b);
}

// ---- squared_difference i32 binary 0
// Method: a subtraction and a multiplication. Overflow wraps.

OPCOV_INLINE int32x4_t squared_difference_lanes(int32x4_t a, int32x4_t b) {
    const int32x4_t difference = opcov_wrapping_sub(a, b);
    return opcov_wrapping_mul(difference, difference);
}

// ---- prelu i32 binary 0
// Method: a product and a select. Overflow wraps.

OPCOV_INLINE int32x4_t prelu_lanes(int32x4_t a, int32x4_t b) {
    return vbslq_s32(vcgtzq_s32(a), a, opcov_wrapping_mul(a, b));
}

// ---- bitwise_and i32 binary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t bitwise_and_lanes(int32x4_t a, int32x4_t b) {
    return vandq_s32(a, b);
}

// ---- bitwise_or i32 binary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t bitwise_or_lanes(int32x4_t a, int32x4_t b) {
    return vorrq_s32(a, b);
}

// ---- bitwise_xor i32 binary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t bitwise_xor_lanes(int32x4_t a, int32x4_t b) {
    return veorq_s32(a, b);
}

// ---- bitwise_not i32 unary 0
// Method: one instruction.

OPCOV_INLINE int32x4_t bitwise_not_lanes(int32x4_t x) {
    return vmvnq_s32(x);
}

// ---- equal i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t equal_lanes(int32x4_t a, int32x4_t b) {
    return vceqq_s32(a, b);
}

// ---- not_equal i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t not_equal_lanes(int32x4_t a, int32x4_t b) {
    return vmvnq_u32(vceqq_s32(a, b));
}

// ---- less i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t less_lanes(int32x4_t a, int32x4_t b) {
    return vcltq_s32(a, b);
}

// ---- less_equal i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t less_equal_lanes(int32x4_t a, int32x4_t b) {
    return vcleq_s32(a, b);
}

// ---- greater i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t greater_lanes(int32x4_t a, int32x4_t b) {
    return vcgtq_s32(a, b);
}

// ---- greater_equal i32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t greater_equal_lanes(int32x4_t a, int32x4_t b) {
    return vcgeq_s32(a, b);
}

// ---- select i32 select 0
// Method: a bitwise select. Any byte but 0 is true.

OPCOV_INLINE int32x4_t select_lanes(uint32x4_t condition, int32x4_t a, int32x4_t b) {
    return vbslq_s32(condition, a, b);
}
