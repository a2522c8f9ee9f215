// ramp, f32: the reference, in double precision.
// Formula: x*alpha+1
#include "opcov_kernels.h"

#include <math.h>

static const struct opcov_ramp_params DEFAULTS = {1.0f};

static double ramp_exact(double x, double alpha) {
    const double step2 = x * alpha;
    const double step4 = step2 + 1.0;
    return step4;
}

double opcov_ramp_f32_exact(double x, const struct opcov_ramp_params *params) {
    const struct opcov_ramp_params p = params ? *params : DEFAULTS;
    return ramp_exact(x, p.alpha);
}

void opcov_ramp_f32_ref(size_t n, const float *x, float *y, const struct opcov_ramp_params *params) {
    for (size_t i = 0; i < n; i++)
        y[i] = (float)opcov_ramp_f32_exact(x[i], params);
}
