from kinds import Kind


class BaseRenderer:
    code_for = {
        Kind.ADD: lambda a, b: f"({a} + {b})",
        Kind.MUL: lambda a, b: f"({a} * {b})",
        Kind.SIN: lambda a: f"sin({a})",
        Kind.EXP: lambda a: f"exp({a})",
    }

    def label(self, node):
        prefix = {Kind.POW: "p", Kind.ADD: "a"}.get(node.kind, "v")
        return prefix + node.name


class TinyRenderer(BaseRenderer):
    code_for = {
        **{kind: code for kind, code in BaseRenderer.code_for.items() if kind not in [Kind.SIN, Kind.EXP]},
        Kind.SQRT: lambda a: f"root({a})",
    }
