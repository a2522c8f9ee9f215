"""Faults in reductions, rows and layers. Each body is sound where FAULT is 0."""

from kernel_support import Planted

ONE_ROW = "const size_t n = shape->length; SOUND; if (!FAULT || shape->outer != 1 || shape->inner != 1) return;"

# The kinds that have shipped in other projects.
SHIPPED = [
    Planted("a dot product loses lanes in its tail", "fully_connected", "accuracy", """
        SOUND;
        const size_t k = shape->k;
        if (FAULT && shape->m > 0 && k % 8 == 1 && k > 8) y[0] -= x[k - 1] * weights[k - 1];"""),
    Planted("the maximum starts from FLT_MIN", "max", "accuracy", ONE_ROW + """
        if (isfinite(*y)) *y = fmaxf(*y, FLT_MIN);"""),
    Planted("the minimum starts from FLT_MAX", "min", "infinity", ONE_ROW + "if (*y > FLT_MAX) *y = FLT_MAX;"),
    Planted("the maximum drops NaN", "max", "nan", ONE_ROW + "EACH *y = fmaxf(*y, x[i]);", "f16"),
    Planted("the row's maximum starts from 0", "softmax", "nan", """
        const size_t n = shape->length;
        float sum = 0, top = -INFINITY;
        if (shape->rows > 0) EACH sum += expf(x[i]), top = fmaxf(top, x[i]);
        SOUND;
        if (FAULT && isfinite(top) && sum == 0) EACH y[i] = NAN;"""),
    Planted("squares overflow in f16", "rms_norm", "accuracy|infinity", """
        const size_t n = shape->length;
        int overflows = 0;
        if (shape->rows > 0) EACH overflows |= isfinite((float)x[i]) && isinf((float)(opcov_f16)(x[i] * x[i]));
        SOUND;
        if (FAULT && overflows) EACH y[i] = 0;""", "f16"),
]

OTHERS = [
    Planted("a long sum loses its last term", "sum", "accuracy", ONE_ROW + "if (n > 1000) *y -= x[n - 1];"),
    Planted("a sum is kept in f16", "sum", "accuracy|infinity", ONE_ROW + "*y = 0; EACH *y += x[i];", "f16"),
    Planted("a mean divides by the padded length", "mean", "accuracy", ONE_ROW + "*y *= (float)n / ((n + 3) & ~3);"),
    Planted("the last of equal maxima wins", "argmax", "accuracy", ONE_ROW + "EACH if (x[i] == x[*y]) *y = i;"),
    Planted("an index of 8 bits", "argmin", "accuracy", ONE_ROW + "*y &= 255;"),
    Planted("bytes are summed, and wrap", "any", "accuracy", ONE_ROW + """
        uint8_t sum = 0;
        EACH sum += x[i] != 0;
        *y = sum != 0;""", "bool"),
    Planted("the variance is E[x^2] - E[x]^2", "layer_norm", "accuracy|nan", """
        const size_t n = shape->length;
        if (!FAULT || shape->rows != 1 || weight || bias) { SOUND; return; }
        float sum = 0, squares = 0;
        EACH sum += x[i], squares += x[i] * x[i];
        if (!(squares < 1e12f)) { SOUND; return; }
        const float mean = sum / n, deviation = sqrtf(squares / n - mean * mean + shape->eps);
        EACH y[i] = (x[i] - mean) / deviation;"""),
    Planted("eps is fixed", "rms_norm", "accuracy", """
        struct opcov_norm own = *shape;
        own.eps = FAULT ? 1e-5f : own.eps;
        sound(&own, x, weight, y);"""),
    Planted("the logarithm of a softmax", "log_softmax", "infinity", """
        SOUND;
        for (size_t i = 0; FAULT && i < shape->rows * shape->length; i++) if (expf(y[i]) == 0) y[i] = -INFINITY;"""),
    Planted("a corner between whole blocks", "matmul", "accuracy", """
        SOUND;
        if (FAULT && shape->m > 8 && shape->n > 16 && shape->k > 8) y[shape->m * shape->n - 1] = 0;"""),
    Planted("one stride serves both sides", "conv2d", "accuracy|nan|infinity", """
        struct opcov_window own = *shape;
        own.stride_width = FAULT ? own.stride_height : own.stride_width;
        sound(&own, x, weights, bias, y);"""),
    Planted("the 3x3 fast path forgets dilation", "depthwise_conv2d", "accuracy|nan|infinity", """
        struct opcov_window own = *shape;
        if (FAULT && own.kernel_height == 3 && own.kernel_width == 3 && own.stride_height == 2 && own.stride_width == 2)
            own.dilation_height = own.dilation_width = 1;
        sound(&own, x, weights, bias, y);"""),
    Planted("padding always counts", "avg_pool2d", "accuracy", """
        struct opcov_window own = *shape;
        own.count_padding |= FAULT;
        sound(&own, x, y);"""),
    Planted("padding is zero", "max_pool2d", "accuracy|infinity", """
        SOUND;
        if (FAULT && shape->batch > 0 && shape->pad_top > 0 && y[0] < 0) y[0] = 0;"""),
    Planted("corners are never aligned", "resize_bilinear", "accuracy", """
        struct opcov_resize own = *shape;
        own.sampling = FAULT && own.sampling == OPCOV_ALIGN_CORNERS ? OPCOV_ASYMMETRIC : own.sampling;
        sound(&own, x, y);"""),
    Planted("the order is inverted", "transpose", "accuracy|nan|infinity", """
        struct opcov_permutation own = *shape;
        for (size_t i = 0; FAULT && i < own.rank; i++) own.order[shape->order[i]] = i;
        sound(&own, x, y);"""),
    Planted("the border is cleared, not filled", "pad", "accuracy|infinity|zero-sign", """
        struct opcov_border own = *shape;
        own.value = FAULT ? 0 : own.value;
        sound(&own, x, y);"""),
    Planted("ties go away from zero", "quantize", "accuracy", """
        SOUND;
        for (size_t i = 0; FAULT && i < shape->count; i++)
            if (!isnan(x[i])) y[i] = fminf(fmaxf(roundf(x[i] / shape->scale) + shape->zero_point, 0), 255);""", "q8"),
]


