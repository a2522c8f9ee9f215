"""Holds the references' conventions to ONNX's node test vectors, from Debian's libonnx-testdata."""

import ctypes
import math
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from reference_library import References, six, sizes

pytestmark = pytest.mark.slow

NODES = Path("/usr/share/libonnx-testdata/data/node")


@dataclass
class Case:
    attributes: dict[str, Any]
    inputs: list[Any]  # None for one that is left out
    outputs: list[Any]
    references: References

    def call(self, kernel: str, shape: bytes, inputs: list[Any], out_shape: Any, out_type: Any = np.float32) -> Any:
        return self.references.call(kernel, shape, inputs, out_shape, out_type)


def elementwise(case: Case, op: str) -> Any:
    inputs, parameters = case.inputs, list(case.attributes.values())
    if op == "clamp":
        given = [*inputs[1:], None, None]
        parameters = [limit if value is None else float(value) for value, limit in zip(given, [-math.inf, math.inf])]
        inputs = inputs[:1]
    dtype = {"float32": "f32", "int32": "i32", "bool": "bool"}[inputs[-1].dtype.name]
    if len(inputs) == 2 and inputs[0].shape != inputs[1].shape:
        rank = max(array.ndim for array in inputs)
        a, b = ([1] * (rank - array.ndim) + list(array.shape) for array in inputs)
        is_truth = case.references.kernels[f"{op}_{dtype}"]["signature"] == "comparison"
        shape, out_type = sizes(rank, *six(a), *six(b)), np.uint8 if is_truth else inputs[0].dtype
        return case.call(f"{op}_{dtype}_broadcast", shape, inputs, np.maximum(a, b), out_type)
    return np.vectorize(case.references.exact(f"{op}_{dtype}", parameters))(*inputs)


def reduction(case: Case, op: str) -> Any:
    x, attributes = case.inputs[0], case.attributes
    if op.startswith("arg"):
        axes = [attributes.get("axis", 0)]
    else:
        axes = [*attributes.get("axes", []), *np.ravel(case.inputs[1:])]
    if not axes and not attributes.get("noop_with_empty_axes"):
        axes = list(range(x.ndim))
    for axis in (int(axis) % x.ndim for axis in axes):
        before, after = x.shape[:axis], x.shape[axis:][1:]
        shape = sizes(math.prod(before), x.shape[axis], math.prod(after))
        x = case.call(f"{op}_f32", shape, [x], (*before, 1, *after), np.int32 if op.startswith("arg") else np.float32)
    return x


