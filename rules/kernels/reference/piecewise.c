// Activations that are made of straight lines and quotients.
#include <math.h>

// ---- relu f32

static double relu_exact(double x) {
    return x <= 0 ? 0 : x;
}

// ---- relu1 f32

static double relu1_exact(double x) {
    return x < -1 ? -1 : x > 1 ? 1 : x;
}

// ---- relu6 f32

static double relu6_exact(double x) {
    return x <= 0 ? 0 : x > 6 ? 6 : x;
}

// ---- relu_0_to_1 f32

static double relu_0_to_1_exact(double x) {
    return x <= 0 ? 0 : x > 1 ? 1 : x;
}

// ---- clamp f32

static double clamp_exact(double x, double min, double max) {
    const double raised = x < min ? min : x;
    return raised > max ? max : raised;
}

// ---- hardtanh f32

static double hardtanh_exact(double x, double min_val, double max_val) {
    const double raised = x < min_val ? min_val : x;
    return raised > max_val ? max_val : raised;
}

// ---- leaky_relu f32

static double leaky_relu_exact(double x, double negative_slope) {
    if (x < 0 && negative_slope == 0)
        return -negative_slope; // the limit at -inf too
    return x > 0 ? x : negative_slope * x;
}

// ---- prelu f32

static double prelu_exact(double a, double b) {
    return a > 0 ? a : a * b;
}

// ---- hardsigmoid f32

static double hardsigmoid_exact(double x) {
    return x <= -3 ? 0 : x >= 3 ? 1 : (x + 3) / 6;
}

// ---- hardsigmoid_slope f32

static double hardsigmoid_slope_exact(double x, double alpha, double beta) {
    const double line = alpha * x + beta;
    return line <= 0 ? 0 : line > 1 ? 1 : line;
}

// ---- hardswish f32

static double hardswish_exact(double x) {
    return x <= -3 ? -0.0 : x >= 3 ? x : x * (x + 3) / 6;
}

// ---- softsign f32

static double softsign_exact(double x) {
    return isinf(x) ? copysign(1, x) : x / (1 + fabs(x));
}

// ---- unit_step f32

static double unit_step_exact(double x) {
    return isnan(x) ? x : x > 0;
}

// ---- thresholded_relu f32

static double thresholded_relu_exact(double x, double alpha) {
    return x <= alpha ? 0 : x;
}

// ---- hardshrink f32

static double hardshrink_exact(double x, double lambd) {
    return fabs(x) <= lambd ? 0 : x;
}
