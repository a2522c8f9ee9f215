// add, qs8: the reference, in double precision.
// Formula: a + b
#include "opcov_kernels.h"

#include <math.h>

static double add_exact(double a, double b) {
    return a + b;
}

double opcov_add_qs8_exact(double a, double b) {
    return add_exact(a, b);
}

static float real_value(int32_t code, struct opcov_quantization quantization) {
    return quantization.scale * (float)(code - quantization.zero_point);
}

void opcov_add_qs8_ref(size_t n, const int8_t *a, const int8_t *b, int8_t *y, struct opcov_quantization a_quantization, struct opcov_quantization b_quantization, struct opcov_quantization y_quantization) {
    for (size_t i = 0; i < n; i++) {
        const double value = opcov_add_qs8_exact(real_value(a[i], a_quantization), real_value(b[i], b_quantization));
        const double steps = isnan(value) ? 0 : nearbyint(value / y_quantization.scale);
        y[i] = (int8_t)fmin(fmax(steps + y_quantization.zero_point, -128), 127);
    }
}
