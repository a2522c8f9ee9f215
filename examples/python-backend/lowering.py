"""Lowers a graph's nodes to the instructions of an imagined accelerator."""

import lib
from registry import lowers


@lowers(["aten.add.Tensor", "aten.add.Scalar", "aten.mul.Tensor"])
def binary(graph, x, y):
    return graph.emit(graph.current.name.upper(), x, y)


@lowers("aten.relu.default")
def relu(graph, x):
    return graph.emit("MAX", x, 0)


# The chip has no integer exponential.
@lowers("aten.softmax.int")
def softmax(graph, x, dim):
    assert x.dtype in (lib.float16, lib.float32), "unsupported type"
    return graph.emit("SOFTMAX", x, dim)


@lowers("aten.gelu.default")
def gelu(graph, x):
    raise NotImplementedError
