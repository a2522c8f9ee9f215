def lower(node, out):
    match node.op_type:
        case "Relu" | "Tanh":
            out.activate(node)
        case "Add" if node.dtype == "float32":
            out.add(node)
        case "Mul":
            pass
        case "Conv":
            out.convolve(node)
        case _:
            raise NotImplementedError(node.op_type)
