"""Writes small models for the tests, with each format's own library."""

import json
from pathlib import Path
from typing import Any

import flatbuffers
from onnx import TensorProto, helper
from support import opcov

F32, F16, I64, BOOL = TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT64, TensorProto.BOOL
value = helper.make_tensor_value_info


def node(op: str, inputs: str, outputs: str, **attributes: Any) -> Any:
    """Names are parted by spaces, and - leaves an operand out."""
    return helper.make_node(op, [name.strip("-") for name in inputs.split()], outputs.split(), **attributes)


def onnx_bytes(nodes: list[Any], inputs: list[Any], constants: Any = (), opset: int = 17, **more: Any) -> bytes:
    domains = sorted({each.domain for each in nodes} - {""})
    opsets = [helper.make_opsetid("", opset), *(helper.make_opsetid(domain, 1) for domain in domains)]
    graph = helper.make_graph(nodes, "main", inputs, [], constants)
    return bytes(helper.make_model(graph, opset_imports=opsets, **more).SerializeToString())


def chain(ops: str, dtype: int = F32) -> bytes:
    """Each op takes the output of the one before."""
    nodes = [node(op, f"t{index}", f"t{index + 1}", name=f"n{index}") for index, op in enumerate(ops.split())]
    return onnx_bytes(nodes, [value("t0", dtype, [1, 8])])


def workload(nodes: list[dict[str, Any]], dialect: str = "onnx") -> bytes:
    return json.dumps({"schema": 1, "dialect": dialect, "nodes": nodes}).encode()


def flat(builder: Any, item: Any) -> int:
    """A dict is a table, by the fields' indices; a tuple is a type with a number or a list of them."""
    if isinstance(item, (str, bytes)):
        return int(builder.CreateString(item))
    if isinstance(item, dict):
        scalars = {
            slot: field for slot, field in item.items() if isinstance(field, tuple) and not isinstance(field[1], list)
        }
        offsets = {slot: flat(builder, field) for slot, field in item.items() if slot not in scalars}
        builder.StartObject(max(item, default=0) + 1)
        for slot, (kind, number) in scalars.items():
            getattr(builder, f"Prepend{kind}Slot")(slot, number, None)
        for slot, offset in offsets.items():
            builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        return int(builder.EndObject())
    kind, elements = item if isinstance(item, tuple) else ("UOffsetTRelative", [flat(builder, each) for each in item])
    size = 8 if kind == "Int64" else 4
    builder.StartVector(size, len(elements), size)
    for element in reversed(elements):
        getattr(builder, f"Prepend{kind}")(element)
    return int(builder.EndVector())


def tflite_tensor(name: str, dtype: int, shape: list[int], buffer: int = 0, scales: Any = ()) -> dict[int, Any]:
    quantization = {2: ("Float32", list(scales)), 3: ("Int64", [-3] * len(scales))}
    return {0: ("Int32", shape), 1: ("Int8", dtype), 2: ("Uint32", buffer), 3: name, 4: quantization}


def tflite_operator(code: int, inputs: list[int], outputs: list[int]) -> dict[int, Any]:
    return {0: ("Uint32", code), 1: ("Int32", inputs), 2: ("Int32", outputs)}


def tflite_bytes(codes: list[dict[int, Any]], subgraphs: list[tuple[Any, Any]]) -> bytes:
    """Buffer 1 holds data."""
    builder = flatbuffers.Builder(0)
    graphs = [{0: tensors, 3: operators} for tensors, operators in subgraphs]
    builder.Finish(flat(builder, {4: [{}, {0: b"weights!"}], 0: ("Uint32", 3), 1: codes, 2: graphs}), b"TFL3")
    return bytes(builder.Output())


def small_tflite() -> bytes:
    """A quantised convolution, a softmax and a custom op; then a subgraph with a gelu."""
    codes: Any = [
        {0: ("Int8", 3), 2: ("Int32", 3)},
        {3: ("Int32", 25)},
        {0: ("Int8", 32), 1: "Beamform"},
        {0: ("Int8", 127), 3: ("Int32", 150)},
    ]
    tensors = [
        tflite_tensor("x", 9, [1, 9, 9, 1], 0, [0.5]) | {7: ("Int32", [-1, 9, 9, 1])},
        tflite_tensor("w", 9, [2, 3, 3, 1], 1, [0.25, 0.125]),
        *(tflite_tensor(name, 9, [1, 4, 4, 2], 0, [0.5]) for name in ["conv", "soft", "beam"]),
    ]
    options = {3: ("Uint8", 1), 4: {0: ("Int8", 1), 1: ("Int32", 2), 2: ("Int32", 2), 3: ("Int8", 3)}}
    operators = [
        tflite_operator(0, [0, 1, -1], [2]) | options,
        tflite_operator(1, [2], [3]),
        tflite_operator(2, [3], [4]),
    ]
    inner = ([tflite_tensor("a", 0, []), tflite_tensor("b", 0, [4])], [tflite_operator(3, [0], [1])])
    return tflite_bytes(codes, [(tensors, operators), inner])


def fit(folder: Path, *models: bytes, flags: str = "") -> Any:
    names = [f"model{index}" for index in range(len(models))]
    for name, model in zip(names, models):
        (folder / name).write_bytes(model)
    return json.loads(opcov(folder, "fit", *names, "--backend", "npu=npu", "--format", "json", *flags.split()).stdout)


def nodes_of(folder: Path, model: bytes) -> Any:
    return fit(folder, model)["models"][0]["nodes"]
