#include "kernels.h"

#include <math.h>

void cpu_abs(size_t n, const float *x, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = fabsf(x[i]);
}

void cpu_add(size_t n, const float *a, const float *b, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = a[i] + b[i];
}

void cpu_mul(size_t n, const float *a, const float *b, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = a[i] * b[i];
}

void cpu_relu(size_t n, const float *x, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = fmaxf(x[i], 0);
}

void cpu_sqrt(size_t n, const float *x, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = sqrtf(x[i]);
}

void cpu_tanh(size_t n, const float *x, float *y) {
    for (size_t i = 0; i < n; i++)
        y[i] = tanhf(x[i]);
}
