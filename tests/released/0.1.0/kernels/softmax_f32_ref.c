// softmax, f32: the reference, in double precision.
// Formula: exp(x) / sum(exp(x)) along an axis
#include "opcov_kernels.h"

#include <math.h>

// One of the two is null.
typedef struct {
    float *rounded;
    struct opcov_bounded *exact;
} Output;

// `bound` is for f32 arithmetic, in ULP of `magnitude`.
static void put(Output y, size_t index, double value, double magnitude, double bound) {
    const struct opcov_bounded bounded = {value, magnitude, bound};
    if (y.exact)
        y.exact[index] = bounded;
    else
        y.rounded[index] = (float)value;
}

// As in PyTorch, a row that holds NaN or +inf, or nothing but -inf, gives NaN throughout.
static void compute(const struct opcov_rows *shape, const float *x, Output y) {
    const size_t n = shape->length;
    for (size_t start = 0; start < shape->rows * n; start += n) {
        double top = -INFINITY, sum = 0;
        for (size_t i = start; i < start + n; i++)
            top = fmax(top, x[i]);
        for (size_t i = start; i < start + n; i++)
            sum += exp(x[i] - top);
        for (size_t i = start; i < start + n; i++) {
            const double depth = top - x[i], value = exp(-depth) / sum;
            put(y, i, value, value, (double)n + 16 + (depth < 110 ? 2 * depth : 0));
        }
    }
}

void opcov_softmax_f32_exact(const struct opcov_rows *shape, const float *x, struct opcov_bounded *y) {
    const Output output = {NULL, y};
    compute(shape, x, output);
}

void opcov_softmax_f32_ref(const struct opcov_rows *shape, const float *x, float *y) {
    const Output output = {y, NULL};
    compute(shape, x, output);
}
