"""Functions of the user's own for shaped and quantized ops, and what a failure says beyond its first fault."""

from pathlib import Path

import pytest
from kernel_support import Planted, check_one, planted_folder, scaffold
from support import opcov, write

pytestmark = pytest.mark.slow

SOURCE = """
#include <math.h>
#include <stddef.h>
#include <stdint.h>
typedef struct { float step; int zero; } Codes;
struct Axis { size_t outer, length, inner; };

static void largest(const float *in, float *out, int n) { // in place of (rows, n)
    *out = in[0];
    for (int i = 1; i < n; i++) *out = isnan(in[i]) || in[i] > *out ? in[i] : *out;
}

void least(const struct Axis *axis, const int32_t *p, int32_t *q) {
    for (size_t i = 0; i < axis->outer * axis->inner; i++) {
        const int32_t *first = p + i / axis->inner * axis->length * axis->inner + i % axis->inner;
        q[i] = *first;
        for (size_t k = 1; k < axis->length && k < 700; k++)
            q[i] = first[k * axis->inner] < q[i] ? first[k * axis->inner] : q[i];
    }
}

void squash(size_t len, const int8_t *p, int8_t *q, Codes u, const Codes v) {
    for (size_t i = 0; i < len; i++)
        q[i] = fmin(127, fmax(-128, ROUND(tanh(u.step * (p[i] - u.zero)) / v.step) + v.zero));
}

// The other order of the two steps, which differs only for a range that is empty.
float limited(float x, float min_val, float max_val) { return x < min_val ? min_val : x > max_val ? max_val : x; }

float pade(float x) { return x * (27 + x * x) / (27 + 9 * x * x); }
"""


@pytest.fixture
def source(tmp_path: Path) -> Path:
    write(tmp_path / "own.c", "#ifndef ROUND\n#define ROUND nearbyint\n#endif" + SOURCE)
    write(tmp_path / "own.cpp", '#include "own.c"\nnamespace npu { void top(const float *x, int len, float *y)'
                                " { largest(x, y, len); } }")
    return tmp_path


@pytest.mark.parametrize("file, symbol, signature", [("c", "largest", "x,y,length"), ("cpp", "npu::top", "x,length,y")])
def test_arguments_go_by_their_names(source: Path, file: str, symbol: str, signature: str) -> None:
    kernel = check_one(source, "--op=max", f"--source=own.{file}", f"--symbol={symbol}")
    assert (kernel["status"], kernel["signature"]) == ("pass", signature)
    assert "does not take outer, inner" in kernel["notes"][0]


def test_a_struct_of_its_own_and_a_long_axis(source: Path) -> None:
    kernel = check_one(source, "--op=min", "--dtype=i32", "--source=own.c", "--symbol=least")
    assert kernel["signature"] == "shape,x,y" and kernel["failure"]["length"] > 700


@pytest.mark.parametrize("rounding, way", [("nearbyint", None), ("floor", "down"), ("trunc", "toward zero")])
def test_bias(source: Path, rounding: str, way: str | None) -> None:
    kernel = check_one(source, "--op=tanh", "--dtype=qs8", "--source=own.c", "--symbol=squash",
                       f"--cflags=-DROUND={rounding}")
    assert kernel["status"] == "pass" if way is None else f"are rounded {way}," in kernel["failure"]["detail"]


@pytest.mark.parametrize("signature, cause", [([], "cannot tell how"), (["--signature=x,y,n"], "not given weights")])
def test_a_function_that_does_not_fit(source: Path, signature: list[str], cause: str) -> None:
    arguments = ["check", "--op=fully_connected", "--source=own.c", "--symbol=pade", *signature]
    assert cause in opcov(source, *arguments, status=2).stderr


def test_each_kind_of_failure_and_the_good_interval(source: Path) -> None:
    arguments = ["--op=tanh", "--source=own.c", "--symbol=pade", "--atol=0.024"]
    kernel = check_one(source, *arguments)
    assert {failure["kind"] for failure in [kernel["failure"], *kernel["other_failures"]]} == {
        "accuracy", "nan", "infinity"}
    assert kernel["good_range"] == "-4.76,4.76"
    assert check_one(source, *arguments, f"--range={kernel['good_range']}")["status"] == "pass"


def test_no_empty_range_is_tried(source: Path) -> None:
    assert check_one(source, "--op=hardtanh", "--source=own.c", "--symbol=limited")["status"] == "pass"


def test_the_broadcast_form_is_judged(tmp_path: Path) -> None:
    planted_folder(tmp_path, Planted("", "sub", "", """
        SOUND;
        if (shape->rank == 3 && shape->a[1] == 1 && shape->b[1] > 1 && shape->a[0] > 1 && shape->b[0] && shape->a[2]
            && shape->b[2]) y[0] = 77;""", form="_broadcast"))
    assert "the broadcast form, a [" in check_one(tmp_path, ".")["failure"]["setting"]


@pytest.mark.parametrize("value, status", [("1000", "pass"), ("x[i]", "pass"), ("-123", "fail")])
def test_an_overflow_explains_only_its_own_result(tmp_path: Path, value: str, status: str) -> None:
    scaffold(tmp_path, "--formula=sp=min(log(1 + exp(x)), 1000)")
    write(tmp_path / "sp_f32_neon.c", f"""#include "opcov_kernels.h"
        void opcov_sp_f32_neon(size_t n, const float *x, float *y) {{
            for (size_t i = 0; i < n; i++) y[i] = x[i] > 89 && x[i] < 700 ? {value} : opcov_sp_f32_exact(x[i]);
        }}""")
    assert check_one(tmp_path, ".", "--range=80,100")["status"] == status
