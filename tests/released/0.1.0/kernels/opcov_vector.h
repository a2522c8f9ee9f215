// What every NEON kernel shares: loads and stores of f32, and tests across lanes.
#ifndef OPCOV_VECTOR_H
#define OPCOV_VECTOR_H

#include <arm_neon.h>
#include <math.h>
#include <stddef.h>

#ifdef __FAST_MATH__
#error "These kernels rely on IEEE arithmetic. Compile them without -ffast-math."
#endif

#define OPCOV_INLINE static inline __attribute__((always_inline))
#define OPCOV_NOINLINE static __attribute__((noinline, unused))

// Four vectors. Unlike float32x4x4_t, they need not sit in neighbouring registers.
typedef struct {
    float32x4_t val[4];
} opcov_f32_group;

OPCOV_INLINE float32x4_t opcov_splat(float value) {
    return vdupq_n_f32(value);
}

// Four constants for use by lane. A compiler that saw their values would spend a register on each.
OPCOV_INLINE float32x4_t opcov_load_factors(const float *factors) {
#ifdef __aarch64__
    __asm__("" : "+r"(factors));
#endif
    return vld1q_f32(factors);
}

// `value`, held back until `earlier` is computed. gcc would start both at once and run out of registers.
OPCOV_INLINE float32x4_t opcov_after(float32x4_t value, float32x4_t earlier) {
#ifdef __aarch64__
    __asm__("" : "+w"(value) : "w"(earlier));
#endif
    (void)earlier;
    return value;
}

OPCOV_INLINE uint32x4_t opcov_bits(float32x4_t v) {
    return vreinterpretq_u32_f32(v);
}

OPCOV_INLINE float32x4_t opcov_from_bits(uint32x4_t bits) {
    return vreinterpretq_f32_u32(bits);
}

OPCOV_INLINE float32x4_t opcov_copysign(float32x4_t magnitude, float32x4_t sign) {
    return vbslq_f32(vdupq_n_u32(0x80000000), sign, magnitude);
}

// Holds v to [-limit, limit]. NaN is passed on.
OPCOV_INLINE float32x4_t opcov_limit(float32x4_t v, float limit) {
    return vminq_f32(vmaxq_f32(v, opcov_splat(-limit)), opcov_splat(limit));
}

// Whether |v| > |limit|, which NaN is not.
OPCOV_INLINE uint32x4_t opcov_exceeds(float32x4_t v, float limit) {
#if defined(__aarch64__) && !defined(__clang__)
    uint32x4_t mask; // gcc takes two instructions where the limit is a constant
    __asm__("facgt %0.4s, %1.4s, %2.4s" : "=w"(mask) : "w"(v), "w"(opcov_splat(limit)));
    return mask;
#else
    return vcagtq_f32(v, opcov_splat(limit));
#endif
}

OPCOV_INLINE uint32x4_t opcov_is_nonzero(float32x4_t v) {
    return vmvnq_u32(vceqzq_f32(v));
}

OPCOV_INLINE float32x4_t opcov_one_where(uint32x4_t mask) {
    return opcov_from_bits(vandq_u32(mask, opcov_bits(opcov_splat(1.0f))));
}

OPCOV_INLINE int opcov_any(uint32x4_t mask) {
    return vgetq_lane_u64(vreinterpretq_u64_u32(vpmaxq_u32(mask, mask)), 0) != 0;
}

OPCOV_INLINE int opcov_any_of(uint32x4_t a, uint32x4_t b, uint32x4_t c, uint32x4_t d) {
    return opcov_any(vorrq_u32(vorrq_u32(a, b), vorrq_u32(c, d)));
}

OPCOV_INLINE float32x4_t opcov_repeat_f32(float value) {
    return vdupq_n_f32(value);
}

OPCOV_INLINE opcov_f32_group opcov_load_group_f32(const float *x) {
    const opcov_f32_group group = {{vld1q_f32(x), vld1q_f32(x + 4), vld1q_f32(x + 8), vld1q_f32(x + 12)}};
    return group;
}

OPCOV_INLINE void opcov_store_group_f32(float *y, opcov_f32_group group) {
    vst1q_f32(y, group.val[0]);
    vst1q_f32(y + 4, group.val[1]);
    vst1q_f32(y + 8, group.val[2]);
    vst1q_f32(y + 12, group.val[3]);
}

// Reads min(left, 4) elements, at least one. Spare lanes repeat the first.
OPCOV_INLINE float32x4_t opcov_load_part_f32(const float *x, size_t left) {
    if (left >= 4)
        return vld1q_f32(x);
    float32x4_t v = vld1q_dup_f32(x);
    if (left > 1)
        v = vld1q_lane_f32(x + 1, v, 1);
    if (left > 2)
        v = vld1q_lane_f32(x + 2, v, 2);
    return v;
}

OPCOV_INLINE void opcov_store_part_f32(float *y, float32x4_t v, size_t left) {
    if (left >= 4) {
        vst1q_f32(y, v);
        return;
    }
    vst1q_lane_f32(y, v, 0);
    if (left > 1)
        vst1q_lane_f32(y + 1, v, 1);
    if (left > 2)
        vst1q_lane_f32(y + 2, v, 2);
}

#endif
