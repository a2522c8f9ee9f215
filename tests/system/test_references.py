"""Holds each elementwise reference to its textbook definition, evaluated by MPFR or on unbounded integers."""

import inspect
import itertools
import math
import operator
import random
import struct
from typing import Any, Callable, Iterable

import gmpy2 as mp
import pytest
from kernel_support import SECTIONS
from reference_library import References

pytestmark = pytest.mark.slow

Definition = Callable[..., Any]
Point = tuple[float, ...]

# So many bits that the textbook forms may cancel: 1 + erf(x) has 450 left where gelu underflows.
mp.get_context().precision = 600
TOLERANCE_ULP = 2.0**-16


def single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def clamp(x: Any, low: Any, high: Any) -> Any:
    return min(max(x, low), high)


def sigmoid(x: Any) -> Any:
    return 1 / (1 + mp.exp(-x))


def softplus(x: Any, beta: Any = 1) -> Any:
    return x if beta * x > 1000 else mp.log(1 + mp.exp(beta * x)) / beta  # Even MPFR's exp overflows.


def gelu_tanh(x: Any) -> Any:
    return x / 2 * (1 + mp.tanh(mp.sqrt(2 / mp.const_pi()) * (x + mp.mpfr("0.044715") * x**3)))


def selu(x: Any) -> Any:
    scale, alpha = mp.mpfr("1.0507009873554804934193349852946"), mp.mpfr("1.6732632423543772848170429916717")
    return scale * (max(x, 0) + min(alpha * (mp.exp(x) - 1), 0))


# MPFR follows Annex F, so these are held to its infinities, NaNs and signs of zero too.
SAME_NAME = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p erf sqrt"
IEEE_UNARY: dict[str, Definition] = {name: getattr(mp, name) for name in SAME_NAME.split()} | {
    "abs": abs,
    "neg": operator.neg,
    "square": mp.square,
    "reciprocal": lambda x: 1 / x,
    "rsqrt": lambda x: 1 / mp.sqrt(x),
    "floor": mp.rint_floor,
    "ceil": mp.rint_ceil,
    "trunc": mp.rint_trunc,
    "round": mp.rint,
    "round_away": mp.rint_round,
}
COMPARISONS: dict[str, Definition] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
IEEE_BINARY: dict[str, Definition] = COMPARISONS | {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "atan2": mp.atan2,
    "hypot": mp.hypot,
    "floor_div": lambda a, b: mp.rint_floor(a / b),
    "copysign": mp.copy_sign,
    "squared_difference": lambda a, b: mp.square(a - b),
    "maximum": lambda a, b: a + b if mp.is_nan(a) or mp.is_nan(b) else mp.maxnum(a, b),
    "minimum": lambda a, b: a + b if mp.is_nan(a) or mp.is_nan(b) else mp.minnum(a, b),
    "prelu": lambda a, b: a if a > 0 else a * b,
}

# These pass NaN on, and give their limit at an infinity. The defaults are PyTorch's, or else ONNX's.
ACTIVATIONS: dict[str, Definition] = {
    "sign": mp.sign,
    "unit_step": lambda x: x > 0,
    "relu": lambda x: max(x, 0),
    "relu1": lambda x: clamp(x, -1, 1),
    "relu6": lambda x: clamp(x, 0, 6),
    "relu_0_to_1": lambda x: clamp(x, 0, 1),
    "clamp": lambda x, low=-math.inf, high=math.inf: clamp(x, low, high),
    "hardtanh": lambda x, low=-1, high=1: clamp(x, low, high),
    "scale": lambda x, scale=1, bias=0: x * scale + bias,
    "leaky_relu": lambda x, slope=single(0.01): max(x, 0) + slope * min(x, 0),
    "thresholded_relu": lambda x, alpha=1: x * (x > alpha),
    "hardshrink": lambda x, lambd=0.5: x * (abs(x) > lambd),
    "hardsigmoid": lambda x: clamp(x / 6 + 0.5, 0, 1),
    "hardsigmoid_slope": lambda x, alpha=single(0.2), beta=0.5: clamp(alpha * x + beta, 0, 1),
    "hardswish": lambda x: x * clamp(x + 3, 0, 6) / 6,
    "softsign": lambda x: x / (1 + abs(x)),
    "elu": lambda x, alpha=1: x if x > 0 else alpha * (mp.exp(x) - 1),
    "celu": lambda x, alpha=1: max(x, 0) + min(alpha * (mp.exp(x / alpha) - 1), 0),
    "selu": selu,
    "sigmoid": sigmoid,
    "logsigmoid": lambda x: -softplus(-x),
    "softplus": softplus,
    "silu": lambda x: x * sigmoid(x),
    "mish": lambda x: x * mp.tanh(softplus(x)),
    "gelu": lambda x: x / 2 * (1 + mp.erf(x / mp.sqrt(2))),
    "gelu_tanh": gelu_tanh,
    "quick_gelu": lambda x: x * sigmoid(mp.mpfr("1.702") * x),
}

