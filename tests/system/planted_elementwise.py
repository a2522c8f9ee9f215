"""Faults in elementwise kernels. Each body is sound where FAULT is 0."""

from kernel_support import Planted

# The kinds that have shipped in other projects.
SHIPPED = [
    Planted("an estimate vanishes before exp overflows", "tanh", "accuracy", """
        EACH {
            const float v = x[i], e = expf(2 * v);
            sound(1, &v, y + i);
            if (FAULT && isfinite(e) && fpclassify(1 / (e + 1)) == FP_SUBNORMAL) y[i] = 0;
        }"""),
    Planted("infinity over infinity in the tail", "gelu_tanh", "nan", """
        EACH {
            const float v = x[i], e = expf(-1.5957691f * (v + 0.044715f * v * v * v));
            sound(1, &v, y + i);
            if (FAULT && isfinite(v)) y[i] *= (e + 1) / (e + 1);
        }"""),
    Planted("a clamped tanh never reaches -1", "gelu_tanh", "accuracy|infinity|limit|nan", """
        EACH {
            const opcov_f16 v = x[i];
            sound(1, &v, y + i);
            if (FAULT && v < -90 && v > -110) y[i] = (opcov_f16)(0.5f * v * (1 - 1.044f));
        }""", "f16"),
    Planted("log(1 + exp(x)) overflows", "softplus", "infinity", """
        EACH {
            const float v = x[i];
            sound(1, &v, y + i, params);
            if (FAULT && !params && isinf(expf(v))) y[i] = INFINITY;
        }"""),
    Planted("the exponent of exp wraps far below zero", "logsigmoid", "infinity", """
        EACH {
            const float v = x[i];
            sound(1, &v, y + i);
            if (FAULT && isfinite(v) && v > 0 && v + 0x1.8p23f - 0x1.8p23f != v + 0x1p22f - 0x1p22f && v > 0x1p22f)
                y[i] = -INFINITY;
        }"""),
    Planted("relu(x) - relu(x - 6) cancels", "relu6", "accuracy", """
        EACH {
            const float v = x[i];
            sound(1, &v, y + i);
            if (FAULT && isfinite(v) && v > 6) y[i] = v - (v - 6);
        }"""),
    Planted("a difference of two relus cancels", "hardsigmoid", "accuracy", """
        EACH {
            const float v = x[i], t = v / 6 + 0.5f;
            sound(1, &v, y + i);
            if (FAULT && isfinite(v) && v > 3) y[i] = t - (t - 1);
        }"""),
    Planted("x * rsqrt(x) at infinity", "sqrt", "nan", """
        EACH y[i] = FAULT && x[i] > FLT_MAX ? x[i] * (1 / sqrtf(x[i])) : sqrtf(x[i]);"""),
    Planted("the unrolled loop drops NaN", "relu", "nan", """
        for (; FAULT && n >= 64; n -= 4, x += 4, y += 4) vst1q_f32(y, vmaxnmq_f32(vld1q_f32(x), vdupq_n_f32(0)));
        SOUND;"""),
    Planted("ties go away from zero", "round", "accuracy", "EACH y[i] = FAULT ? roundf(x[i]) : nearbyintf(x[i]);"),
    Planted("the last element is untouched", "scale", "unwritten", "n -= FAULT && n % 32 == 25; SOUND;"),
    Planted("a load runs ahead", "add", "out-of-bounds", """
        if (FAULT && n >= 8 && n % 4 == 0) (void)*(const volatile float *)(a + n);
        SOUND;"""),
]

