from .registry import converts, timed

REDUCTIONS = ["sum.dim_IntList", "aten::prod"]


@converts
def relu(graph, node):
    graph.emit("RELU", node.inputs[0])


@converts(alias=REDUCTIONS)
def mean(graph, node):
    graph.emit("REDUCE", node.inputs[0], node.kind)


@converts
def _abs(graph, node):
    graph.emit("ABS", node.inputs[0])


@converts
def gelu(graph, node):
    """Not on this chip."""
    raise NotImplementedError("gelu")


@converts()
def tanh(graph, node):
    pass


@converts
def softmax(graph, node):
    x = node.inputs[0]
    assert x.dtype in (types.float16, types.float32), "unsupported type"
    graph.emit("SOFTMAX", x)


@timed
def sigmoid(graph, node):
    graph.emit("SIGMOID", node.inputs[0])
