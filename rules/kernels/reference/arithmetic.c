// Arithmetic, rounding and roots.
#include <math.h>

// ---- abs f32

static double abs_exact(double x) {
    return fabs(x);
}

// ---- neg f32

static double neg_exact(double x) {
    return -x;
}

// ---- sign f32

static double sign_exact(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

// ---- floor f32

static double floor_exact(double x) {
    return floor(x);
}

// ---- ceil f32

static double ceil_exact(double x) {
    return ceil(x);
}

// ---- trunc f32

static double trunc_exact(double x) {
    return trunc(x);
}

// ---- round f32

static double round_exact(double x) {
    return nearbyint(x);
}

// ---- round_away f32

static double round_away_exact(double x) {
    return round(x);
}

// ---- square f32

static double square_exact(double x) {
    return x * x;
}

// ---- sqrt f32

static double sqrt_exact(double x) {
    return sqrt(x);
}

// ---- rsqrt f32

static double rsqrt_exact(double x) {
    return 1 / sqrt(x);
}

// ---- reciprocal f32

static double reciprocal_exact(double x) {
    return 1 / x;
}

// ---- scale f32

static double scale_exact(double x, double scale, double bias) {
    return x * scale + bias;
}

// ---- add f32

static double add_exact(double a, double b) {
    return a + b;
}

// ---- sub f32

static double sub_exact(double a, double b) {
    return a - b;
}

// ---- mul f32

static double mul_exact(double a, double b) {
    return a * b;
}

// ---- div f32

static double div_exact(double a, double b) {
    return a / b;
}

// ---- floor_div f32

static double floor_div_exact(double a, double b) {
    return floor(a / b);
}

// ---- maximum f32
// NaN is passed on, and -0 is below +0.

static double maximum_exact(double a, double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    return a > b || (a == b && signbit(b)) ? a : b;
}

// ---- minimum f32
// NaN is passed on, and -0 is below +0.

static double minimum_exact(double a, double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    return a < b || (a == b && signbit(a)) ? a : b;
}

// ---- squared_difference f32

static double squared_difference_exact(double a, double b) {
    return (a - b) * (a - b);
}

// ---- copysign f32

static double copysign_exact(double a, double b) {
    return copysign(a, b);
}
