// Kernels written by `opcov scaffold`. `opcov check` tests them, also after you have edited them.
//
// _neon is the AArch64 kernel and _ref the portable reference, which rounds the value that _exact gives.
// Null `params` means the defaults. In an elementwise kernel `y` may equal an input, any `n` and any
// alignment will do, and nothing outside [0, n) is read or written. Do not compile with -ffast-math.
#ifndef OPCOV_KERNELS_H
#define OPCOV_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

double opcov_add_f32_exact(double a, double b);
void opcov_add_f32_ref(size_t n, const float *a, const float *b, float *y);
void opcov_add_f32_neon(size_t n, const float *a, const float *b, float *y);
void opcov_add_f32_scalar_ref(size_t n, const float *a, float b, float *y);
void opcov_add_f32_scalar_neon(size_t n, const float *a, float b, float *y);
void opcov_add_f32_rscalar_ref(size_t n, float a, const float *b, float *y);
void opcov_add_f32_rscalar_neon(size_t n, float a, const float *b, float *y);

// The code q stands for the float scale * (q - zero_point).
struct opcov_quantization {
    float scale;
    int32_t zero_point;
};

double opcov_add_qs8_exact(double a, double b);
void opcov_add_qs8_ref(size_t n, const int8_t *a, const int8_t *b, int8_t *y, struct opcov_quantization a_quantization, struct opcov_quantization b_quantization, struct opcov_quantization y_quantization);
void opcov_add_qs8_neon(size_t n, const int8_t *a, const int8_t *b, int8_t *y, struct opcov_quantization a_quantization, struct opcov_quantization b_quantization, struct opcov_quantization y_quantization);

struct opcov_ramp_params {
    float alpha; // default: 1.0f
};

double opcov_ramp_f32_exact(double x, const struct opcov_ramp_params *params);
void opcov_ramp_f32_ref(size_t n, const float *x, float *y, const struct opcov_ramp_params *params);
void opcov_ramp_f32_neon(size_t n, const float *x, float *y, const struct opcov_ramp_params *params);

// One output of a shaped op, unrounded. A kernel may miss `value` by `bound` ULP of `magnitude`, which is
// larger than the value where terms cancel. A bound of 0 asks for the value, correctly rounded, and an
// infinite one promises nothing.
struct opcov_bounded {
    double value, magnitude, bound;
};

// x and y are [rows][length], and y may equal x. `length` is at least 1.
struct opcov_rows {
    size_t rows, length;
};

void opcov_softmax_f32_exact(const struct opcov_rows *shape, const float *x, struct opcov_bounded *y);
void opcov_softmax_f32_ref(const struct opcov_rows *shape, const float *x, float *y);
void opcov_softmax_f32_neon(const struct opcov_rows *shape, const float *x, float *y);

double opcov_tanh_f32_exact(double x);
void opcov_tanh_f32_ref(size_t n, const float *x, float *y);
void opcov_tanh_f32_neon(size_t n, const float *x, float *y);

double opcov_tanh_qs8_exact(double x);
void opcov_tanh_qs8_ref(size_t n, const int8_t *x, int8_t *y, struct opcov_quantization x_quantization, struct opcov_quantization y_quantization);
void opcov_tanh_qs8_neon(size_t n, const int8_t *x, int8_t *y, struct opcov_quantization x_quantization, struct opcov_quantization y_quantization);

// opcov scaffold adds to this list above this line.

#ifdef __cplusplus
}
#endif

#endif
