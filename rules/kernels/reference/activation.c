// Activations that are built on an exponential.
#include <math.h>

// ---- elu f32

static double elu_exact(double x, double alpha) {
    return x >= 0 ? x : alpha * expm1(x);
}

// ---- selu f32

static double selu_exact(double x) {
    return 1.0507009873554805 * (x >= 0 ? x : 1.6732632423543772 * expm1(x));
}

// ---- celu f32

static double celu_exact(double x, double alpha) {
    return x >= 0 ? x : alpha * expm1(x / alpha);
}

// ---- sigmoid f32

static double sigmoid_exact(double x) {
    return 1 / (1 + exp(-x));
}

// ---- silu f32

static double silu_exact(double x) {
    if (x == -INFINITY)
        return -0.0;
    return x / (1 + exp(-x));
}

// ---- quick_gelu f32

static double quick_gelu_exact(double x) {
    if (x == -INFINITY)
        return -0.0;
    return x / (1 + exp(-1.702 * x));
}

// ---- mish f32

static double mish_exact(double x) {
    if (x == -INFINITY)
        return -0.0;
    return x * tanh(log1p(exp(x)));
}

// ---- gelu_tanh f32
// (1 + tanh(u)) / 2 is written as 1 / (1 + exp(-2u)), which does not cancel for x < 0.

static double gelu_tanh_exact(double x) {
    if (x == -INFINITY)
        return -0.0;
    const double u = sqrt(2 / 3.14159265358979323846) * (x + 0.044715 * x * x * x);
    return x / (1 + exp(-2 * u));
}

// ---- gelu f32
// 1 + erf(z) is written as erfc(-z), which does not cancel for x < 0.

static double gelu_exact(double x) {
    if (x == -INFINITY)
        return -0.0;
    return x / 2 * erfc(-x / sqrt(2));
}

// ---- softplus f32

static double softplus_exact(double x, double beta) {
    return beta * x > 0 ? x + log1p(exp(-beta * x)) / beta : log1p(exp(beta * x)) / beta;
}

// ---- logsigmoid f32

static double logsigmoid_exact(double x) {
    return x < 0 ? x - log1p(exp(x)) : -log1p(exp(-x));
}
