"""Holds the references of the layers to outside oracles: gemmlowp, and vectors from PyTorch and ONNX."""

import ctypes
import math
import struct
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from reference_library import References
from support import run, write

pytestmark = pytest.mark.slow

DATA = Path("/usr/share/libonnx-testdata/data")
VECTORS = [
    *DATA.glob("pytorch-converted/test_Conv[12]d*"),
    *DATA.glob("pytorch-converted/test_ConvTranspose2d*"),
    *(DATA / f"node/test_convtranspose{ending}" for ending in ["", "_dilations", "_pad", "_pads"]),
]
CONVOLUTIONS = ["conv1d", "depthwise_conv1d", "conv2d", "depthwise_conv2d", "grouped_conv2d", "conv_transpose2d"]

GEMMLOWP = """
#include <gemmlowp/fixedpoint/fixedpoint.h>
extern "C" int32_t rescale(int32_t sum, int32_t multiplier, int right_shift) {
    return gemmlowp::RoundingDivideByPOT(gemmlowp::SaturatingRoundingDoublingHighMul(sum, multiplier), right_shift);
}
"""


@pytest.fixture(scope="module")
def floats(tmp_path_factory: pytest.TempPathFactory) -> References:
    return References(tmp_path_factory.mktemp("floats"), *CONVOLUTIONS, "batch_matmul")


def call(references: References, kernel: str, *arguments: Any) -> None:
    kept = [np.ascontiguousarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    pointers = [ctypes.c_void_p(a.ctypes.data) if isinstance(a, np.ndarray) else a for a in kept]
    references.library[f"opcov_{kernel}_ref"](*pointers)


def sizes(*values: int) -> bytes:
    return struct.pack(f"{len(values)}N", *values)


def load_vector(folder: Path) -> tuple[Any, list[Any], Any]:
    """The node, its inputs and its output."""
    graph = onnx.load(str(folder / "model.onnx")).graph
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    given = [value.name for value in graph.input if value.name not in arrays]
    files = [*(f"input_{i}.pb" for i in range(len(given))), "output_0.pb"]
    *inputs, output = (numpy_helper.to_array(onnx.load_tensor(str(folder / "test_data_set_0" / f))) for f in files)
    arrays |= dict(zip(given, inputs))
    (node,) = graph.node
    return node, [arrays[name] for name in node.input], output


def test_convolutions_match_pytorch_and_onnx(floats: References) -> None:
    tried = set()
    for folder in VECTORS:
        node, (x, weights, *bias), wanted = load_vector(folder)
        get = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}.get
        axes, groups = x.ndim - 2, get("group", 1)
        if node.op_type == "ConvTranspose":
            weights = weights.swapaxes(0, 1)
        x, weights, wanted = (np.moveaxis(array, 1, -1) for array in [x, weights, wanted])
        ones = [1] * axes
        geometry = [*weights.shape[1:-1], *get("strides", ones), *get("dilations", ones), *get("pads", [0, 0])[:axes]]
        shape = sizes(*x.shape, *wanted.shape[1:], *geometry, *([0] * 3 if axes == 2 else []), groups)
        forms = {"conv1d" if axes == 1 else "grouped_conv2d": weights}
        if node.op_type == "ConvTranspose":
            forms = {"conv_transpose2d": weights}
        elif groups == x.shape[-1]:
            forms[f"depthwise_conv{axes}d"] = np.moveaxis(weights, 0, -1)
        elif groups == 1 and axes == 2:
            forms["conv2d"] = weights
        for op, laid_out in forms.items():
            y = np.zeros(wanted.shape, np.float32)
            call(floats, f"{op}_f32", shape, x, laid_out, bias[0] if bias else None, y)
            np.testing.assert_allclose(y, wanted, rtol=1e-5, atol=1e-6, err_msg=f"{folder.name}, {op}")
            tried.add(op)
    assert tried == set(CONVOLUTIONS) - {"depthwise_conv1d"}


def test_depthwise_conv1d_is_conv1d_with_a_group_for_each_channel(floats: References) -> None:
    random = np.random.default_rng(1)
    x, weights, bias = (random.standard_normal(size, np.float32) for size in [(2, 11, 3), (6, 4), 6])
    shape, (y, wanted) = sizes(2, 11, 3, 5, 6, 4, 2, 2, 3, 3), np.zeros((2, 2, 5, 6), np.float32)
    call(floats, "conv1d_f32", shape, x, weights, bias, wanted)
    call(floats, "depthwise_conv1d_f32", shape, x, weights.T, bias, y)
    assert wanted.all() and y.tolist() == wanted.tolist()


@pytest.mark.parametrize("transposed", [0, 1])
def test_batch_matmul_matches_onnx(floats: References, transposed: int) -> None:
    _, (a, b), wanted = load_vector(DATA / "node/test_matmul_3d")
    y = np.zeros(wanted.shape, np.float32)
    shape = sizes(*wanted.shape, a.shape[2], transposed)
    call(floats, "batch_matmul_f32", shape, a, b.swapaxes(1, 2) if transposed else b, y)
    np.testing.assert_allclose(y, wanted, rtol=1e-5)


def test_codes_round_as_gemmlowp_does(tmp_path: Path) -> None:
    write(tmp_path / "oracle.cc", GEMMLOWP)
    run(tmp_path, "c++", "-shared", "-fPIC", "oracle.cc", "-o", "oracle.so")
    oracle = ctypes.CDLL(str(tmp_path / "oracle.so"))
    references = References(tmp_path, "fully_connected", "--dtype", "qs8,q8")
    random = np.random.default_rng(1)
    n, k, x_scale = 30000, 3, np.float32(0.0235)

    # A third of the ratios have few bits, and so make ties. Each bias brings its result within range.
    ratios = np.exp2(random.uniform(-22, 3, n))
    ratios[::3] = np.ldexp(random.integers(4, 8, n // 3), random.integers(-8, 0, n // 3))
    for dtype, code, lowest, weight_zero in [("qs8", np.int8, -128, 0), ("q8", np.uint8, 0, 131)]:
        for y_scale in [x_scale, np.float32(0.0471)]:
            scales = (ratios * y_scale / x_scale).astype(np.float32)
            x, weights = (random.integers(lowest, lowest + 256, size) for size in [k, (n, k)])
            x_zero, y_zero = lowest + 100, lowest + 120
            sums = np.rint(random.uniform(-140, 140, n) / ratios).astype(int)
            bias = (sums - (weights - weight_zero) @ (x - x_zero)).astype(np.int32)
            setting = struct.pack(
                "fifiP3i0P", x_scale, x_zero, y_scale, y_zero, scales.ctypes.data, lowest, lowest + 255, weight_zero
            )
            y = np.zeros(n, code)
            operands = [x.astype(code), weights.astype(code), bias, setting, y]
            call(references, f"fully_connected_{dtype}", sizes(1, n, k), *operands)

            products = scales * x_scale if dtype == "q8" else scales.astype(float) * float(x_scale)
            wanted = []
            for total, product in zip(sums.tolist(), products.tolist()):
                fraction, shift = math.frexp(product / float(y_scale))
                multiplier = math.floor(fraction * 2**31 + 0.5)
                if multiplier == 2**31:
                    multiplier, shift = 2**30, shift + 1
                wanted.append(oracle.rescale(total << max(shift, 0), multiplier, max(-shift, 0)) + y_zero)
            assert y.tolist() == np.clip(wanted, lowest, lowest + 255).tolist()
