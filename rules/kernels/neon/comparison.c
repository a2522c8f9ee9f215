// Comparisons of floats, and select.
#include "opcov_vector.h"

// ---- equal f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t equal_lanes(float32x4_t a, float32x4_t b) {
    return vceqq_f32(a, b);
}

// ---- not_equal f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t not_equal_lanes(float32x4_t a, float32x4_t b) {
    return vmvnq_u32(vceqq_f32(a, b));
}

// ---- less f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t less_lanes(float32x4_t a, float32x4_t b) {
    return vcltq_f32(a, b);
}

// ---- less_equal f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t less_equal_lanes(float32x4_t a, float32x4_t b) {
    return vcleq_f32(a, b);
}

// ---- greater f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t greater_lanes(float32x4_t a, float32x4_t b) {
    return vcgtq_f32(a, b);
}

// ---- greater_equal f32 comparison 0
// Method: one comparison, narrowed to bytes of 0 or 1.

OPCOV_INLINE uint32x4_t greater_equal_lanes(float32x4_t a, float32x4_t b) {
    return vcgeq_f32(a, b);
}

// ---- select f32 select 0
// Method: a bitwise select. Any byte but 0 is true.

OPCOV_INLINE float32x4_t select_lanes(uint32x4_t condition, float32x4_t a, float32x4_t b) {
    return vbslq_f32(condition, a, b);
}