# On i32 the result then wraps.
INTEGER_UNARY: dict[str, Definition] = (
    {name: ACTIVATIONS[name] for name in ["sign", "relu", "relu1", "relu6", "clamp", "hardtanh"]}
    | dict.fromkeys(["floor", "ceil", "trunc", "round", "round_away"], int)
    | {"abs": abs, "neg": operator.neg, "square": lambda x: x * x, "bitwise_not": operator.invert}
)
INTEGER_BINARY: dict[str, Definition] = (
    COMPARISONS
    | {name: IEEE_BINARY[name] for name in ["add", "sub", "mul", "squared_difference", "prelu"]}
    | {"bitwise_and": operator.and_, "bitwise_or": operator.or_, "bitwise_xor": operator.xor}
    | {
        "maximum": max,
        "minimum": min,
        "div": lambda a, b: mp.t_div(a, b) if b else 0,
        "floor_div": lambda a, b: a // b if b else 0,
        "pow": lambda a, b: pow(a, abs(b), 2**32) if b >= 0 or abs(a) == 1 else 0,
    }
)
LOGIC: dict[str, Definition] = {"and": operator.and_, "or": operator.or_, "xor": operator.xor, "not": operator.not_}

SEEDED = random.Random(1)
MAGNITUDES = [0, 2.0**-149, 2.0**-126, 0.5, 1, 1.5, 2, 2.5, 3, 6, 89, 104, 2.0**24, single(3.4028234e38), math.inf]
SPECIAL = [math.nan, *(sign * value for value in MAGNITUDES for sign in [1.0, -1.0])]
FLOATS = SPECIAL + [
    *(single(sign * SEEDED.uniform(1, 2) * 2.0**exponent) for exponent in range(-149, 128) for sign in [1, -1]),
    *(single(SEEDED.uniform(-reach, reach)) for reach in [1, 4, 16, 110] for _ in range(100)),
]
SINGLES: list[Point] = [(x,) for x in FLOATS]
PAIRS: list[Point] = [*itertools.product(SPECIAL, SPECIAL), *((x, SEEDED.choice(FLOATS)) for x in FLOATS)]
INTEGERS = [-(2**31), 2**31 - 1, 46341, *range(-7, 8), *(SEEDED.randrange(-(2**31), 2**31) for _ in range(20))]


@pytest.fixture(scope="module")
def references(tmp_path_factory: pytest.TempPathFactory) -> References:
    return References(tmp_path_factory.mktemp("references"), *{op for op, _ in SECTIONS}, "--dtype", "f32,i32")


def agrees(got: float, truth: Any) -> bool:
    want = float(truth)
    if math.isnan(want):
        return math.isnan(got)
    if abs(want) >= 2.0**128:
        return got / math.copysign(2.0**128, want) >= 1
    exponent = math.frexp(max(abs(want), 2.0**-126))[1]
    return abs(got - want) <= TOLERANCE_ULP * 2.0 ** (exponent - 24)


def assert_agrees(exact: Callable[..., float], definition: Definition, inputs: Iterable[Point]) -> None:
    for point in inputs:
        got, truth = exact(*point), definition(*map(mp.mpfr, point))
        assert agrees(got, truth), f"{point}: {got} for {float(truth)}"


@pytest.mark.parametrize("op", [*IEEE_UNARY, *IEEE_BINARY])
def test_ieee_op(references: References, op: str) -> None:
    exact, definition = references.exact(f"{op}_f32"), (IEEE_UNARY | IEEE_BINARY)[op]
    inputs = PAIRS if op in IEEE_BINARY else SINGLES
    if op == "copysign":  # MPFR's NaN has no sign.
        inputs = [point for point in inputs if not math.isnan(point[-1])]
    assert_agrees(exact, definition, inputs)
    for point in inputs:
        if exact(*point) == 0:
            assert math.copysign(1, exact(*point)) == math.copysign(1, definition(*map(mp.mpfr, point))), point


