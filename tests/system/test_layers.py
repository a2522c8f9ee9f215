"""The layers with weights pass the check in both forms, on each instruction set."""

import json
from pathlib import Path

import pytest
from kernel_support import check, scaffold
from support import SOURCE

pytestmark = pytest.mark.slow

FILES = [json.loads(path.read_text()) for path in sorted(SOURCE.glob("rules/kernels/layers/*.json"))]
KERNELS = [(entry["op"], dtype) for file in FILES for entry in file["kernels"] for dtype in entry["dtypes"]]
CODES = [(op, dtype) for op, dtype in KERNELS if dtype in ["qs8", "q8"]]
PLAIN, DOT, I8MM = "armv8-a", "armv8.2-a+dotprod+fp16", "armv8.2-a+dotprod+i8mm"

# Between them, these run every op, every type and every tile.
SAMPLE = {
    PLAIN: [
        ("conv2d", "f32"),
        ("batch_matmul", "f32"),
        ("fully_connected", "f16"),
        ("matmul", "bf16"),
        ("depthwise_conv2d", "f32"),
        ("depthwise_conv1d", "q8"),
        ("conv1d", "q8"),
    ],
    DOT: [("grouped_conv2d", "qs8"), ("depthwise_conv2d", "qs8")],
    I8MM: [("conv_transpose2d", "q8")],
}


def assert_all_pass(folder: Path, kernels: list[tuple[str, str]], march: str, compiler: str = "gcc") -> None:
    for dtype in {dtype for _, dtype in kernels}:
        scaffold(folder, *(op for op, own in kernels if own == dtype), "--dtype", dtype)
    checked = check(folder, ".", f"--cflags=-march={march}", f"--cc={compiler}")["kernels"]
    assert [kernel for kernel in checked if kernel["status"] != "pass"] == []
    assert {(kernel["op"], kernel["dtype"]) for kernel in checked} == set(kernels)


@pytest.mark.parametrize("march", SAMPLE)
def test_a_sample_passes(tmp_path: Path, march: str) -> None:
    assert_all_pass(tmp_path, SAMPLE[march], march)


@pytest.mark.long
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("march", SAMPLE)
def test_all_pass(tmp_path: Path, march: str, compiler: str) -> None:
    assert_all_pass(tmp_path, KERNELS if march == PLAIN else CODES, march, compiler)


def test_the_sample_and_the_manual_have_every_op() -> None:
    ops = {op for op, _ in KERNELS}
    assert {op for sample in SAMPLE.values() for op, _ in sample} == ops
    page = (SOURCE / "docs/layers.md").read_text()
    assert [op for op in ops if f"`{op}`" not in page] == []
