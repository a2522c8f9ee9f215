from kinds import Kind

from .text import BaseRenderer


class WebRenderer(BaseRenderer):
    code_for = BaseRenderer.code_for | {Kind.POW: lambda a, b: f"pow({a}, {b})", Kind.MUL: None}