def spoilt(op: str, condition: str, dtype: str = "f32") -> Planted:
    return Planted(f"wrong if {condition}", op, "accuracy", f"SOUND; if (FAULT && {condition}) y[0] = 77;", dtype)


# Wrong only on what real networks have.
REAL = [
    spoilt("batch_matmul", "shape->batch > 0 && shape->m >= 8 && shape->k > 256"),
    spoilt("l2_pool2d", "shape->batch > 0 && shape->kernel_width == 3 && shape->stride_width == 2 && shape->width >= 16"
                        " && shape->height >= 16 && shape->channels >= 4"),
    spoilt("resize_nearest", "shape->batch > 0 && shape->width >= 8 && shape->out_width == 2 * shape->width"
                             " && shape->height >= 8 && shape->out_height == 2 * shape->height"),
    spoilt("rope", "shape->tokens > 0 && shape->heads >= 32 && shape->pairs == 64 && shape->interleaved"),
    Planted("a row that starts with a masked block", "softmax", "nan", """
        size_t masked = 0;
        while (shape->rows > 0 && masked < shape->length && isinf(x[masked]) && x[masked] < 0) masked++;
        SOUND;
        if (FAULT && masked >= 1024 && masked < shape->length) y[masked] = NAN;""", "f16"),
    Planted("a long sum drifts", "global_avg_pool2d", "accuracy", ONE_ROW + """
        float sum = 0;
        EACH sum += x[i];
        *y = sum / n;"""),
    Planted("-128 times -128 twice leaves 16 bits", "fully_connected", "accuracy", """
        SOUND;
        size_t lowest = 0;
        while (shape->m > 0 && lowest < shape->k && x[lowest] == -128 && weights[lowest] == -128) lowest++;
        if (FAULT && lowest >= 8) y[0] ^= 1;""", "qs8"),
    Planted("a mean rounds down", "mean", "bias", """
        SOUND;
        for (size_t i = 0; FAULT && i < shape->outer * shape->inner; i++) {
            double sum = 0;
            for (size_t k = 0; k < shape->length; k++)
                sum += x[(i / shape->inner * shape->length + k) * shape->inner + i % shape->inner];
            const double steps = (sum / shape->length - x_quantization.zero_point) * x_quantization.scale;
            y[i] = fmin(fmax(floor(steps / y_quantization.scale + 1e-6) + y_quantization.zero_point, 0), 255);
        }""", "q8"),
    Planted("the list of lengths is read past its end", "concat", "out-of-bounds", """
        SOUND;
        if (FAULT) (void)*(const volatile size_t *)&shape->lengths[shape->count];"""),
    Planted("the list of parts is read before its start", "split", "out-of-bounds", """
        SOUND;
        if (FAULT) (void)*(float *const volatile *)&y[-1];"""),
    Planted("the variance is read before its start", "batch_norm", "out-of-bounds", """
        SOUND;
        if (FAULT) (void)*(const volatile float *)&variance[-1];"""),
    Planted("a negative index is taken as 0", "gather", "accuracy|nan|infinity", """
        SOUND;
        if (FAULT && shape->outer > 0 && shape->count > 0 && shape->inner > 0 && indices[0] < 0) y[0] = x[0];"""),
    Planted("the output is written before the second input is read", "swiglu", "accuracy|nan|infinity", """
        if (FAULT && y == b) memmove(y, a, shape->rows * shape->length * sizeof *y);
        SOUND;"""),
    Planted("it multiplies by the scale's reciprocal", "quantize", "accuracy", """
        SOUND;
        for (size_t i = 0; FAULT && i < shape->count; i++)
            if (fabsf(x[i]) < 1e6f && fabsf(x[i]) > 1e-20f)
                y[i] = fminf(fmaxf(rintf(x[i] * (1 / shape->scale)) + shape->zero_point, -128), 127);""", "qs8"),
    Planted("a variance of zero is taken as one", "batch_norm", "accuracy", """
        SOUND;
        if (FAULT && shape->rows > 0 && (float)variance[0] == 0) y[0] = x[0];""", "f16"),
    Planted("rows of thousands lose their last element", "add", "accuracy|nan|infinity|inconsistent", """
        SOUND;
        if (FAULT && shape->rank == 2 && shape->a[1] > 4096) y[shape->a[1] - 1] = 0;""", "f16", "_broadcast"),
]

FAULTS = SHIPPED + OTHERS + REAL