@pytest.mark.parametrize("op", ACTIVATIONS)
def test_activation(references: References, op: str) -> None:
    count = len(references.kernels[f"{op}_f32"].get("parameters", {}))
    for parameters in {(), (0.375, 2.5)[:count], (-1.75, 0.125)[:count]}:

        def definition(x: Any) -> Any:
            return x if mp.is_nan(x) else ACTIVATIONS[op](clamp(x, mp.mpfr(-1e300), mp.mpfr(1e300)), *parameters)

        assert_agrees(references.exact(f"{op}_f32", parameters), definition, SINGLES)


@pytest.mark.parametrize("op", [*INTEGER_UNARY, *INTEGER_BINARY])
def test_integer_op(references: References, op: str) -> None:
    exact, definition = references.exact(f"{op}_i32"), (INTEGER_UNARY | INTEGER_BINARY)[op]
    for point in itertools.product(INTEGERS, repeat=2 if op in INTEGER_BINARY else 1):
        assert exact(*point) == (int(definition(*point)) + 2**31) % 2**32 - 2**31, point


def test_any_byte_but_0_is_true(references: References) -> None:
    for op, definition in LOGIC.items():
        for point in itertools.product([0, 1, 2, 255], repeat=len(inspect.signature(definition).parameters)):
            assert references.exact(f"{op}_bool")(*point) == definition(*map(bool, point))
    for dtype in ["f32", "i32"]:
        assert [references.exact(f"select_{dtype}")(byte, 7, 9) for byte in [0, 1, 128]] == [9, 7, 7]


def test_no_reference_goes_untested(references: References) -> None:
    assert references.elementwise_ops("f32") == {*IEEE_UNARY, *IEEE_BINARY, *ACTIVATIONS, "select"}
    assert references.elementwise_ops("i32") == {*INTEGER_UNARY, *INTEGER_BINARY, "select"}
    assert references.elementwise_ops("bool") == set(LOGIC)


def test_a_look_alike_or_a_rounded_constant_is_noticed(references: References) -> None:
    with pytest.raises(AssertionError):
        assert_agrees(references.exact("gelu_f32"), gelu_tanh, [(1.0,)])
    with pytest.raises(AssertionError):
        assert_agrees(references.exact("quick_gelu_f32"), lambda x: x * sigmoid(single(1.702) * x), [(1.0,)])


FORMULAS: dict[str, Definition] = {
    "x + sin(a*x)*sin(a*x)/a": lambda x: x + mp.sin(x / 2) ** 2 * 2,
    "1 - x - 2 / x / 4 * 3": lambda x: 1 - x - 1.5 / x,
    "-x^2 + 2**-x^3 + x^5": lambda x: -(x * x) + mp.exp2(-(x**3)) + x**5,
    "x < -1 ? 0.5f : x <= 1 ? pi : e": lambda x: 0.5 if x < -1 else math.pi if x <= 1 else math.e,
    "(x > 0) + (x == 2) * 10 + (x != 3) / 4 + (x >= 1 + 1)": lambda x: (x > 0) + (x == 2) * 10 + (x != 3) / 4 + (x > 1),
    "max(ln(abs(x)), -inf) + min(x, .5e1)": lambda x: mp.log(abs(x)) + x,
    "leaky_relu(x) + hardtanh(x, -a) + Swish(x)": lambda x: max(x, x / 100) + clamp(x, -0.5, 1) + x * sigmoid(x),
}


def test_a_formula_means_what_it_says(tmp_path_factory: pytest.TempPathFactory) -> None:
    arguments = [f"--formula=f{index}={text}" for index, text in enumerate(FORMULAS)]
    references = References(tmp_path_factory.mktemp("formulas"), *arguments, "--formula=two=x - 2*y", "--param=a=0.5")
    for index, definition in enumerate(FORMULAS.values()):
        assert_agrees(references.exact(f"f{index}_f32"), definition, [(x,) for x in [-2.5, -1, 0.75, 1, 2, 3]])
    assert references.exact("two_f32")(7, 2) == 3
    assert references.exact("f0_f32", [3])(1) == pytest.approx(1 + math.sin(3) ** 2 / 3)
