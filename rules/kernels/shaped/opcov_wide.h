// Four floats as doubles, in which no square overflows or vanishes.
#ifndef OPCOV_WIDE_H
#define OPCOV_WIDE_H

#include "opcov_rows.h"

typedef struct {
    float64x2_t low, high;
} opcov_wide;

// v - centre, and 0 in the lanes past the row's end.
OPCOV_INLINE opcov_wide opcov_widen(float32x4_t v, double centre, size_t left) {
    opcov_wide wide = {vsubq_f64(vcvt_f64_f32(vget_low_f32(v)), vdupq_n_f64(centre)),
                       vsubq_f64(vcvt_high_f64_f32(v), vdupq_n_f64(centre))};
    if (left < 2)
        wide.low = vsetq_lane_f64(0.0, wide.low, 1);
    if (left < 3)
        wide.high = vsetq_lane_f64(0.0, wide.high, 0);
    if (left < 4)
        wide.high = vsetq_lane_f64(0.0, wide.high, 1);
    return wide;
}

OPCOV_INLINE float32x4_t opcov_narrow(opcov_wide wide, double scale) {
    return vcvt_high_f32_f64(vcvt_f32_f64(vmulq_n_f64(wide.low, scale)), vmulq_n_f64(wide.high, scale));
}

#endif
