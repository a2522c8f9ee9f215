// add, qs8: the NEON kernel.
// Formula: a + b
// Method: one instruction.
// Bound: within one step of the exact value. NaN gives the zero point.
#include "opcov_kernels.h"
#include "opcov_q8.h"

#include <arm_neon.h>

// The main loop takes four vectors at a time, so that their latencies overlap.
enum { LANES = 4, GROUP = 4 * LANES };

OPCOV_INLINE float32x4_t add_lanes(float32x4_t a, float32x4_t b) {
    return vaddq_f32(a, b);
}

void opcov_add_qs8_neon(size_t n, const int8_t *a, const int8_t *b, int8_t *y, struct opcov_quantization a_quantization, struct opcov_quantization b_quantization, struct opcov_quantization y_quantization) {
    for (; n >= GROUP; n -= GROUP, a += GROUP, b += GROUP, y += GROUP) {
        const opcov_f32_group va = opcov_load_group_qs8(a, a_quantization);
        const opcov_f32_group vb = opcov_load_group_qs8(b, b_quantization);
        const opcov_f32_group vy = {{
            add_lanes(va.val[0], vb.val[0]),
            add_lanes(va.val[1], vb.val[1]),
            add_lanes(va.val[2], vb.val[2]),
            add_lanes(va.val[3], vb.val[3]),
        }};
        opcov_store_group_qs8(y, vy, y_quantization);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_qs8(y + i, add_lanes(opcov_load_part_qs8(a + i, n - i, a_quantization), opcov_load_part_qs8(b + i, n - i, b_quantization)), n - i, y_quantization);
}
