import math
from enum import Enum, auto


class Kind(Enum):
    ADD = auto()
    MUL = auto()
    SIN = auto()
    EXP = auto()
    POW = auto()
    SQRT = auto()


ON_HOST = {Kind.ADD: lambda a, b: a + b, Kind.POW: math.pow, Kind.SIN: math.sin, Kind.EXP: math.exp}
