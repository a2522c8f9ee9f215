"""One small backend, written in each idiom, in which the code of one op can be changed."""

from collections.abc import Callable
from dataclasses import dataclass
from string import Template

OPS = ["add", "sub", "mul", "relu", "tanh", "sigmoid", "exp", "sqrt"]

HEADER = f"""#pragma once
enum Op {{ {", ".join("OP_" + op.upper() for op in OPS)} }};
enum Type {{ TYPE_F32, TYPE_F16, TYPE_I8, TYPE_I32 }};
enum Status {{ STATUS_OK, STATUS_UNSUPPORTED }};
struct Tensor {{ Type type; int rank; int dims[8]; float *data; }};
struct Node {{ Op op; const char *name; Tensor *inputs[2]; Tensor *output; int axis; }};
"""


@dataclass(frozen=True)
class Convention:
    """How a kernel says that it worked, or did not."""

    type: str
    ok: str
    fail: str
    refusal: str = "return $FAIL;"


INT = Convention("int", "0", "-1")
BOOL = Convention("bool", "true", "false")
STATUS = Convention("Status", "STATUS_OK", "STATUS_UNSUPPORTED")
VOID = Convention("void", "", "", "abort();")
THROWS = Convention("void", "", "", 'throw std::runtime_error("cannot");')


@dataclass(frozen=True)
class Code:
    """The op's part of the backend.

    In the texts, $work runs the op and returns, $call only runs it, $fail refuses the node and $ok returns as if all
    were well. $x is the first input, $type a kernel's return type with its values $OK and $FAIL, and $op, $Op and $OP
    are the op's names.
    """

    body: str = "$work"
    helpers: str = ""
    entry: str = "$entry"  # the op's case, row or registration
    prologue: str = ""  # at the start of the function that dispatches
    accepts: str = "true"  # the support check's answer
    node: str = "n"  # the name of the parameter
    kernel: str = "run_$op"
    kernel_file: str | None = "kernels.cc"
    is_last: bool = False


@dataclass(frozen=True)
class Idiom:
    name: str
    convention: Convention
    entry: str  # of one op
    frame: str  # around all the entries
    kernel: str = "$type $kernel(Node *$n) {\n    $body\n}"
    support: str = ""

    @property
    def is_inline(self) -> bool:
        return "$body" in self.entry

    @property
    def has_classes(self) -> bool:
        return self.kernel.startswith("class")

    @property
    def dispatches(self) -> bool:
        return "$prologue" in self.frame


SWITCH = "$type compute(Node *$n) {\n$prologue\nswitch ($n->op) {\n$entries\ndefault: $fail\n}\n}"
SUPPORT = "bool supports(const Node *$n) {\nswitch ($n->op) {\n$answers\ndefault: return false;\n}\n}"
LAYER = "class ${Op}Layer : public Layer {\npublic:\n    $type Run(Node *$n) override {\n    $body\n    }\n};"

IDIOMS = [
    Idiom("switch", INT, "case OP_$OP: {\n    $body\n}", SWITCH, kernel=""),
    Idiom("switch-to-kernels", STATUS, "case OP_$OP: return $kernel($n);", SWITCH),
    Idiom("if-chain", BOOL, "if ($n->op == OP_$OP) return $kernel($n);",
          "$type compute(Node *$n) {\n$prologue\n$entries\n$fail\n}"),
    Idiom("table", INT, "{OP_$OP, $kernel},",
          "static const struct { Op op; $type (*run)(Node *); } KERNELS[] = {\n$entries\n};\n"
          "$type compute(Node *$n) {\nfor (auto &row : KERNELS) if (row.op == $n->op) return row.run($n);\n$fail\n}"),
    Idiom("registration", STATUS, "REGISTER_KERNEL(OP_$OP, $kernel);",
          "#define REGISTER_KERNEL(op, run) static bool is_##op##_there = registry().add(op, run)\n$entries"),
    Idiom("classes", BOOL, "REGISTER_LAYER($Op, ${Op}Layer);", "$entries", kernel=LAYER),
    Idiom("check-and-kernel", VOID, "case OP_$OP: $kernel($n); break;", SWITCH, support=SUPPORT),
    Idiom("indexed-table", INT, "[OP_$OP] = $kernel,",
          "static $type (*const KERNELS[])(Node *) = {\n$entries\n};\n"
          "$type compute(Node *$n) {\n$prologue\nif (!KERNELS[$n->op]) $fail\nreturn KERNELS[$n->op]($n);\n}"),
    Idiom("map-of-lambdas", STATUS, '{"$Op", [](Node *$n) -> $type {\n    $body\n}},',
          "static const std::map<std::string, std::function<$type(Node *)>> KERNELS = {\n$entries\n};", kernel=""),
    Idiom("x-macro", BOOL, "RUN($OP, $kernel)", "#define RUN(op, run) case OP_##op: return run($n);\n" + SWITCH),
    Idiom("factory", THROWS, "case OP_$OP: return std::make_unique<${Op}Layer>();",
          "std::unique_ptr<Layer> create(Op op) {\nswitch (op) {\n$entries\ndefault: return nullptr;\n}\n}",
          kernel=LAYER),
    Idiom("names", THROWS, 'else if (strcmp($n->name, "$Op") == 0) $kernel($n);',
          "$type compute(Node *$n) {\nif (!$n) $fail\n$entries\nelse $fail\n}"),
    Idiom("assignments", STATUS, "table[OP_$OP] = &$kernel;", "void fill(KernelTable &table) {\n$entries\n}"),
]


def filler(idiom: Idiom, op: str, code: Code) -> Callable[..., str]:
    convention = idiom.convention
    ok = f"return {convention.ok};".replace(" ;", ";")
    call = f'launch("{op}", $x->data, $n->output->data);'
    words = {
        "op": op, "OP": op.upper(), "Op": op.capitalize(), "n": code.node, "x": "$n->inputs[0]", "body": code.body,
        "kernel": code.kernel, "call": call, "work": f"{call} {ok}", "ok": ok, "fail": convention.refusal,
        "type": convention.type, "OK": convention.ok, "FAIL": convention.fail,
    }

    def fill(text: str, **more: str) -> str:
        while "$" in text:
            text = Template(text).substitute(words, **more)
        return text

    return fill


def backend_files(idiom: Idiom, target: str, code: Code) -> dict[str, str]:
    """The sources by name, with `code` for the op `target`."""
    ops = sorted(OPS, key=lambda op: code.is_last and op == target)
    codes = {op: code if op == target else Code(node=code.node) for op in ops}
    fills = {op: filler(idiom, op, codes[op]) for op in ops}
    fill = fills[target]
    files = {"node.h": HEADER + fill(code.helpers) + "\n"}

    def add(name: str, text: str) -> None:
        files[name] = files.get(name, '#include "node.h"\n') + text + "\n"

    for op in ops if idiom.kernel else []:
        if not idiom.has_classes:
            files["node.h"] += fills[op]("$type $kernel(Node *);\n")
        if (file := codes[op].kernel_file) is not None:
            add(file, fills[op](idiom.kernel))
    if idiom.support:
        answers = "\n".join(fills[op](f"case OP_$OP: return {codes[op].accepts};") for op in ops)
        add("support.cc", fill(idiom.support, answers=answers))
    entries = "\n".join(fills[op](codes[op].entry, entry=idiom.entry) for op in ops)
    frame = fill(idiom.frame, entries=entries, prologue=code.prologue)
    add("kernels.cc" if idiom.has_classes else "dispatch.cc", frame)
    return files
