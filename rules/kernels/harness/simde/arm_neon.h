// NEON on x86, for --exhaustive: SIMDe, with what version 0.7.4 lacks or computes otherwise than Arm.
// A build that uses this file is held to qemu's bits before it is trusted (src/check/exhaustive.c).
#pragma once

#include <immintrin.h>

// Under -funsigned-char, gcc 12 takes every byte of this mask for positive. SIMDe's table look-ups use it.
#define _mm_blendv_epi8(a, b, mask) ((a) ^ (((a) ^ (b)) & _mm_cmpgt_epi8(_mm_setzero_si128(), mask)))

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>

#define SHIM static inline __attribute__((always_inline))

// Where the operands are equal, the bits of both decide the sign of a zero. NaN is passed on.
SHIM float32x4_t shim_max(__m128 a, __m128 b) {
    return _mm_or_ps(_mm_and_ps(_mm_max_ps(a, b), _mm_max_ps(b, a)), _mm_cmpunord_ps(a, b));
}

SHIM float32x4_t shim_min(__m128 a, __m128 b) {
    return _mm_or_ps(_mm_or_ps(_mm_min_ps(a, b), _mm_min_ps(b, a)), _mm_cmpunord_ps(a, b));
}

// `other` in place of a quiet NaN.
SHIM float32x4_t shim_number(__m128 v, __m128 other) {
    const __m128 quiet = _mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(v), 9));
    return _mm_blendv_ps(v, other, _mm_and_ps(_mm_cmpunord_ps(v, v), quiet));
}

SHIM float32x4_t shim_max_number(__m128 a, __m128 b) {
    return shim_max(shim_number(a, b), shim_number(b, a));
}

SHIM float32x4_t shim_min_number(__m128 a, __m128 b) {
    return shim_min(shim_number(a, b), shim_number(b, a));
}

SHIM float32x4_t shim_round_away(__m128 v) {
    const __m128 whole = _mm_round_ps(v, _MM_FROUND_TO_ZERO), sign = _mm_and_ps(v, _mm_set1_ps(-0.0F));
    const __m128 is_far = _mm_cmpge_ps(vabsq_f32(v - whole), _mm_set1_ps(0.5F));
    return _mm_blendv_ps(whole, whole + _mm_or_ps(sign, _mm_set1_ps(1)), is_far);
}

// Saturates, and gives 0 for NaN.
SHIM int32x4_t shim_to_integer(__m128 v) {
    const __m128 is_over = _mm_cmpge_ps(v, _mm_set1_ps(0x1p31F));
    return (int32x4_t)_mm_and_ps(_mm_xor_ps((__m128)_mm_cvttps_epi32(v), is_over), _mm_cmpord_ps(v, v));
}

// SIMDe's own copies a byte at a time.
SHIM uint8x16x2_t shim_load_two(const uint8_t *bytes) {
    return (uint8x16x2_t){{vld1q_u8(bytes), vld1q_u8(bytes + 16)}};
}

// clang-format off
#undef vld1q_u8_x2
#define vld1q_u8_x2 shim_load_two
#undef vmaxq_f32
#define vmaxq_f32 shim_max
#undef vminq_f32
#define vminq_f32 shim_min
#undef vmaxnmq_f32
#define vmaxnmq_f32 shim_max_number
#undef vminnmq_f32
#define vminnmq_f32 shim_min_number
#undef vdivq_f32
#define vdivq_f32(a, b) ((float32x4_t)_mm_div_ps(a, b))
#undef vdivq_f64
#define vdivq_f64(a, b) ((float64x2_t)_mm_div_pd(a, b))
#undef vsqrtq_f32
#define vsqrtq_f32(v) ((float32x4_t)_mm_sqrt_ps(v))
#undef vsqrtq_f64
#define vsqrtq_f64(v) ((float64x2_t)_mm_sqrt_pd(v))

#undef vfmsq_f32
#define vfmsq_f32(a, b, c) ((float32x4_t)_mm_fnmadd_ps(b, c, a))
#undef vfmsq_f64
#define vfmsq_f64(a, b, c) ((float64x2_t)_mm_fnmadd_pd(b, c, a))
#undef vfmaq_f32
#define vfmaq_f32(a, b, c) ((float32x4_t)_mm_fmadd_ps(b, c, a))
#undef vfmaq_n_f32
#define vfmaq_n_f32(a, b, c) vfmaq_f32(a, b, vdupq_n_f32(c))
#undef vfmsq_n_f32
#define vfmsq_n_f32(a, b, c) vfmsq_f32(a, b, vdupq_n_f32(c))
#undef vfmaq_laneq_f32
#define vfmaq_laneq_f32(a, b, v, lane) vfmaq_n_f32(a, b, vgetq_lane_f32(v, lane))
#undef vfmsq_laneq_f32
#define vfmsq_laneq_f32(a, b, v, lane) vfmsq_n_f32(a, b, vgetq_lane_f32(v, lane))
#undef vmlaq_f32
#define vmlaq_f32(a, b, c) vaddq_f32(a, vmulq_f32(b, c))
#undef vmlsq_f32
#define vmlsq_f32(a, b, c) vsubq_f32(a, vmulq_f32(b, c))

#undef vcaltq_f32
#define vcaltq_f32(a, b) vcagtq_f32(b, a)
#undef vcaleq_f32
#define vcaleq_f32(a, b) vcageq_f32(b, a)

#undef vrndq_f32
#define vrndq_f32(v) ((float32x4_t)_mm_round_ps(v, _MM_FROUND_TO_ZERO))
#undef vrndaq_f32
#define vrndaq_f32 shim_round_away
#undef vcvtq_s32_f32
#define vcvtq_s32_f32 shim_to_integer
#undef vcvtnq_s32_f32
#define vcvtnq_s32_f32(v) shim_to_integer(vrndnq_f32(v))
#undef vcvtaq_s32_f32
#define vcvtaq_s32_f32(v) shim_to_integer(shim_round_away(v))
#undef vcvtmq_s32_f32
#define vcvtmq_s32_f32(v) shim_to_integer(vrndmq_f32(v))
#undef vcvtq_n_f32_s32
#define vcvtq_n_f32_s32(v, n) vmulq_n_f32(vcvtq_f32_s32(v), 1.0F / (float)(1ULL << (n)))
#undef vcvt_high_f64_f32
#define vcvt_high_f64_f32(v) vcvt_f64_f32(vget_high_f32(v))
#undef vcvt_high_f32_f64
#define vcvt_high_f32_f64(low, v) vcombine_f32(low, vcvt_f32_f64(v))
// clang-format on
