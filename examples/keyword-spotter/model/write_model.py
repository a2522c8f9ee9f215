"""Writes spotter.onnx, a small keyword spotter whose weights are all zero. Needs the onnx package."""

import math
import sys
from pathlib import Path

from onnx import NodeProto, TensorProto, helper

nodes: list[NodeProto] = []
constants: list[TensorProto] = []


def weights(*shape: int) -> str:
    zeros = bytes(4 * math.prod(shape))
    constants.append(helper.make_tensor(f"w{len(constants)}", TensorProto.FLOAT, shape, zeros, raw=True))
    return str(constants[-1].name)


def node(op: str, *inputs: str, **attributes: object) -> str:
    name = f"{op.lower()}{len(nodes)}"
    nodes.append(helper.make_node(op, inputs, [name], name, **attributes))
    return name


x = node("HardSwish", node("Conv", "spectrogram", weights(8, 1, 3, 3), strides=[2, 2]))
for _ in range(2):
    y = node("Relu", node("Conv", x, weights(8, 1, 3, 3), group=8, pads=[1, 1, 1, 1]))
    x = node("Add", x, node("HardSwish", node("Conv", y, weights(8, 8, 1, 1))))
x = node("Mul", x, node("Sigmoid", node("Conv", node("GlobalAveragePool", x), weights(8, 8, 1, 1))))
constants.append(helper.make_tensor("flat", TensorProto.INT64, [2], [-1, 8]))
x = node("Softmax", node("MatMul", node("Reshape", node("GlobalAveragePool", x), "flat"), weights(8, 12)))

spectrogram = helper.make_tensor_value_info("spectrogram", TensorProto.FLOAT, ["batch", 1, 49, 10])
scores = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", 12])
graph = helper.make_graph(nodes, "spotter", [spectrogram], [scores], constants)
model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("spotter.onnx")
path.write_bytes(model.SerializeToString())
