// Polynomials of up to ten terms, taken in pairs so as to halve the chain of dependent steps.
#ifndef OPCOV_POLYNOMIAL_H
#define OPCOV_POLYNOMIAL_H

#include "opcov_vector.h"

// A multiply-add overwrites its addend, so an even term is loaded afresh for each use: unlike a copy, a load
// keeps the vector pipes free. The odd terms are factors, and share a register.
typedef struct {
    float32x4_t even[5];
    float odd[5];
    int count;
} opcov_terms;

// OPCOV_TERMS(t0, t1, ...) initialises the terms of t0 + t1 x + ...
// clang-format off
#define OPCOV_TERMS(...) OPCOV_LAY_OUT(OPCOV_COUNT(__VA_ARGS__, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0), \
                                       __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define OPCOV_COUNT(a, b, c, d, e, f, g, h, i, j, count, ...) count
#define OPCOV_LAY_OUT(count, a, b, c, d, e, f, g, h, i, j, ...) \
    {{{a, a, a, a}, {c, c, c, c}, {e, e, e, e}, {g, g, g, g}, {i, i, i, i}}, {b, d, f, h, j}, count}
// clang-format on

// One step down from the top, where `left` terms start at this pair.
OPCOV_INLINE float32x4_t opcov_add_pair(int left, float32x4_t pair, float32x4_t square, float32x4_t sum) {
    if (left > 2)
        return vfmaq_f32(pair, square, sum);
    return left == 2 ? pair : sum;
}

OPCOV_INLINE float32x4_t opcov_polynomial(const opcov_terms *terms, float32x4_t x, float32x4_t square) {
    const int count = terms->count;
    const float32x4_t odd = opcov_load_factors(terms->odd), *even = terms->even;
#ifdef __aarch64__
    __asm__("" : "+r"(even) : "w"(x)); // so that no other vector shares these loads
#endif
    float32x4_t sum = terms->even[(count - 1) / 2];
    sum = opcov_add_pair(count - 8, vfmaq_f32(even[4], x, opcov_splat(terms->odd[4])), square, sum);
    sum = opcov_add_pair(count - 6, vfmaq_laneq_f32(even[3], x, odd, 3), square, sum);
    sum = opcov_add_pair(count - 4, vfmaq_laneq_f32(even[2], x, odd, 2), square, sum);
    sum = opcov_add_pair(count - 2, vfmaq_laneq_f32(even[1], x, odd, 1), square, sum);
    return opcov_add_pair(count, vfmaq_laneq_f32(even[0], x, odd, 0), square, sum);
}

#endif
