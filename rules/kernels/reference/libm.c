// Functions that the C library has.
#include <math.h>

// ---- sin f32

static double sin_exact(double x) {
    return sin(x);
}

// ---- cos f32

static double cos_exact(double x) {
    return cos(x);
}

// ---- tan f32

static double tan_exact(double x) {
    return tan(x);
}

// ---- asin f32

static double asin_exact(double x) {
    return asin(x);
}

// ---- acos f32

static double acos_exact(double x) {
    return acos(x);
}

// ---- atan f32

static double atan_exact(double x) {
    return atan(x);
}

// ---- sinh f32

static double sinh_exact(double x) {
    return sinh(x);
}

// ---- cosh f32

static double cosh_exact(double x) {
    return cosh(x);
}

// ---- tanh f32

static double tanh_exact(double x) {
    return tanh(x);
}

// ---- asinh f32

static double asinh_exact(double x) {
    return asinh(x);
}

// ---- acosh f32

static double acosh_exact(double x) {
    return acosh(x);
}

// ---- atanh f32

static double atanh_exact(double x) {
    return atanh(x);
}

// ---- exp f32

static double exp_exact(double x) {
    return exp(x);
}

// ---- exp2 f32

static double exp2_exact(double x) {
    return exp2(x);
}

// ---- expm1 f32

static double expm1_exact(double x) {
    return expm1(x);
}

// ---- log f32

static double log_exact(double x) {
    return log(x);
}

// ---- log2 f32

static double log2_exact(double x) {
    return log2(x);
}

// ---- log10 f32

static double log10_exact(double x) {
    return log10(x);
}

// ---- log1p f32

static double log1p_exact(double x) {
    return log1p(x);
}

// ---- erf f32

static double erf_exact(double x) {
    return erf(x);
}

// ---- pow f32

static double pow_exact(double a, double b) {
    return pow(a, b);
}

// ---- atan2 f32

static double atan2_exact(double a, double b) {
    return atan2(a, b);
}

// ---- hypot f32

static double hypot_exact(double a, double b) {
    return hypot(a, b);
}
