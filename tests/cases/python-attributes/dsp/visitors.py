from .base import Visitor, register_visitor


@register_visitor
class Square(Visitor):
    target = "aten.pow.Tensor_Scalar"

    def define(self, node, graph):
        graph.add_node("square", node.args[0])


@register_visitor
class Compare(Visitor):
    target = [lib.ops.aten.le.Tensor, lib.ops.aten.lt.Tensor]

    def define(self, node, graph):
        graph.add_node("compare", *node.args)


@register_visitor
class Greater(Compare):
    target = "aten.gt.Tensor"


@register_visitor
class Erf(Visitor):
    target = "aten.erf.default"


@register_visitor
class Cos(Compare):
    target = "aten.cos.default"


class Sin(Compare):
    target = "aten.sin.default"
