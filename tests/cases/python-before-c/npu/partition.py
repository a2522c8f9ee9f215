SUPPORTED_OPS = {"Add", "Relu", "Tanh", "Softmax"}


def takes(node):
    return node.op_type in SUPPORTED_OPS
