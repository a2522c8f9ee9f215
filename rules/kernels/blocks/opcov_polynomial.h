#ifndef OPCOV_POLYNOMIAL_H
#define OPCOV_POLYNOMIAL_H

#include "opcov_vector.h"

// terms[0] + terms[1] * x + ..., given x and its square. Taking the terms in pairs halves the chain of
// dependent steps, and saves a register copy for each pair.
#define OPCOV_POLYNOMIAL(terms, x, square) opcov_polynomial(terms, sizeof(terms) / sizeof(float), x, square)

OPCOV_INLINE float32x4_t opcov_term_pair(const float *pair, float32x4_t x) {
    return vfmaq_f32(opcov_splat(pair[0]), x, opcov_splat(pair[1]));
}

OPCOV_INLINE float32x4_t opcov_polynomial(const float *terms, int count, float32x4_t x, float32x4_t square) {
    const int top = (count - 1) & ~1;
    float32x4_t sum = count % 2 ? opcov_splat(terms[top]) : opcov_term_pair(terms + top, x);
#pragma GCC unroll 8
    for (int i = top - 2; i >= 0; i -= 2)
        sum = vfmaq_f32(opcov_term_pair(terms + i, x), square, sum);
    return sum;
}

#endif
