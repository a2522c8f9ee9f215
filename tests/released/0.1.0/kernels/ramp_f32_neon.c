// ramp, f32: the NEON kernel.
// Formula: x*alpha+1
// Method: the formula as written, one rounded step at a time, from built-in ops.
// Bound: none is promised; `opcov check` measures the error.
#include "opcov_kernels.h"
#include "opcov_vector.h"

#include <arm_neon.h>

// The main loop takes four vectors at a time, so that their latencies overlap.
enum { LANES = 4, GROUP = 4 * LANES };

static const struct opcov_ramp_params DEFAULTS = {1.0f};

OPCOV_INLINE float32x4_t ramp_lanes(float32x4_t x, float alpha) {
    const float32x4_t step2 = vmulq_f32(x, opcov_splat(alpha));
    const float32x4_t step4 = vaddq_f32(step2, opcov_splat(1.0f));
    return step4;
}

void opcov_ramp_f32_neon(size_t n, const float *x, float *y, const struct opcov_ramp_params *params) {
    const struct opcov_ramp_params p = params ? *params : DEFAULTS;
    for (; n >= GROUP; n -= GROUP, x += GROUP, y += GROUP) {
        const opcov_f32_group vx = opcov_load_group_f32(x);
        const opcov_f32_group vy = {{
            ramp_lanes(vx.val[0], p.alpha),
            ramp_lanes(vx.val[1], p.alpha),
            ramp_lanes(vx.val[2], p.alpha),
            ramp_lanes(vx.val[3], p.alpha),
        }};
        opcov_store_group_f32(y, vy);
    }
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_f32(y + i, ramp_lanes(opcov_load_part_f32(x + i, n - i), p.alpha), n - i);
}
