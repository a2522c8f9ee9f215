VISITORS = {}

not_supported_ops = [
    lib.ops.aten.le.Scalar,
    lib.ops.aten.cos.default,
    lib.ops.aten.topk.default,
]


def register_visitor(visitor):
    VISITORS[visitor.__name__] = visitor
    return visitor


class Visitor:
    def define(self, node, graph):
        raise NotImplementedError


def is_view(node):
    return node.target in (lib.ops.aten.squeeze.dim, lib.ops.aten.reshape.default)
