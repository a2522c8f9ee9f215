"""Builds and runs the elementwise kernels as real NEON, and holds their tables to the script that derives them."""

import json
import platform
import re
from pathlib import Path
from typing import Any

import pytest
from kernel_support import SECTIONS
from support import SOURCE, opcov, run, write

pytestmark = pytest.mark.slow

NATIVE = platform.machine() == "aarch64"
TRIPLE = "aarch64-linux-gnu"
EMULATOR = [] if NATIVE else ["qemu-aarch64"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
STRICT = "--cflags=" + " ".join(["-std=c11", *WARNINGS])


def scaffold(folder: Path, *arguments: str) -> None:
    opcov(folder, "scaffold", *arguments, "--out", "k")


def check(folder: Path, *arguments: str, status: int = 0) -> dict[str, Any]:
    report = json.loads(opcov(folder, "check", "k", "--format=json", *arguments, status=status).stdout)
    return {f"{kernel['op']}_{kernel['dtype']}": kernel for kernel in report["kernels"]}


def assert_documented(folder: Path, results: dict[str, Any]) -> None:
    """Each inexact unary kernel has its swept maximum in the docs, and no sample is above it."""
    rows = dict(re.findall(r"\| `(\w+)` \| ([\d.]+) \| `-?0x", (SOURCE / "docs/kernels.md").read_text()))
    for kernel in json.loads((folder / "k/opcov_manifest.json").read_text())["kernels"]:
        if kernel["signature"] == "unary" and kernel["bound_ulp"] > 0:
            most = float(rows[kernel["op"]])
            # The sweep is of the default parameters, and the samples try others too.
            assert "parameters" in kernel or results[f"{kernel['op']}_f32"]["max_ulp"] <= most, kernel["op"]


# Each block, signature and kind of loop. The ops that are left out are a line or two on top of these.
SAMPLE = """exp expm1 log log1p pow sin tan asin atan2 sinh tanh asinh erf gelu gelu_tanh softplus mish elu clamp
    hardswish round div hypot floor_div less select maximum bitwise_xor and not""".split()


@pytest.mark.parametrize(
    "dtype, sampled",
    [pytest.param(dtype, sampled, marks=[] if sampled else pytest.mark.long)
     for dtype in ["f32", "i32", "bool"] for sampled in [True, False]],
)
def test_every_kernel_keeps_its_promise(tmp_path: Path, dtype: str, sampled: bool) -> None:
    ops = [op for op, own in SECTIONS if own == dtype and (op in SAMPLE) == sampled]
    scaffold(tmp_path, *ops, "--dtype", dtype)
    results = check(tmp_path, STRICT)
    assert len(results) == len(ops) > 0
    assert all(result["bound_ulp"] <= 3.5 for result in results.values())
    if dtype == "f32":
        assert_documented(tmp_path, results)


def test_narrow_types(tmp_path: Path) -> None:
    """They run the f32 code, so one op for each signature and kind of loop reaches all that is their own."""
    scaffold(tmp_path, "gelu_tanh", "elu", "add", "less", "select", "--dtype", "f16")
    scaffold(tmp_path, "sigmoid", "clamp", "add", "mul", "--dtype", "q8,qs8")
    results = check(tmp_path, STRICT)
    assert len(results) == 13 and all(result["bound_ulp"] <= 1 for result in results.values())


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.long)])
def test_a_compiler_may_fuse_what_it_likes(tmp_path: Path, compiler: str) -> None:
    scaffold(tmp_path, "gelu", "gelu_tanh", "softplus", "sinh", "tan", "asinh", "erf", "pow", "--prefix", "npu")
    assert len(check(tmp_path, f"--cc={compiler}", "--cflags=-std=gnu11 -ffp-contract=fast")) == 8


@pytest.mark.skipif(NATIVE, reason="AArch64 sweeps at full speed")
def test_the_blocks_can_be_swept_without_the_emulator(tmp_path: Path) -> None:
    scaffold(tmp_path, "erf", "gelu", "sin", "log")
    results = check(tmp_path, "--exhaustive", "--shard=1/4096")
    assert [result["exhaustive"]["runner"] for result in results.values()] == ["simde"] * 4


def test_formulas(tmp_path: Path) -> None:
    formulas = ["snake=x + sin(a*x)*sin(a*x)/a", "choice=x > y ? softplus(x, 2*b) : -y^2 * (x != 0)"]
    scaffold(tmp_path, *(f"--formula={formula}" for formula in formulas))
    results = check(tmp_path, STRICT, "--range=0.5,4", "--ulp=16")
    assert all(result["max_ulp"] > 0.5 for result in results.values()) and len(results) == 2


def test_a_formula_can_call_every_op(tmp_path: Path) -> None:
    arity = {op["name"]: op["arity"] for op in json.loads(opcov(tmp_path, "ops", "--format=json").stdout)["ops"]}
    calls = [f"{op}({', '.join('x' * arity[op])})" for op, dtype in SECTIONS if dtype == "f32"]
    scaffold(tmp_path, "--formula", "+".join(calls))
    run(tmp_path, f"{TRIPLE}-gcc", "-std=c11", *WARNINGS, "-fsyntax-only", *tmp_path.glob("k/*.c"))


