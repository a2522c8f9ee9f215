#pragma once

#include "runtime.h"

void cpu_abs(size_t n, const float *x, float *y);
void cpu_add(size_t n, const float *a, const float *b, float *y);
void cpu_mul(size_t n, const float *a, const float *b, float *y);
void cpu_relu(size_t n, const float *x, float *y);
void cpu_sqrt(size_t n, const float *x, float *y);
void cpu_tanh(size_t n, const float *x, float *y);
