// add, f32: the NEON kernel.
// Formula: a + b
// Method: one instruction.
// Bound: within 0.5 ULP of the exact value, for every input.
#include "opcov_kernels.h"
#include "opcov_vector.h"

#include <arm_neon.h>

// The main loop takes four vectors at a time, so that their latencies overlap.
enum { LANES = 4, GROUP = 4 * LANES };

OPCOV_INLINE float32x4_t add_lanes(float32x4_t a, float32x4_t b) {
    return vaddq_f32(a, b);
}

void opcov_add_f32_neon(size_t n, const float *a, const float *b, float *y) {
    for (; n >= GROUP; n -= GROUP, a += GROUP, b += GROUP, y += GROUP) {
        const opcov_f32_group va = opcov_load_group_f32(a);
        const opcov_f32_group vb = opcov_load_group_f32(b);
        const opcov_f32_group vy = {{
            add_lanes(va.val[0], vb.val[0]),
            add_lanes(va.val[1], vb.val[1]),
            add_lanes(va.val[2], vb.val[2]),
            add_lanes(va.val[3], vb.val[3]),
        }};
        opcov_store_group_f32(y, vy);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_f32(y + i, add_lanes(opcov_load_part_f32(a + i, n - i), opcov_load_part_f32(b + i, n - i)), n - i);
}

void opcov_add_f32_scalar_neon(size_t n, const float *a, float b, float *y) {
    for (; n >= GROUP; n -= GROUP, a += GROUP, y += GROUP) {
        const opcov_f32_group va = opcov_load_group_f32(a);
        const opcov_f32_group vy = {{
            add_lanes(va.val[0], opcov_repeat_f32(b)),
            add_lanes(va.val[1], opcov_repeat_f32(b)),
            add_lanes(va.val[2], opcov_repeat_f32(b)),
            add_lanes(va.val[3], opcov_repeat_f32(b)),
        }};
        opcov_store_group_f32(y, vy);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_f32(y + i, add_lanes(opcov_load_part_f32(a + i, n - i), opcov_repeat_f32(b)), n - i);
}

void opcov_add_f32_rscalar_neon(size_t n, float a, const float *b, float *y) {
    for (; n >= GROUP; n -= GROUP, b += GROUP, y += GROUP) {
        const opcov_f32_group vb = opcov_load_group_f32(b);
        const opcov_f32_group vy = {{
            add_lanes(opcov_repeat_f32(a), vb.val[0]),
            add_lanes(opcov_repeat_f32(a), vb.val[1]),
            add_lanes(opcov_repeat_f32(a), vb.val[2]),
            add_lanes(opcov_repeat_f32(a), vb.val[3]),
        }};
        opcov_store_group_f32(y, vy);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_f32(y + i, add_lanes(opcov_repeat_f32(a), opcov_load_part_f32(b + i, n - i)), n - i);
}
