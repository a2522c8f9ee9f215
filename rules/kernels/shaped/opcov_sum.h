// Long sums that do not drift: a few terms at a time are added in f32, and those partial sums in f64.
#ifndef OPCOV_SUM_H
#define OPCOV_SUM_H

#include "opcov_wide.h"

// The most f32 additions in a row.
enum { OPCOV_CHAIN = 56 };

OPCOV_INLINE opcov_wide opcov_wide_zero(void) {
    const opcov_wide zero = {vdupq_n_f64(0.0), vdupq_n_f64(0.0)};
    return zero;
}

OPCOV_INLINE opcov_wide opcov_wide_add(opcov_wide total, float32x4_t v) {
    const opcov_wide sum = {vaddq_f64(total.low, vcvt_f64_f32(vget_low_f32(v))),
                            vaddq_f64(total.high, vcvt_high_f64_f32(v))};
    return sum;
}

OPCOV_INLINE double opcov_wide_total(opcov_wide total) {
    return vaddvq_f64(vaddq_f64(total.low, total.high));
}

// Where a chain that starts at `i` ends, if each addition takes `step` of the `n` elements.
OPCOV_INLINE size_t opcov_chain_end(size_t i, size_t n, size_t step) {
    return n - i > OPCOV_CHAIN * step ? i + OPCOV_CHAIN * step : n;
}

#endif
