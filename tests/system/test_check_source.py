"""`opcov check --symbol`: functions that opcov did not write."""

from pathlib import Path

import pytest
from kernel_support import check, check_one
from support import assert_refused, opcov, run, write
from test_schemas import faults

pytestmark = pytest.mark.slow

# A backend's file has a main of its own, and calls functions that are elsewhere.
BACKEND = """
#include <arm_neon.h>
#include <math.h>
#include <stddef.h>
#define EACH for (size_t i = 0; i < (size_t)n; i++)
void log_message(const char *text);
int main(void) { log_message("unused"); }

void length_first(size_t n, const float *x, float *y) { EACH y[i] = fabsf(x[i]); }
static inline void output_first(const int n, float *y, const float *x) { EACH y[i] = fabsf(x[i]); }
void length_last(const float *restrict x, float *y, unsigned n) { EACH y[i] = fabsf(x[i]); }
static float32x4_t one_vector(float32x4_t x) { return vabsq_f32(x); }
void no_const(float *dst, float *src, int n) { EACH dst[i] = fabsf(src[i]); }
void no_const_either(float *in, float *out, int n) { EACH out[i] = fabsf(in[i]); }
void in_place(float *y, size_t n) { EACH y[i] = fabsf(y[i]); }
void by_bytes(size_t n, const float *x, float *y, const void *unused) { n /= 4; EACH y[i] = fabsf(x[i]); }
float with_slope(float x, float slope) { return x < 0 && slope == 0 ? 0 : x < 0 ? x * slope : x; }
void difference(int n, float *y, const float *a, const float *b) { EACH y[i] = a[i] - b[i]; }
float16x8_t halves(float16x8_t x) { return vabsq_f16(x); }

float rough_tanh(float x) { return x * (27 + x * x) / (27 + 9 * x * x); }
void greedy(size_t n, const float *x, float *y) { EACH y[i] = vabsq_f32(vld1q_f32(x + i))[0]; }
"""
HALF = "--cflags=-march=armv8.2-a+fp16"


@pytest.fixture
def backend(tmp_path: Path) -> Path:
    (tmp_path / "my kernels.c").write_bytes(("// 绝对值" + BACKEND).replace("\n", "\r\n").encode("gbk"))
    return tmp_path


def named(op: str, symbol: str) -> list[str]:
    return ["--op", op, "--source", "my kernels.c", "--symbol", symbol, HALF]


@pytest.mark.parametrize(
    "op, symbol, signature, more",
    [
        ("abs", "length_first", "n,x,y", []),
        ("abs", "output_first", "n,y,x", ["--cc=clang"]),
        ("abs", "length_last", "x,y,n", []),
        ("abs", "one_vector", "vector", []),
        ("abs", "no_const", "y,x,n", []),
        ("abs", "no_const_either", "x,y,n", []),
        ("abs", "in_place", "y,n", []),
        ("abs", "by_bytes", "bytes,x,y,0", ["--signature=bytes,x,y,0"]),
        ("abs", "halves", "vector", ["--dtype=f16"]),
        ("leaky_relu", "with_slope", "scalar,negative_slope", []),
        ("sub", "difference", "n,y,a,b", []),
    ],
)
def test_signatures(op: str, symbol: str, signature: str, more: list[str], backend: Path) -> None:
    kernel = check_one(backend, *named(op, symbol), *more)
    assert (kernel["status"], kernel["signature"]) == ("pass", signature), kernel


def test_tolerances_accept_what_was_traded_and_no_more(backend: Path) -> None:
    rough = named("tanh", "rough_tanh")
    report = check(backend, *rough, "--range=-3,3", "--atol=0.024")
    assert report["kernels"][0]["status"] == "pass" and faults("check", report) == []
    assert check_one(backend, *rough, "--range=-3,3", "--atol=0.023")["status"] == "fail"
    assert check_one(backend, *rough, "--range=-3,3", "--rtol=0.027")["status"] == "pass"
    assert check_one(backend, *rough, "--rtol=0.027")["status"] == "fail"


def test_a_kind_of_fault_can_be_allowed(backend: Path) -> None:
    assert check_one(backend, *named("abs", "greedy"))["failure"]["kind"] == "out-of-bounds"
    assert check_one(backend, *named("abs", "greedy"), "--allow=over-read")["status"] == "pass"


def test_the_c_library(tmp_path: Path) -> None:
    assert 1.5 < check_one(tmp_path, "--op=tanh", "--symbol=tanhf", "--ulp=2.5")["max_ulp"] <= 2.5
    assert check_one(tmp_path, "--op=round", "--symbol=roundf")["failure"]["input_decimal"].endswith(".5")


@pytest.mark.parametrize("library", ["--source=lib/libmine.so", "--cflags=-L lib -lmine"])
def test_a_shared_library_with_a_header(library: str, tmp_path: Path) -> None:
    write(tmp_path / "mine.h", "float my_neg(float x);\n")
    write(tmp_path / "lib/mine.c", "float my_neg(float x) { return 0 - x; }\n")
    run(tmp_path / "lib", "aarch64-linux-gnu-gcc", "-shared", "-o", "libmine.so", "mine.c")
    kernel = check_one(tmp_path, "--op=neg", "--symbol=my_neg", "--source=mine.h", library)
    assert kernel["failure"]["kind"] == "zero-sign"


def test_a_cpp_header_that_counts_on_its_includer(tmp_path: Path) -> None:
    write(tmp_path / "ops.h", "namespace npu {\ninline float32x4_t flip(float32x4_t x) { return vnegq_f32(x); }\n}\n")
    assert check_one(tmp_path, "--op=neg", "--symbol=npu::flip", "--source=ops.h")["status"] == "pass"


def test_cpp_in_two_files(tmp_path: Path) -> None:
    write(tmp_path / "a.cc", "#include <vector>\nfloat flip(float);\nnamespace npu { float neg(float x) {\n"
          "std::vector<float> v{x}; return flip(v[0]); } }\n")
    write(tmp_path / "b.cc", "float flip(float x) { return -x; }\n")
    assert check_one(tmp_path, "--op=neg", "--symbol=npu::neg", "--source=b.cc", "--source=a.cc")["status"] == "pass"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (named("abs", "absent"), "does not declare absent"),
        (named("abs", "by_bytes"), "--signature"),
        (named("abs", "f(); g"), "is not the name of a function"),
        (named("abs", "length_first") + ["--signature=n,ex,y"], '"ex" is not'),
        (named("topk", "length_first"), "no f32 reference for topk"),
        (named("tanhh", "length_first"), "did you mean"),
        (["--op=abs", "--symbol=f", "--source=absent.c"], "no such file"),
        (["--symbol=tanhf"], "with one --op"),
    ],
)
def test_bad_arguments(arguments: list[str], cause: str, backend: Path) -> None:
    assert_refused(opcov(backend, "check", *arguments, status=2), cause)