def softmax(case: Case, op: str) -> Any:
    axis = case.attributes.get("axis", -1)
    x = np.moveaxis(case.inputs[0], axis, -1)
    return np.moveaxis(case.call(f"{op}_f32", sizes(x.size // x.shape[-1], x.shape[-1]), [x], x.shape), -1, axis)


def layer_norm(case: Case, op: str) -> Any:
    x, weight, _ = case.inputs
    shape = struct.pack("2Nf0N", x.size // weight.size, weight.size, case.attributes.get("epsilon", 1e-5))
    return case.call(f"{op}_f32", shape, case.inputs, x.shape)


def product(case: Case, op: str) -> Any:
    a, b = case.inputs[:2]
    (m, k), n = a.shape, b.shape[1]
    inputs = [a, b] if op == "matmul" else [a, b.T, [*case.inputs[2:], None][0]]
    return case.call(f"{op}_f32", sizes(m, n, k), inputs, (m, n))


def window(case: Case, op: str) -> Any:
    x, *weights = (array.transpose(0, 2, 3, 1) for array in case.inputs)
    get = case.attributes.get
    kernel, strides, dilations = (np.array(get(name, [1, 1])) for name in ["kernel_shape", "strides", "dilations"])
    before, after = np.reshape(get("pads", [0] * 4), (2, 2))
    steps = (x.shape[1:3] + before + after - (kernel - 1) * dilations - 1) / strides
    out = (np.ceil(steps) if get("ceil_mode") else np.floor(steps)).astype(int) + 1
    out_shape = (len(x), *out, len(weights[0]) if weights else x.shape[3])
    shape = sizes(*x.shape, *out_shape[1:], *kernel, *strides, *dilations, *before)
    overhang = (out - 1) * strides + (kernel - 1) * dilations + 1 - (x.shape[1:3] + before + after)
    shape += struct.pack("i0N", get("count_include_pad", 0)) + sizes(*np.maximum(overhang, 0), 0)
    return case.call(f"{op}_f32", shape, [x, *weights, None] if weights else [x], out_shape).transpose(0, 3, 1, 2)


def response(case: Case, op: str) -> Any:
    x, get = case.inputs[0].transpose(0, 2, 3, 1), case.attributes.get
    shape = sizes(x.size // x.shape[3], x.shape[3], case.attributes["size"])
    shape += struct.pack("3f0N", get("alpha", 1e-4), get("beta", 0.75), get("bias", 1))
    return case.call(f"{op}_f32", shape, [x], x.shape).transpose(0, 3, 1, 2)


def resize(case: Case, op: str) -> Any:
    x, last = case.inputs[0].transpose(0, 2, 3, 1), case.inputs[-1]
    out = last[2:] if len(case.inputs) == 4 else (x.shape[1:3] * last[2:]).astype(int)
    op = "resize_nearest" if case.attributes["mode"] == b"nearest" else op
    sampling = [b"half_pixel", b"align_corners"].index(
        case.attributes.get("coordinate_transformation_mode", b"half_pixel")
    )
    shape = sizes(*x.shape, *out) + struct.pack("i0N", sampling)
    return case.call(f"{op}_f32", shape, [x], (len(x), *out, x.shape[3])).transpose(0, 3, 1, 2)


def concat(case: Case, op: str) -> Any:
    rows = math.prod(case.inputs[0].shape[: case.attributes["axis"]])
    lengths = np.array([part.size // rows for part in case.inputs], np.uintp)
    addresses = np.array([part.ctypes.data for part in case.inputs], np.uintp)
    return case.call(f"{op}_f32", sizes(rows, len(lengths), lengths.ctypes.data), [addresses], rows * int(sum(lengths)))


def pad(case: Case, op: str) -> Any:
    x, pads, value = case.inputs
    before, after = pads.reshape(2, -1)
    shape = sizes(x.ndim, *six(x.shape), *six(before), *six(after)) + struct.pack("f0N", value)
    return case.call(f"{op}_f32", shape, [x], x.shape + before + after)


def transpose(case: Case, op: str) -> Any:
    x = case.inputs[0]
    order = case.attributes.get("perm", range(x.ndim)[::-1])
    return case.call(f"{op}_f32", sizes(x.ndim, *six(x.shape), *six(order)), [x], x.size)


def codes(case: Case, op: str) -> Any:
    x, scale, zero_point = case.inputs
    shape = struct.pack("Nfi", x.size, scale, zero_point)
    return case.call(f"{op}_q8", shape, [x], x.shape, np.uint8 if op == "quantize" else np.float32)


def global_pool(case: Case, op: str) -> Any:
    x = case.inputs[0]
    return case.call(f"{op}_f32", sizes(len(x), x[0, 0].size, x.shape[1]), [np.moveaxis(x, 1, -1)], x.shape[:2])


def channel_norm(case: Case, op: str) -> Any:
    x, eps = np.moveaxis(case.inputs[0], 1, -1), case.attributes.get("epsilon", 1e-5)
    channels = x.shape[-1]
    extents = [x.size // channels, channels] if op == "batch_norm" else [len(x), x[0].size // channels, channels, 0]
    y = case.call(f"{op}_f32", sizes(*extents) + struct.pack("f0N", eps), [x, *case.inputs[1:]], x.shape)
    return np.moveaxis(y, -1, 1)


def gather(case: Case, op: str) -> Any:
    (x, indices), axis = case.inputs, case.attributes.get("axis", 0)
    shape = sizes(math.prod(x.shape[:axis]), x.shape[axis], math.prod(x.shape[axis:][1:]), indices.size)
    return case.call(f"{op}_f32", shape, [x, indices.astype(np.int32)], x.size // x.shape[axis] * indices.size)


def sliced(case: Case, op: str) -> Any:
    x, starts, ends, axes, steps = [*case.inputs, None, None][:5]
    ranges = [range(size) for size in x.shape]
    for i, axis in enumerate(range(len(starts)) if axes is None else axes):
        ranges[axis] = ranges[axis][slice(starts[i], ends[i], None if steps is None else steps[i])]
    counts = [len(taken) for taken in ranges]
    shape = sizes(x.ndim, *six(x.shape), *six([taken.start for taken in ranges]), *six(counts))
    return case.call(f"{op}_f32", shape + struct.pack("6n", *six([taken.step for taken in ranges])), [x], counts)


def split(case: Case, op: str) -> Any:
    """Gives the first part, once all have been seen to be right."""
    x, axis = case.inputs[0], case.attributes.get("axis", 0)
    rows = math.prod(x.shape[:axis])
    lengths = np.array([part.size // rows for part in case.outputs], np.uintp)
    parts = [np.zeros_like(part) for part in case.outputs]
    addresses = (ctypes.c_void_p * len(parts))(*(part.ctypes.data for part in parts))
    shape = sizes(rows, len(parts), lengths.ctypes.data)
    case.references.library[f"opcov_{op}_f32_ref"](shape, ctypes.c_void_p(x.ctypes.data), addresses)
    assert all(np.array_equal(got, want) for got, want in zip(parts, case.outputs))
    return parts[0]


def blocks(case: Case, op: str) -> Any:
    x, y = (array.transpose(0, 2, 3, 1) for array in [case.inputs[0], case.outputs[0]])
    deep, wide = (x, y) if op == "depth_to_space" else (y, x)
    op = "pixel_shuffle" if case.attributes.get("mode") == b"CRD" else op
    shape = sizes(*deep.shape[:3], wide.shape[3], case.attributes["blocksize"])
    return case.call(f"{op}_f32", shape, [x], y.shape).transpose(0, 3, 1, 2)


SAME_NAME = """Abs Acos Acosh Add And Asin Asinh Atan Atanh Ceil Celu Cos Cosh Div Elu Equal Erf Exp Floor Greater
    HardSwish Less Log Mul Neg Not Or Pow PRelu Reciprocal Relu Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt
    Sub Tan Tanh Xor"""
RENAMED = {
    "Clip": "clamp",
    "GreaterOrEqual": "greater_equal",
    "HardSigmoid": "hardsigmoid_slope",
    "LeakyRelu": "leaky_relu",
    "LessOrEqual": "less_equal",
    "Max": "maximum",
    "Min": "minimum",
    "ThresholdedRelu": "thresholded_relu",
    "Where": "select",
}
OPS: dict[str, tuple[Callable[[Case, str], Any], str]] = {
    **{node: (elementwise, node.lower()) for node in SAME_NAME.split()},
    **{node: (elementwise, op) for node, op in RENAMED.items()},
    **{f"Reduce{op}": (reduction, op.lower()) for op in ["Sum", "Prod", "Max", "Min", "Mean"]},
    "ArgMax": (reduction, "argmax"),
    "ArgMin": (reduction, "argmin"),
    "Softmax": (softmax, "softmax"),
    "LogSoftmax": (softmax, "log_softmax"),
    "LayerNormalization": (layer_norm, "layer_norm"),
    "MatMul": (product, "matmul"),
    "Gemm": (product, "fully_connected"),
    "Conv": (window, "conv2d"),
    "AveragePool": (window, "avg_pool2d"),
    "MaxPool": (window, "max_pool2d"),
    "LRN": (response, "local_response_normalization"),
    "Resize": (resize, "resize_bilinear"),
    "GlobalAveragePool": (global_pool, "global_avg_pool2d"),
    "GlobalMaxPool": (global_pool, "global_max_pool2d"),
    "BatchNormalization": (channel_norm, "batch_norm"),
    "InstanceNormalization": (channel_norm, "instance_norm"),
    "Gather": (gather, "gather"),
    "Slice": (sliced, "slice"),
    "Split": (split, "split"),
    "DepthToSpace": (blocks, "depth_to_space"),
    "SpaceToDepth": (blocks, "space_to_depth"),
    "Concat": (concat, "concat"),
    "Pad": (pad, "pad"),
    "Transpose": (transpose, "transpose"),
    "QuantizeLinear": (codes, "quantize"),
    "DequantizeLinear": (codes, "dequantize"),
}

# Vectors for types, ranks and options that our kernels do not have.
OUT_OF_SCOPE = re.compile(
    r"expanded|uint|int8|int16|int64|float16|float64|long|pow_types|_m(ax|in)_(example|one_input)|selu(_example)?$"
    r"|select_last_index|pool_[13]d|_same|with_argmax|matmul_[34]d|gemm_(?!default_(no|vector)_bias)"
    r"|resize_(?!upsample_(scales_linear|(scales|sizes)_nearest$))|training_mode"
    r"|(edge|reflect)_pad|linear_axis"
)


@pytest.fixture(scope="module")
def references(tmp_path_factory: pytest.TempPathFactory) -> References:
    folder = tmp_path_factory.mktemp("references")
    ops = [*(op for _, op in OPS.values()), "resize_nearest", "pixel_shuffle"]
    return References(folder, *ops, "--dtype", "f32,i32", "--dialect", "onnx")


@pytest.fixture(scope="module")
def nodes() -> dict[Path, Any]:
    folders = [folder for folder in sorted(NODES.iterdir()) if not OUT_OF_SCOPE.search(folder.name)]
    graphs = {folder: onnx.load(folder / "model.onnx").graph for folder in folders}
    return {folder: graph.node[0] for folder, graph in graphs.items() if len(graph.node) == 1}


def tensors(folder: Path, kind: str) -> list[Any]:
    return [numpy_helper.to_array(onnx.load_tensor(path)) for path in sorted(folder.glob(f"*_0/{kind}_*.pb"))]


@pytest.mark.parametrize("name", OPS)
def test_vectors(references: References, nodes: dict[Path, Any], name: str) -> None:
    evaluate, op = OPS[name]
    folders = [folder for folder, node in nodes.items() if node.op_type == name]
    assert folders
    for folder in folders:
        node, given = nodes[folder], iter(tensors(folder, "input"))
        attributes = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
        inputs, outputs = [next(given) if used else None for used in node.input], tensors(folder, "output")
        got, want = evaluate(Case(attributes, inputs, outputs, references), op), outputs[0]
        # The vectors were computed in f32.
        np.testing.assert_allclose(np.ravel(got), np.ravel(want), rtol=1e-5, atol=2e-6, err_msg=folder.name)
