// tanh, qs8: the reference, in double precision.
// Formula: sinh(x) / cosh(x)
#include "opcov_kernels.h"

#include <math.h>

static double tanh_exact(double x) {
    return tanh(x);
}

double opcov_tanh_qs8_exact(double x) {
    return tanh_exact(x);
}

static float real_value(int32_t code, struct opcov_quantization quantization) {
    return quantization.scale * (float)(code - quantization.zero_point);
}

void opcov_tanh_qs8_ref(size_t n, const int8_t *x, int8_t *y, struct opcov_quantization x_quantization, struct opcov_quantization y_quantization) {
    for (size_t i = 0; i < n; i++) {
        const double value = opcov_tanh_qs8_exact(real_value(x[i], x_quantization));
        const double steps = isnan(value) ? 0 : nearbyint(value / y_quantization.scale);
        y[i] = (int8_t)fmin(fmax(steps + y_quantization.zero_point, -128), 127);
    }
}
