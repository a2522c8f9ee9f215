def binary(node, out):
    out.binary(node)


def unfinished(node, out):
    raise NotImplementedError


for name in ("Add", "Mul"):
    registry.register(name, binary)
registry.register("Relu", lambda node, out: out.relu(node))
registry.register("Conv", unfinished)