def test_a_skeleton_is_todo_until_it_is_filled_in(tmp_path: Path) -> None:
    scaffold(tmp_path, "tanhshrink")
    assert check(tmp_path, status=1)["tanhshrink_f32"]["status"] == "todo"
    for side, value in {"ref": "2 * x", "neon": "vaddq_f32(x, x)"}.items():
        path = tmp_path / f"k/tanhshrink_f32_{side}.c"
        write(path, re.sub(r"// OPCOV_TODO.*\n\s*return x;", f"return {value};", path.read_text()))
    assert check(tmp_path)["tanhshrink_f32"]["status"] == "pass"


COMPILERS = [
    f"{TRIPLE}-gcc -std=c11",
    f"clang++ --target={TRIPLE} -std=c++17 -x c++",
    f"{TRIPLE}-g++ -std=c++17 -x c++",
    f"clang --target={TRIPLE} -std=c11",
    "cc -std=c11",
]


@pytest.mark.long
@pytest.mark.parametrize("compiler", COMPILERS)
def test_no_kernel_has_a_warning(tmp_path: Path, compiler: str) -> None:
    scaffold(tmp_path, "--all", "--dtype", "f32,f16,bf16,i32,qs8,bool")
    run(tmp_path, *compiler.split(), *WARNINGS, "-fsyntax-only", *tmp_path.glob("k/*.c"))


@pytest.mark.parametrize("compiler", COMPILERS[:2])
def test_no_warnings(tmp_path: Path, compiler: str) -> None:
    scaffold(tmp_path, "celu", "softshrink", "--dtype", "f16,qs8")
    scaffold(tmp_path, "fmod", "equal", "--dtype", "i32")
    scaffold(tmp_path, "log_softmax", "cast", "attention", "split", "lstm", "--dtype", "f16")
    scaffold(tmp_path, "not", "--formula", "mine=x > y ? tan(x) : a")
    run(tmp_path, *compiler.split(), *WARNINGS, "-fsyntax-only", *tmp_path.glob("k/*.c"))


PROGRAM = """#include "opcov_kernels.h"
int main() {
    float x[] = {-2, 3}, y[2], z[2];
    npu_leaky_relu_params params = {0.25f};
    npu_leaky_relu_f32_neon(2, x, y, &params);
    npu_exp2_f32_ref(2, x, z);
    return !(y[0] == -0.5f && y[1] == 3 && z[0] == 0.25f && z[1] == 8);
}
"""


@pytest.fixture
def application(tmp_path: Path) -> Path:
    opcov(tmp_path, "scaffold", "leaky_relu", "exp2", "--prefix", "npu", "--out", "subprojects/kernels")
    write(tmp_path / "main.cpp", PROGRAM)
    return tmp_path


def test_meson_subproject(application: Path) -> None:
    write(
        application / "meson.build",
        "project('app', 'cpp', default_options: ['cpp_std=c++11', 'warning_level=3', 'werror=true'])\n"
        "kernels = subproject('kernels').get_variable('npu_kernels_dep')\n"
        "executable('app', 'main.cpp', dependencies: kernels, link_args: '-static')\n",
    )
    write(
        application / "cross.ini",
        f"[binaries]\nc = '{TRIPLE}-gcc'\ncpp = '{TRIPLE}-g++'\nar = '{TRIPLE}-ar'\n"
        "[host_machine]\nsystem = 'linux'\ncpu_family = 'aarch64'\ncpu = 'aarch64'\nendian = 'little'\n",
    )
    run(application, "meson", "setup", "build", "--cross-file", "cross.ini")
    run(application, "ninja", "-C", "build")
    run(application, *EMULATOR, "build/app")


def test_cmake_subdirectory(application: Path) -> None:
    write(
        application / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.13)\nproject(app CXX)\nadd_subdirectory(subprojects/kernels)\n"
        "add_executable(app main.cpp)\ntarget_link_libraries(app npu_kernels -static)\n",
    )
    run(application, "cmake", "-B", "build", "-GNinja", CC=f"{TRIPLE}-gcc", CXX=f"{TRIPLE}-g++")
    run(application, "ninja", "-C", "build")
    run(application, *EMULATOR, "build/app")


def test_each_build_file_works_alone_on_this_machine(tmp_path: Path) -> None:
    scaffold(tmp_path, "exp", "--dtype", "f32,f16")
    scaffold(tmp_path, "fully_connected")
    run(tmp_path, "meson", "setup", "by-meson", "k")
    run(tmp_path, "cmake", "-B", "by-cmake", "-S", "k", "-GNinja")
    for folder in ["by-meson", "by-cmake"]:
        run(tmp_path, "ninja", "-C", folder)
        symbols = run(tmp_path, "nm", f"{folder}/libopcov_kernels.a").stdout
        assert "opcov_exp_f16_ref" in symbols and ("opcov_exp_f16_neon" in symbols) == NATIVE
        assert "fully_connected_f32_plan.c.o" in symbols


def tables(text: str) -> dict[str, list[float]]:
    found = re.findall(r"(\w+_(?:TERMS|PARTS|BITS))(?:\[\d*\])* =\s+(?:OPCOV_TERMS)?([^;]+);", text)
    number = r"-?0x[\da-f.]+p-?\d+|\d+"
    return {name: [float.fromhex(n) if "x" in n else int(n) for n in re.findall(number, body)] for name, body in found}


def test_the_script_reproduces_every_table() -> None:
    sources = [*SOURCE.glob("rules/kernels/blocks/*.h"), *SOURCE.glob("rules/kernels/neon/*.c")]
    shipped = tables("".join(path.read_text() for path in sources))
    assert len(shipped["ERF_TERMS"]) == 64
    assert tables(run(SOURCE, "sollya", "scripts/coefficients.sollya").stdout) == shipped
