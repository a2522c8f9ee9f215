// tanh, f32: the NEON kernel.
// Formula: sinh(x) / cosh(x)
// Method: q / (q + 2) with q = e^(2|x|) - 1, and |x| held to 10, where the result has rounded to 1.
// Bound: within 3.5 ULP of the exact value, for every input.
#include "opcov_kernels.h"
#include "opcov_exp.h"
#include "opcov_vector.h"

#include <arm_neon.h>

// The main loop takes four vectors at a time, so that their latencies overlap.
enum { LANES = 4, GROUP = 4 * LANES };

OPCOV_INLINE float32x4_t tanh_lanes(float32x4_t x) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(10.0f));
    const float32x4_t q = opcov_exp_plus(opcov_split_exp_coarsely(vaddq_f32(a, a)), -1.0f);
    return opcov_copysign(vdivq_f32(q, vaddq_f32(q, opcov_splat(2.0f))), x);
}

void opcov_tanh_f32_neon(size_t n, const float *x, float *y) {
    for (; n >= GROUP; n -= GROUP, x += GROUP, y += GROUP) {
        const opcov_f32_group vx = opcov_load_group_f32(x);
        const opcov_f32_group vy = {{
            tanh_lanes(vx.val[0]),
            tanh_lanes(vx.val[1]),
            tanh_lanes(vx.val[2]),
            tanh_lanes(vx.val[3]),
        }};
        opcov_store_group_f32(y, vy);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_f32(y + i, tanh_lanes(opcov_load_part_f32(x + i, n - i)), n - i);
}
// An edit of the user's own.
