"""Python: patches as they come in review."""

from toy_backends import Code

from ways import change, only, to, with_dispatch
from ways.in_python import BOTH, F32, FLOATS, RANK, unless

CODES = "CODES = {np.float32: 1%s}"
BY_CODE = 'ctx.emit("$op", CODES[$x.dtype], $n.inputs)\nreturn'
BY_GET = "code = CODES.get($x.dtype)\n" + unless("code is None")
MODES = 'mode = $n.attrs.get("mode", "nearest")\n' + unless("mode not in (%s)", "$fail(bad mode)")
REQUIRE = "def require(holds, why):\n    if not holds:\n        raise ValueError(why)"
FITS = "def fits(node):\n    x = node.inputs[0]\n    return x.dtype == np.float32 and len(x.shape) <= %d"
LADDER = "if $x.dtype == np.float32:\n    $call\n%selse:\n    $fail\nreturn"

BREAKS = [
    change("table-loses-dtype", Code(BY_CODE, CODES % ", np.float16: 2"), Code(BY_CODE, CODES % "")),
    change("get-loses-dtype", Code(BY_GET, CODES % ", np.float16: 2"), Code(BY_GET, CODES % "")),
    change("loses-mode", MODES % '"nearest", "linear"', MODES % '"nearest",'),
    change("loses-elif", LADDER % "elif $x.dtype == np.float16:\n    ctx.emit_half($n)\n", LADDER % ""),
    change("predicate-narrows", Code(unless("not fits($n)"), FITS % 4), Code(unless("not fits($n)"), FITS % 3)),
    change("loses-cast", "if $x.dtype == np.float64:\n    ctx.cast($x, np.float32)\n$work",
           unless("$x.dtype == np.float64", "$fail(wrong type)")),
    to("required", Code('require($x.shape[0] == 1, "batch must be 1")\n$work', REQUIRE)),
    to("unpacks-four-sizes", "batch, channels, height, width = $x.shape\n$work"),
    to("largest-side", unless("max($x.shape) > 16384")),
    to("size", unless("$x.size > 2 ** 24", "$fail(tensor is too large)")),
    to("attribute-present", unless('"dilations" in $n.attrs')),
    to("attribute-list", unless('$n.attrs["strides"] != [1, 1]', "$fail(invalid strides)")),
    to("attribute-set", unless('$n.attrs.get("ceil_mode")')),
    to("any-pad", unless('any(p != 0 for p in $n.attrs["pads"])')),
    to("must-be-constant", unless("not isinstance($n.inputs[1], Constant)", "$fail(weights must be constant)")),
    to("value-is-known", unless("$n.inputs[1].val is None", "$fail(dynamic weights are not supported)")),
    to("floats-only", unless("not np.issubdtype($x.dtype, np.floating)")),
    to("loop-over-inputs", "for t in $n.inputs:\n    if len(t.shape) > 4:\n        $fail\n$work"),
    to("platform", unless('sys.platform == "win32"')),
    to("warn-and-skip", 'if len($x.shape) > 4:\n    log.warning("skipping")\n    return None\n$work'),
    to("lost-indent", 'if $x.dtype == np.int8:\n    log.debug("quantized")\n    $call\nreturn'),
    to("forgets-to-call", "def go():\n    $call\nreturn"),
    to("entry-under-if", Code(entry="if HAS_$OP:\n    $entry", helpers="HAS_$OP = False"), only("python-classes")),
    to("skip-list-above", Code(prologue="if $n.op_type in SKIPPED:\n    return", helpers='SKIPPED = {"$Op"}'),
       with_dispatch),
]

REWRITES = [
    change("to-table", FLOATS, Code(BY_CODE, CODES % ", np.float16: 2")),
    change("to-get", FLOATS, Code(BY_GET, CODES % ", np.float16: 2")),
    change("to-try", FLOATS, Code("try:\n    code = CODES[$x.dtype]\nexcept KeyError:\n    $fail\n$work",
                                  CODES % ", np.float16: 2")),
    change("gains-mode", MODES % '"nearest",', MODES % '"nearest", "linear"'),
    change("attribute-by-get", unless('$n.attrs["axis"] != 0'), unless('$n.attrs.get("axis") != 0')),
    change("to-require", RANK, Code('require(len($x.shape) <= 4, "rank must be small")\n$work', REQUIRE)),
    change("to-fits", BOTH, Code(unless("not fits($n)"), FITS % 4)),
    change("to-ladder", FLOATS, LADDER % "elif $x.dtype == np.float16:\n    ctx.emit_half($n)\n"),
    change("to-match", FLOATS, "match $x.dtype:\n    case np.float32 | np.float16:\n        $call\n"
                               "    case _:\n        $fail"),
    change("to-range", RANK, unless("len($x.shape) not in range(5)")),
    change("is-for-equals", F32, unless("$x.dtype is not np.float32")),
    change("annotated", RANK, "rank: int = len($x.shape)\n" + unless("rank > 4")),
    change("tuple-assignment", BOTH, "dtype, rank = $x.dtype, len($x.shape)\n"
           + unless("dtype != np.float32 or rank > 4")),
    change("shape-as-list", RANK, "shape = list($x.shape)\n" + unless("len(shape) > 4")),
    change("collect-problems", BOTH, 'problems = []\nif len($x.shape) > 4:\n    problems.append("rank")\n'
           'if $x.dtype != np.float32:\n    problems.append("dtype")\n' + unless("problems")),
    change("any-to-max", unless("any(d > 1024 for d in $x.shape)"), unless("max($x.shape) > 1024")),
    change("any-to-loop", unless("any(d > 1024 for d in $x.shape)"),
           "for d in $x.shape:\n    if d > 1024:\n        $fail\n$work"),
    change("math-prod", unless("np.prod($x.shape) > 65536"), unless("math.prod($x.shape) > 65536")),
    to("axis-in-range", 'axis = $n.attrs.get("axis", 0)\n'
       + unless("not -len($x.shape) <= axis < len($x.shape)", "$fail(axis out of range)")),
    to("optional-bias", "bias = $n.inputs[2] if len($n.inputs) > 2 else None\nif bias is not None:\n"
                        "    ctx.add_bias(bias)\n$work"),
    to("already-lowered", "if $n.name in ctx.done:\n    return\n$work"),
    to("constant-folding", "if $x.is_constant:\n    return ctx.fold($n)\n$work"),
    to("by-opset", "if ctx.opset < 13:\n    ctx.emit_legacy($n)\n    return\n$work"),
    to("result-is-checked", "out = $call\nassert out is not None\nreturn out"),
]