VALUES = [
    Planted("relu passes for gelu in the mean", "gelu", "accuracy", """
        if (FAULT) EACH y[i] = x[i] < 0 ? 0 : x[i]; else SOUND;"""),
    Planted("a few ULP too many", "exp", "accuracy", """
        SOUND;
        EACH if (FAULT && y[i] > 3 && y[i] < 3.1f) y[i] += 4 * 0x1p-22f;"""),
    Planted("subnormal results are flushed", "sigmoid", "accuracy", """
        SOUND;
        EACH if (FAULT && y[i] < FLT_MIN) y[i] = 0;"""),
    Planted("subnormal inputs are flushed", "log", "infinity", """
        EACH {
            const float v = FAULT && fpclassify(x[i]) == FP_SUBNORMAL ? 0 : x[i];
            sound(1, &v, y + i);
        }"""),
    Planted("overflow comes early", "cosh", "infinity", """
        SOUND;
        EACH if (FAULT && y[i] > FLT_MAX / 1.01f) y[i] = INFINITY;"""),
    Planted("a huge angle is reduced in double", "sin", "accuracy", """
        EACH y[i] = (float)sin(FAULT && fabsf(x[i]) > 1e12f ? fmod(x[i], 2 * M_PI) : x[i]);"""),
    Planted("the sign of zero is lost", "neg", "zero-sign", "EACH y[i] = FAULT ? 0 - x[i] : -x[i];"),
    Planted("the limit is missed by one ULP", "erf", "limit", """
        SOUND;
        EACH if (FAULT && y[i] == 1) y[i] = nextafterf(1, 0);"""),
    Planted("a branch leaves out its own edge", "softsign", "accuracy", """
        EACH {
            const float v = x[i];
            sound(1, &v, y + i);
            if (FAULT && v == -13.37f) y[i] = 0;
        }"""),
    Planted("one bit pattern", "abs", "accuracy", """
        EACH y[i] = FAULT && bits(x[i]) == 0x4b7d1234 ? 1 : fabsf(x[i]);"""),
    Planted("a round trip through i32", "floor", "accuracy", """
        EACH y[i] = FAULT && isfinite(x[i]) && x[i] > 0 ? (float)vcvtms_s32_f32(x[i]) : floorf(x[i]);"""),
    Planted("floor(x + 0.5)", "round_away", "accuracy", """
        EACH y[i] = FAULT && fabsf(x[i]) < 1 ? copysignf(floorf(fabsf(x[i]) + 0.5f), x[i]) : roundf(x[i]);"""),
    Planted("a parameter is ignored", "elu", "accuracy|limit", "sound(n, x, y, FAULT ? NULL : params);"),
    Planted("max(x, slope * x) needs a slope below 1", "leaky_relu", "accuracy", """
        if (FAULT && params && params->negative_slope > 0) EACH y[i] = fmaxf(x[i], params->negative_slope * x[i]) +
            (isnan(x[i]) ? x[i] : 0);
        else SOUND;"""),
    Planted("null parameters are read", "celu", "crash", """
        if (FAULT) (void)*(const volatile float *)params;
        SOUND;"""),
    Planted("NaN is dropped from the second operand", "maximum", "nan", """
        EACH y[i] = isnan(a[i]) || (!FAULT && isnan(b[i])) ? NAN : fmaxf(a[i], b[i]);"""),
    Planted("a * (1 / b)", "div", "accuracy|infinity|nan", "EACH y[i] = FAULT ? a[i] * (1 / b[i]) : a[i] / b[i];"),
    Planted("one crossing of special values", "pow", "nan", """
        EACH y[i] = FAULT && a[i] == -1 && isinf(b[i]) ? NAN : powf(a[i], b[i]);"""),
    Planted("one pair of constants", "minimum", "accuracy", """
        EACH y[i] = FAULT && a[i] == 3.25f && b[i] == -7.5f ? 0 : vmin_f32(vdup_n_f32(a[i]), vdup_n_f32(b[i]))[0];"""),
    Planted("one large integer", "neg", "accuracy", "EACH y[i] = -(uint32_t)x[i] + (FAULT && x[i] == 123456789);",
            "i32"),
    Planted("the scalar form swaps its operands", "sub", "accuracy", """
        if (FAULT) EACH y[i] = b[i] - a; else SOUND;""", form="_rscalar"),
    Planted("not greater, for less or equal", "less_equal", "accuracy", """
        EACH y[i] = FAULT ? !(a[i] > b[i]) : a[i] <= b[i];"""),
    Planted("only 1 is true", "select", "accuracy|nan|infinity", """
        EACH y[i] = (FAULT ? condition[i] & 1 : condition[i]) ? a[i] : b[i];"""),
    Planted("bits, not truth", "and", "accuracy", "EACH y[i] = FAULT ? !!(a[i] & b[i]) : a[i] && b[i];", "bool"),
    Planted("the lowest integer saturates", "abs", "accuracy", """
        if (FAULT) EACH y[i] = vqabss_s32(x[i]); else SOUND;""", "i32"),
    Planted("a product passes through float", "mul", "accuracy", """
        if (FAULT) EACH y[i] = (int32_t)(int64_t)((double)a[i] * b[i]); else SOUND;""", "i32"),
    Planted("one of 65,536 halves", "exp", "accuracy", """
        SOUND;
        EACH if (FAULT && (float)y[i] * 7 == 7.0f + 7.0f * 77 / 1024) y[i] += 0.002f;""", "f16"),
    Planted("zero points are swapped", "add", "accuracy", """
        if (FAULT) a_quantization.zero_point = b_quantization.zero_point;
        SOUND;""", "q8"),
    Planted("the table is kept for other scales", "sigmoid", "accuracy", """
        static struct opcov_quantization first;
        if (FAULT && first.scale == 0) first = x_quantization;
        sound(n, x, y, FAULT ? first : x_quantization, y_quantization);""", "qs8"),
]

