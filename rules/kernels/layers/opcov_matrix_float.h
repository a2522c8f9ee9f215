// Matrix products of floats in one call.
#ifndef OPCOV_MATRIX_FLOAT_H
#define OPCOV_MATRIX_FLOAT_H

#include "opcov_product_float.h"

// Up to this many rows, turning weights[n][k] into panels would cost more than the tiles save.
enum { OPCOV_FEW_ROWS = 4 };

// A row of x times four rows of weights, over the terms [first, end).
OPCOV_INLINE float32x4_t opcov_dot_four(opcov_float_type type, const void *x, const void *const *weights,
                                        ptrdiff_t first, ptrdiff_t end) {
    opcov_f32_group even = opcov_load_row(type, 0, NULL), odd = even;
    const char *from[4], *row = (const char *)opcov_floats_at(type, x, first);
    const ptrdiff_t step = OPCOV_TILE_UNITS * opcov_float_size(type);
    OPCOV_FOR (u, 4)
        from[u] = (const char *)opcov_floats_at(type, weights[u], first);
    ptrdiff_t left = end - first;
    for (; left >= OPCOV_TILE_UNITS; left -= OPCOV_TILE_UNITS) {
        const opcov_f32_group inputs = opcov_take_row(type, 4, 0, &row, step);
        OPCOV_FOR (u, 4) {
            const opcov_f32_group terms = opcov_take_row(type, 4, 1, &from[u], step);
            OPCOV_FOR (v, 2) {
                even.val[u] = vfmaq_f32(even.val[u], inputs.val[2L * v], terms.val[2L * v]);
                odd.val[u] = vfmaq_f32(odd.val[u], inputs.val[2L * v + 1], terms.val[2L * v + 1]);
            }
        }
    }
    opcov_f32_group sums;
    OPCOV_FOR (u, 4)
        sums.val[u] = vaddq_f32(even.val[u], odd.val[u]);
    for (ptrdiff_t at = 0; at < left; at += 4) {
        const float32x4_t inputs = opcov_load_some_floats(type, opcov_floats_at(type, row, at), left - at);
        OPCOV_FOR (u, 4)
            sums.val[u] =
                vfmaq_f32(sums.val[u], inputs,
                          opcov_load_some_floats(type, opcov_floats_at(type, from[u], at), left - at));
    }
    return vpaddq_f32(vpaddq_f32(sums.val[0], sums.val[1]), vpaddq_f32(sums.val[2], sums.val[3]));
}

// y[m][n] is x[m][k] times the transpose of weights[n][k], plus a bias that may be null.
OPCOV_INLINE void opcov_multiply_transposed(opcov_float_type type, size_t m, size_t n, size_t k,
                                            const void *x, const void *weights, const void *bias, void *y) {
    if (m > OPCOV_FEW_ROWS) {
        const opcov_layer layer = opcov_product_layer(m, n, k);
        opcov_multiply_floats(type, &layer, x, weights, bias, y);
        return;
    }
    const ptrdiff_t units = (ptrdiff_t)n, terms = (ptrdiff_t)k, block = 2L * OPCOV_BLOCK_TERMS;
    for (ptrdiff_t unit = 0; unit < units; unit += 4) {
        const void *four[4];
        OPCOV_FOR (u, 4)
            four[u] = opcov_floats_at(type, weights, opcov_least(unit + u, units - 1) * terms);
        for (ptrdiff_t row = 0; row < (ptrdiff_t)m; row++) {
            const void *inputs = opcov_floats_at(type, x, row * terms);
            float32x4_t sum =
                bias ? opcov_load_some_floats(type, opcov_floats_at(type, bias, unit), units - unit)
                     : opcov_splat(0.0f);
            for (ptrdiff_t first = 0; first < terms; first += block)
                sum = vaddq_f32(sum,
                                opcov_dot_four(type, inputs, four, first, opcov_least(first + block, terms)));
            opcov_store_some_floats(type, opcov_results_at(type, y, row * units + unit), sum, units - unit);
        }
    }
}

// y[m][n] is a[m][k] times b[k][n].
OPCOV_INLINE void opcov_multiply_matrices(opcov_float_type type, size_t m, size_t n, size_t k, const void *a,
                                          const void *b, void *y) {
    opcov_layer layer = opcov_product_layer(m, n, k);
    layer.whole.unit_step = 1;
    layer.whole.depth_step = (ptrdiff_t)n;
    opcov_multiply_floats(type, &layer, a, b, NULL, y);
}

#endif
