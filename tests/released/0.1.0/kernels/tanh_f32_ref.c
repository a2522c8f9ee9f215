// tanh, f32: the reference, in double precision.
// Formula: sinh(x) / cosh(x)
#include "opcov_kernels.h"

#include <math.h>

static double tanh_exact(double x) {
    return tanh(x);
}

double opcov_tanh_f32_exact(double x) {
    return tanh_exact(x);
}

void opcov_tanh_f32_ref(size_t n, const float *x, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = (float)opcov_tanh_f32_exact(x[i]);
}
