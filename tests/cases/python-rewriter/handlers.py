@source_op(["Abs", "Exp"])
class Unchanged:
    @classmethod
    def since_1(cls, graph, node):
        pass


@source_op("RealDiv", target_op="Mul")
@lowered_with(lib.reciprocal)
class Divide:
    @classmethod
    def since_1(cls, graph, node):
        node.type = "Mul"
        graph.invert_input(node, 1)


@source_op("Relu6")
@lowered_with(lib.clip)
class Bounded:
    @classmethod
    def since_1(cls, graph, node):
        graph.replace(node, "Clip", 0, 6)


@source_op(["Log", "Sqrt"])
class MostlyUnchanged:
    @classmethod
    def since_1(cls, graph, node):
        pass

    @classmethod
    def since_6(cls, graph, node):
        if node.type == "Log":
            graph.cast_input(node, 0)
