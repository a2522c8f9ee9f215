def lower(node, out):
    if node.op_type == "Relu":
        out.relu(node)
    elif node.op_type in ("Add", "Mul"):
        out.binary(node)
    elif node.op_type == "Conv":
        if len(node.inputs[0].shape) != 4:
            raise NotImplementedError("only images")
        out.convolve(node)
    elif node.op_type == "Tanh":
        raise NotImplementedError
    else:
        raise ValueError(node.op_type)
