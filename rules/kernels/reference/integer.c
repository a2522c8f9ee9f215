// Ops on i32 that differ from those on floats.
#include <math.h>
#include <stdint.h>

// ---- abs i32
// Overflow wraps.

static double abs_exact(double x) {
    return (int32_t)(int64_t)fabs(x);
}

// ---- neg i32
// Overflow wraps.

static double neg_exact(double x) {
    return (int32_t)(int64_t)-x;
}

// ---- square i32
// Overflow wraps.

static double square_exact(double x) {
    return (int32_t)((int64_t)x * (int64_t)x);
}

// ---- clamp i32
// A limit is rounded toward zero.

static double clamp_exact(double x, double min, double max) {
    const double limited = fmin(fmax(x, min), max);
    return (int32_t)fmin(fmax(limited, INT32_MIN), INT32_MAX);
}

// ---- hardtanh i32
// A limit is rounded toward zero.

static double hardtanh_exact(double x, double min_val, double max_val) {
    const double limited = fmin(fmax(x, min_val), max_val);
    return (int32_t)fmin(fmax(limited, INT32_MIN), INT32_MAX);
}

// ---- add i32
// Overflow wraps.

static double add_exact(double a, double b) {
    return (int32_t)((int64_t)a + (int64_t)b);
}

// ---- sub i32
// Overflow wraps.

static double sub_exact(double a, double b) {
    return (int32_t)((int64_t)a - (int64_t)b);
}

// ---- mul i32
// Overflow wraps.

static double mul_exact(double a, double b) {
    return (int32_t)((int64_t)a * (int64_t)b);
}

// ---- div i32
// Rounds toward zero. Dividing by 0 gives 0, and overflow wraps.

static double div_exact(double a, double b) {
    return b == 0 ? 0 : (int32_t)((int64_t)a / (int64_t)b);
}

// ---- floor_div i32
// Rounds toward -inf. Dividing by 0 gives 0, and overflow wraps.

static double floor_div_exact(double a, double b) {
    if (b == 0)
        return 0;
    const int64_t quotient = (int64_t)a / (int64_t)b, rest = (int64_t)a % (int64_t)b;
    return (int32_t)(quotient - (rest != 0 && (rest < 0) != (b < 0)));
}

// ---- pow i32
// Overflow wraps. A negative power is rounded toward zero, and that of 0 is 0.

static double pow_exact(double a, double b) {
    if (b < 0)
        return fabs(a) == 1 ? pow(a, b) : 0;
    uint32_t power = 1;
    for (int bit = 30; bit >= 0; bit--)
        power *= power * (((uint32_t)b >> bit) & 1 ? (uint32_t)(int32_t)a : 1);
    return (int32_t)power;
}

// ---- squared_difference i32
// Overflow wraps.

static double squared_difference_exact(double a, double b) {
    const uint64_t distance = (uint64_t)fabs(a - b);
    return (int32_t)(distance * distance);
}

// ---- prelu i32
// Overflow wraps.

static double prelu_exact(double a, double b) {
    return a > 0 ? a : (int32_t)((int64_t)a * (int64_t)b);
}

// ---- bitwise_and i32

static double bitwise_and_exact(double a, double b) {
    return (int32_t)a & (int32_t)b;
}

// ---- bitwise_or i32

static double bitwise_or_exact(double a, double b) {
    return (int32_t)a | (int32_t)b;
}

// ---- bitwise_xor i32

static double bitwise_xor_exact(double a, double b) {
    return (int32_t)a ^ (int32_t)b;
}

// ---- bitwise_not i32

static double bitwise_not_exact(double x) {
    return ~(int32_t)x;
}