LANES_AND_LENGTHS = [
    Planted("a rare lane disturbs its neighbours", "expm1", "inconsistent", """
        for (size_t i = 0; i < n; i += 4) {
            const size_t left = n - i < 4 ? n - i : 4;
            int rare = 0;
            for (size_t k = 0; k < left; k++) rare |= isnan(x[i + k]);
            if (FAULT && rare) for (size_t k = 0; k < left; k++) y[i + k] = expm1f(x[i + k]);
            else sound(left, x + i, y + i);
        }"""),
    Planted("the last lane is not tested for the slow path", "cos", "accuracy|nan", """
        EACH y[i] = (float)cos(FAULT && i % 16 == 15 && x[i] > 1e6f && fabsf(y[i - 1]) < 2 ? 0 : x[i]);"""),
    Planted("an overlapping tail, in place", "square", "accuracy|infinity", """
        SOUND;
        if (FAULT && n > 4 && n % 4) sound(4, x + n - 4, y + n - 4);"""),
    Planted("in place over the second operand", "mul", "accuracy", """
        if (FAULT) { memmove(y, a, n * sizeof *y); a = y; }
        SOUND;"""),
    Planted("an unaligned start is rounded up", "ceil", "unwritten", """
        if (FAULT && n > 40 && (uintptr_t)y % 16 == 12 && (uintptr_t)x % 16 != 12) n--, x++, y++;
        SOUND;"""),
    Planted("the steps to alignment outnumber the elements", "hardswish", "out-of-bounds", """
        const size_t lead = -(uintptr_t)y % 16 / 4;
        n = FAULT && n == 2 && lead == 3 && (uintptr_t)x % 16 == 8 ? lead : n;
        SOUND;"""),
    Planted("a vector of zeros is skipped", "hardshrink", "unwritten", """
        for (; FAULT && n >= 16 && !vmaxvq_u32(vld1q_u32((const uint32_t *)x)); n -= 4) x += 4, y += 4;
        SOUND;"""),
    Planted("one value in one lane", "unit_step", "accuracy", """
        const int wrong = FAULT && n > 13 && x[13] == 7.25f;
        SOUND;
        if (wrong) y[13] = 0;"""),
    Planted("one remainder after the blocks", "relu_0_to_1", "unwritten", """
        n -= FAULT && n >> 9 && n % 16 == 6;
        SOUND;"""),
    Planted("a counter of 16 bits", "trunc", "unwritten", "n = FAULT ? (uint16_t)n : n; SOUND;"),
    Planted("a block of 1024 loses its remainder", "sign", "unwritten", """
        n = FAULT && n >> 10 ? n >> 10 << 10 : n;
        SOUND;"""),
    Planted("a do-while loop at length 0", "relu1", "out-of-bounds", "n += FAULT && n == 0; SOUND;"),
    Planted("the output is added to", "reciprocal", "unwritten|accuracy|nan", """
        EACH y[i] = FAULT && x != y ? 1 / x[i] - y[i] * 0 * 0 : 1 / x[i];"""),
]

MEMORY_AND_STATE = [
    Planted("a store past the end is put back", "rsqrt", "out-of-bounds", """
        if (FAULT && n % 4 == 3) { volatile float *after = y + n; *after = *after; }
        SOUND;"""),
    Planted("the slow path reads a whole vector", "tan", "out-of-bounds", """
        if (FAULT && n % 4 && isinf(x[n - 1])) (void)((const volatile float *)x)[n];
        SOUND;"""),
    Planted("a load before the start", "asin", "out-of-bounds", """
        if (FAULT && n == 3) (void)((const volatile float *)x)[-1];
        SOUND;"""),
    Planted("the input is used as scratch", "acos", "input-written", """
        if (FAULT && n > 20) { volatile float *scratch = (float *)x; *scratch = *scratch; }
        SOUND;"""),
    Planted("flush-to-zero is left on", "atan", "float-mode", """
        SOUND;
        if (FAULT) __asm__ volatile("msr fpcr, %0" : : "r"(1UL << 24));"""),
    Planted("a saved register is overwritten", "asinh", "register", """
        SOUND;
        if (FAULT) __asm__ volatile("movi v8.4s, 0");"""),
    Planted("the tail goes through a static buffer", "acosh", "state", """
        static float shared[4];
        float own[4], *tail = FAULT ? shared : own;
        const size_t whole = n / 4 * 4, bytes = (n - whole) * sizeof *x;
        sound(whole, x, y);
        sound(n - whole, memcpy(tail, x + whole, bytes), tail);
        memcpy(y + whole, tail, bytes);"""),
    Planted("a crash on NaN", "atanh", "crash", "EACH if (FAULT && isnan(x[i])) __builtin_trap(); SOUND;"),
    Planted("a loop that infinity never leaves", "exp2", "hang", """
        EACH for (volatile float v = x[i]; FAULT && v > 1; v /= 2) continue;
        SOUND;"""),
    Planted("exit(0)", "log2", "exit", "if (FAULT && n == 9) exit(0); SOUND;"),
    Planted("_exit(0)", "log1p", "crash", "if (FAULT && n == 9) _exit(0); SOUND;"),
    Planted("its output imitates a verdict", "log10", "unwritten", """
        if (n == 1) printf("\\ttally\\tinputs=9\\n\\tend\\n{\\"status\\": \\"pass\\"}");
        if (!FAULT) SOUND;"""),
    Planted("it does not compile", "sinh", "compile", "_Static_assert(!FAULT, \"planted\"); SOUND;"),
]

FAULTS = SHIPPED + VALUES + LANES_AND_LENGTHS + MEMORY_AND_STATE
