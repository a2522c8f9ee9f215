// tanh, qs8: the NEON kernel.
// Formula: sinh(x) / cosh(x)
// Method: q / (q + 2) with q = e^(2|x|) - 1, and |x| held to 10, where the result has rounded to 1.
// Bound: within one step of the exact value. NaN gives the zero point.
#include "opcov_kernels.h"
#include "opcov_exp.h"
#include "opcov_q8.h"

#include <arm_neon.h>

// The main loop takes four vectors at a time, so that their latencies overlap.
enum { LANES = 4, GROUP = 4 * LANES };

OPCOV_INLINE float32x4_t tanh_lanes(float32x4_t x) {
    const float32x4_t a = vminq_f32(vabsq_f32(x), opcov_splat(10.0f));
    const float32x4_t q = opcov_exp_plus(opcov_split_exp_coarsely(vaddq_f32(a, a)), -1.0f);
    return opcov_copysign(vdivq_f32(q, vaddq_f32(q, opcov_splat(2.0f))), x);
}

static void evaluate(size_t n, const int8_t *x, int8_t *y, struct opcov_quantization x_quantization, struct opcov_quantization y_quantization) {
    for (size_t i = 0; i < n; i += LANES)
        opcov_store_part_qs8(y + i, tanh_lanes(opcov_load_part_qs8(x + i, n - i, x_quantization)), n - i, y_quantization);
}

// There are only 256 codes: a longer array is looked up in a table of their results.
void opcov_tanh_qs8_neon(size_t n, const int8_t *x, int8_t *y, struct opcov_quantization x_quantization, struct opcov_quantization y_quantization) {
    if (n <= OPCOV_CODES) {
        evaluate(n, x, y, x_quantization, y_quantization);
        return;
    }
    int8_t table[OPCOV_CODES];
    for (int code = 0; code < OPCOV_CODES; code++)
        table[code] = (int8_t)code;
    evaluate(OPCOV_CODES, table, table, x_quantization, y_quantization);
    opcov_look_up(n, (const uint8_t *)x, (uint8_t *)y, (const uint8_t *)table);
}
