// add, f32: the reference, in double precision.
// Formula: a + b
#include "opcov_kernels.h"

#include <math.h>

static double add_exact(double a, double b) {
    return a + b;
}

double opcov_add_f32_exact(double a, double b) {
    return add_exact(a, b);
}

void opcov_add_f32_ref(size_t n, const float *a, const float *b, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = (float)opcov_add_f32_exact(a[i], b[i]);
}

void opcov_add_f32_scalar_ref(size_t n, const float *a, float b, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = (float)opcov_add_f32_exact(a[i], (float)b);
}

void opcov_add_f32_rscalar_ref(size_t n, float a, const float *b, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = (float)opcov_add_f32_exact((float)a, b[i]);
}
