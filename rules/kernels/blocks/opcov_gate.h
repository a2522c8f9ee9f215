// The tails of x * sigmoid(rate * x) and of its relatives.
#ifndef OPCOV_GATE_H
#define OPCOV_GATE_H

#include "opcov_exp.h"

// For |rate * x| > OPCOV_EXP_NORMAL, where the sigmoid has rounded to 1 or to e^(rate * x).
OPCOV_INLINE float32x4_t opcov_gate_tails(float32x4_t x, double rate) {
    const float32x4_t held = vmaxq_f32(x, opcov_splat((float)(-OPCOV_EXP_WIDEST / rate)));
    return vbslq_f32(vcgtzq_f32(x), x, opcov_exp_times(opcov_split_exp_rate(held, rate), held));
}

#endif
