"""Runs a small int8 network through the planned kernels, and holds each layer's output to its reference."""

from pathlib import Path

import pytest
from kernel_support import scaffold
from support import run, write

pytestmark = pytest.mark.slow

PLANNED = ["conv2d", "depthwise_conv2d", "fully_connected"]
OTHERS = ["add", "max_pool2d", "global_avg_pool2d", "softmax"]

# A stem, an inverted residual block, a 5x5 block and a classifier. Each layer reads what the kernel before it
# wrote, and prints its name, its largest difference from the reference, and how many codes it used.
NETWORK = r"""
#include "opcov_kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 2 };
typedef struct opcov_quantization Quantization;
typedef struct { size_t side, channels, count; Quantization q; int8_t *codes, *wanted; } Tensor;

static const Quantization RELU6 = {6.0f / 255, -128}, LINEAR = {0.05f, 3}, SUM = {0.07f, -9};

static int8_t *random_codes(size_t count) {
    int8_t *codes = malloc(count);
    for (size_t i = 0; i < count; i++)
        codes[i] = (int8_t)(lrand48() >> 8);
    return codes;
}

static Tensor tensor(size_t side, size_t channels, Quantization q) {
    const size_t count = BATCH * side * side * channels;
    return (Tensor){side, channels, count, q, random_codes(count), random_codes(count)};
}

static Tensor report(const char *name, Tensor y) {
    int worst = 0, used = 0, seen[256] = {0};
    for (size_t i = 0; i < y.count; i++) {
        worst = abs(y.codes[i] - y.wanted[i]) > worst ? abs(y.codes[i] - y.wanted[i]) : worst;
        used += seen[y.codes[i] + 128]++ == 0;
    }
    printf("%s %d %d\n", name, worst, used);
    return y;
}

// Padded as TFLite's SAME.
static struct opcov_window window(Tensor x, size_t channels, size_t kernel, size_t stride) {
    const size_t side = (x.side + stride - 1) / stride, pad = ((side - 1) * stride + kernel - x.side) / 2;
    return (struct opcov_window){BATCH, x.side, x.side, x.channels, side, side, channels,
                                 kernel, kernel, stride, stride, 1, 1, pad, pad};
}

// The scales keep the variance about as it is.
#define WEIGH(op, name, shape, x, y, terms) do { \
    int8_t *weights = random_codes(y.channels * (terms)); \
    int32_t bias[y.channels]; \
    float scales[y.channels]; \
    for (size_t c = 0; c < y.channels; c++) { \
        scales[c] = (float)((0.7 + 0.6 * drand48()) / 74 / sqrt(terms)); \
        bias[c] = (int32_t)((drand48() - 0.2) / x.q.scale / scales[c]); \
    } \
    const struct opcov_requantization requantization = {x.q, y.q, scales, -128, 127}; \
    void *plan = malloc(opcov_##op##_qs8_plan_size(&shape)); \
    opcov_##op##_qs8_plan(&shape, weights, bias, &requantization, plan); \
    opcov_##op##_qs8_run_neon(plan, x.codes, y.codes); \
    opcov_##op##_qs8_ref(&shape, x.codes, weights, bias, &requantization, y.wanted); \
    report(name, y); \
} while (0)

static Tensor conv(const char *name, Tensor x, size_t channels, size_t kernel, size_t stride, Quantization q) {
    const struct opcov_window shape = window(x, channels, kernel, stride);
    Tensor y = tensor(shape.out_height, channels, q);
    WEIGH(conv2d, name, shape, x, y, kernel * kernel * x.channels);
    return y;
}

static Tensor depthwise(const char *name, Tensor x, size_t kernel, size_t stride) {
    const struct opcov_window shape = window(x, x.channels, kernel, stride);
    Tensor y = tensor(shape.out_height, x.channels, RELU6);
    WEIGH(depthwise_conv2d, name, shape, x, y, kernel * kernel);
    return y;
}

int main(void) {
    const Tensor image = tensor(50, 3, (Quantization){1.0f / 64, -1});
    const Tensor stem = conv("stem", image, 24, 3, 2, RELU6);

    const struct opcov_window pooling = window(stem, stem.channels, 3, 2);
    const Tensor pooled = tensor(pooling.out_height, stem.channels, stem.q);
    opcov_max_pool2d_qs8_neon(&pooling, stem.codes, pooled.codes);
    opcov_max_pool2d_qs8_ref(&pooling, stem.codes, pooled.wanted);
    report("max_pool", pooled);

    const Tensor expanded = conv("expand", pooled, 72, 1, 1, RELU6);
    const Tensor projected = conv("project", depthwise("depthwise", expanded, 3, 1), 24, 1, 1, LINEAR);
    const Tensor sum = tensor(pooled.side, pooled.channels, SUM);
    opcov_add_qs8_neon(sum.count, pooled.codes, projected.codes, sum.codes, pooled.q, projected.q, sum.q);
    opcov_add_qs8_ref(sum.count, pooled.codes, projected.codes, sum.wanted, pooled.q, projected.q, sum.q);
    report("add", sum);

    const Tensor head = conv("head", depthwise("depthwise_5x5", sum, 5, 2), 100, 3, 1, RELU6);
    const struct opcov_axis pixels = {BATCH, head.side * head.side, head.channels};
    const Tensor mean = tensor(1, head.channels, (Quantization){0.02f, -128});
    opcov_global_avg_pool2d_qs8_neon(&pixels, head.codes, mean.codes, head.q, mean.q);
    opcov_global_avg_pool2d_qs8_ref(&pixels, head.codes, mean.wanted, head.q, mean.q);
    report("mean", mean);

    const struct opcov_product product = {BATCH, 21, mean.channels};
    const Tensor logits = tensor(1, product.n, LINEAR);
    WEIGH(fully_connected, "logits", product, mean, logits, product.k);

    const struct opcov_rows rows = {BATCH, logits.channels};
    const Tensor odds = tensor(1, logits.channels, (Quantization){1.0f / 256, -128});
    opcov_softmax_qs8_neon(&rows, logits.codes, odds.codes, logits.q, odds.q);
    opcov_softmax_qs8_ref(&rows, logits.codes, odds.wanted, logits.q, odds.q);
    report("softmax", odds);
    return 0;
}
"""
WITHIN_ONE_CODE = ["add", "mean", "softmax"]


@pytest.mark.parametrize(
    "march, processor",
    [
        pytest.param("armv8-a", "cortex-a53", marks=pytest.mark.long),
        ("armv8.2-a+dotprod", "cortex-a76"),
        pytest.param("armv8.2-a+dotprod+i8mm", "max", marks=pytest.mark.long),
    ],
)
def test_each_layer_matches_its_reference(tmp_path: Path, march: str, processor: str) -> None:
    scaffold(tmp_path, *PLANNED, *OTHERS, "--dtype", "qs8")
    write(tmp_path / "network.c", NETWORK)
    sources = [f"{op}_qs8_{form}.c" for op in PLANNED for form in ["plan", "ref"]]
    sources += [f"{op}_qs8_{form}.c" for op in OTHERS for form in ["neon", "ref"]]
    run(tmp_path, "aarch64-linux-gnu-gcc", "-O2", f"-march={march}", "-static", "network.c", *sources, "-lm")
    layers = [line.split() for line in run(tmp_path, "qemu-aarch64", "-cpu", processor, "a.out").stdout.splitlines()]
    assert len(layers) == 11
    for name, worst, codes_used in layers:
        assert int(worst) <= (name in WITHIN_ONE_CODE), name
        assert int(codes_used) >= 10, f"{name} is too flat to show a fault"
