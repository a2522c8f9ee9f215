// Sums of sixteen neighbouring columns that do not drift: short chains of f32 additions are added up in f64.
#ifndef OPCOV_COLUMN_SUMS_H
#define OPCOV_COLUMN_SUMS_H

#include "opcov_floats.h"
#include "opcov_sum.h"

enum { OPCOV_COLUMN_CHAIN = 32 };

typedef struct {
    opcov_f32_group chain;
    opcov_wide totals[4];
} opcov_column_sums;

OPCOV_INLINE void opcov_start_columns(opcov_column_sums *sums) {
    OPCOV_FOR (v, 4) {
        sums->chain.val[v] = opcov_splat(0.0f);
        sums->totals[v] = opcov_wide_zero();
    }
}

OPCOV_INLINE void opcov_end_chain(int vectors, opcov_column_sums *sums) {
    OPCOV_FOR (v, vectors) {
        sums->totals[v] = opcov_wide_add(sums->totals[v], sums->chain.val[v]);
        sums->chain.val[v] = opcov_splat(0.0f);
    }
}

// The totals times `scale`, once the last chain has ended.
OPCOV_INLINE opcov_f32_group opcov_scale_columns(const opcov_column_sums *sums, double scale) {
    opcov_f32_group scaled;
    OPCOV_FOR (v, 4)
        scaled.val[v] = opcov_narrow(sums->totals[v], scale);
    return scaled;
}

#endif
