// softmax, f32: the NEON kernel.
// Formula: exp(x) / sum(exp(x)) along an axis
// Bound: n + 16 + 2 * (max(x) - x) ULP for a row of length n.
// Method: three passes in f32, for the row's maximum, for the sum of exp(x - maximum), and for the results.
#include "opcov_kernels.h"
#include "opcov_vector.h"
#include "opcov_exp.h"
#include "opcov_rows.h"

// An f32 row has room to keep the exponentials between passes.
enum { KEEPS_TERMS = sizeof(float) == sizeof(float) };

static void softmax_row(size_t n, const float *x, float *y) {
    float32x4_t top = opcov_splat(-INFINITY), sum = opcov_splat(0.0f);
    for (size_t i = 0; i < n; i += 4)
        top = vmaxq_f32(top, opcov_load_part_f32(x + i, n - i));
    top = opcov_splat(vmaxvq_f32(top));
    for (size_t i = 0; i < n; i += 4) {
        const float32x4_t term = opcov_exp(vsubq_f32(opcov_load_part_f32(x + i, n - i), top));
        sum = vaddq_f32(sum, opcov_fill_spare(term, n - i, 0.0f));
        if (KEEPS_TERMS)
            opcov_store_part_f32(y + i, term, n - i);
    }
    const float scale = 1.0f / vaddvq_f32(sum);
    for (size_t i = 0; i < n; i += 4) {
        const float32x4_t term = KEEPS_TERMS ? opcov_load_part_f32(y + i, n - i)
                                             : opcov_exp(vsubq_f32(opcov_load_part_f32(x + i, n - i), top));
        opcov_store_part_f32(y + i, vmulq_n_f32(term, scale), n - i);
    }
}

void opcov_softmax_f32_neon(const struct opcov_rows *shape, const float *x, float *y) {
    for (size_t row = 0; row < shape->rows; row++)
        softmax_row(shape->length, x + row * shape->length, y + row * shape->length);
}
