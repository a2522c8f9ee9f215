"""One small backend, written in each idiom, in which the code of one op can be changed."""

import re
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
class Language:
    suffix: str
    shared_file: str  # it has the types and the helpers
    header: str
    preamble: str  # of each other file
    call: str
    success: str = "return $OK;"


CPP = Language("cc", "node.h", HEADER, '#include "node.h"\n', 'launch("$op", $x->data, $n->output->data);')
PYTHON = Language("py", "node.py", "import logging\nimport numpy as np\nlog = logging.getLogger(__name__)\n",
                  "from .node import *\n", 'ctx.emit("$op", $n.inputs, $n.outputs)', "return $OK")
RUST = Language("rs", "node.rs", f"""pub enum Op {{ {", ".join(op.capitalize() for op in OPS)} }}
pub enum DType {{ F32, F16, I8, I32 }}
pub struct Tensor {{ pub dtype: DType, pub shape: Vec<usize> }}
pub struct Node {{ pub op: Op, pub inputs: Vec<Tensor>, pub output: Tensor, pub axis: i64 }}
""", "use crate::node::*;\n", 'device::launch("$op", $n)?;')


@dataclass(frozen=True)
class Convention:
    """How a kernel says that it worked, or did not. `excuse` refuses with the message $why."""

    type: str
    ok: str
    fail: str
    refusal: str = "return $FAIL;"
    excuse: str = '{ fprintf(stderr, "$why\\n"); $fail }'
    language: Language = CPP


INT = Convention("int", "0", "-1")
BOOL = Convention("bool", "true", "false")
STATUS = Convention("Status", "STATUS_OK", "STATUS_UNSUPPORTED", excuse='{ LOG(ERROR) << "$why"; $fail }')
OBJECT = Convention("absl::Status", "absl::OkStatus()", 'absl::InternalError("$op")',
                    excuse='return absl::InvalidArgumentError("$why");')
VOID = Convention("void", "", "", "abort();")
THROWS = Convention("void", "", "", 'throw std::runtime_error("cannot");', 'throw std::runtime_error("$why");')
RAISES = Convention("", "", "", "raise NotImplementedError", 'raise ValueError("$why")', PYTHON)
RESULT = Convention("Result<()>", "Ok(())", "Err(Error::Unsupported)", excuse='bail!("$why");', language=RUST)


@dataclass(frozen=True)
class Code:
    """The op's part of the backend.

    In the texts, $work runs the op and returns, $call only runs it, $fail refuses the node and $ok returns as if all
    were well. $x is the first input, $type a kernel's return type with its values $OK and $FAIL, and $op, $Op and $OP
    are the op's names. $fail(words) refuses with that message.
    """

    body: str = "$work"
    helpers: str = ""
    entry: str = "$entry"  # the op's case, row or registration
    prologue: str = ""  # at the start of the function that dispatches
    accepts: str = "true"  # the support check's answer
    check: str = "case OP_$OP: return $accepts;"
    check_prologue: str = ""
    check_default: str = "false"
    node: str = "n"  # the name of the parameter
    kernel: str = "run_$op"
    kernel_file: str | None = "kernels"
    is_last: bool = False
    idiom: str | None = None  # the name of the one that the whole backend is ported to


@dataclass(frozen=True)
class Idiom:
    name: str
    convention: Convention
    entry: str  # of one op
    frame: str  # around all the entries
    kernel: str = "$type $kernel(Node *$n) {\n    $body\n}"
    support: str = ""
    is_flat: bool = False  # the node has the input's type and shape, and no file declares it

    @property
    def is_inline(self) -> bool:
        return "$body" in self.entry

    @property
    def has_classes(self) -> bool:
        return self.kernel.startswith(("class", "pub struct"))

    @property
    def dispatches(self) -> bool:
        return "$prologue" in self.frame


SWITCH = "$type compute(Node *$n) {\n$prologue\nswitch ($n->op) {\n$entries\ndefault: $fail\n}\n}"
SUPPORT = "bool supports(const Node *$n) {\n$prologue\nswitch ($n->op) {\n$answers\ndefault: return $default;\n}\n}"
LAYER = "class ${Op}Layer : public Layer {\npublic:\n    $type Run(Node *$n) override {\n    $body\n    }\n};"
DEF = "def $kernel(ctx, $n):\n    $body"
FN = "pub fn $kernel($n: &Node) -> $type {\n    $body\n}"
MATCH = "pub fn compute($n: &Node) -> $type {\n$prologue\nmatch $n.op {\n$entries\n_ => $FAIL,\n}\n}"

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
    Idiom("flat-switch", INT, "case OP_$OP: {\n    $body\n}", SWITCH, kernel="", is_flat=True),
    Idiom("flat-check", INT, "case OP_$OP: return $kernel($n);", SWITCH, support=SUPPORT, is_flat=True),
    Idiom("visitor", OBJECT, "$type Lowering::visit(const ${Op}Node *$n) {\n    $body\n}", "$entries", kernel=""),

    Idiom("python-chain", RAISES, 'if $n.op_type == "$Op":\n    $body',
          "def lower(ctx, $n):\n    $prologue\n    $entries\n    $fail", kernel=""),
    Idiom("python-match", RAISES, 'case "$Op":\n    return $kernel(ctx, $n)',
          "def lower(ctx, $n):\n    $prologue\n    match $n.op_type:\n"
          "        $entries\n        case _:\n            $fail", kernel=DEF),
    Idiom("python-dict", RAISES, '"$Op": $kernel,', "HANDLERS = {\n    $entries\n}\ndef lower(ctx, $n):\n"
          "    $prologue\n    return HANDLERS[$n.op_type](ctx, $n)", kernel=DEF),
    Idiom("python-decorator", RAISES, '@register("$Op")\ndef $kernel(ctx, $n):\n    $body', "$entries", kernel=""),
    Idiom("python-classes", RAISES, 'registry.add("$Op", ${Op}Builder)', "$entries",
          kernel="class ${Op}Builder(Builder):\n    def run(self, ctx, $n):\n        $body"),

    Idiom("rust-match", RESULT, "Op::$Op => {\n    $body\n}", MATCH, kernel=""),
    Idiom("rust-kernels", RESULT, "Op::$Op => $kernel($n),", MATCH, kernel=FN),
    Idiom("rust-registry", RESULT, 'registry.insert("$Op", $kernel);',
          "pub fn register_all(registry: &mut Registry) {\n$entries\n}", kernel=FN),
    Idiom("rust-traits", RESULT, '"$Op" => Some(Box::new(${Op}Kernel)),',
          "pub fn create(name: &str) -> Option<Box<dyn Kernel>> {\nmatch name {\n$entries\n_ => None,\n}\n}",
          kernel="pub struct ${Op}Kernel;\nimpl Kernel for ${Op}Kernel {\n"
                 "fn run(&self, $n: &Node) -> $type {\n    $body\n}\n}"),
]


def filler(idiom: Idiom, op: str, code: Code) -> Callable[..., str]:
    convention, language = idiom.convention, idiom.convention.language
    call = "hw_$op($n);" if idiom.is_flat else language.call
    words = {
        "op": op, "OP": op.upper(), "Op": op.capitalize(), "n": code.node, "body": code.body, "kernel": code.kernel,
        "x": "$n" if idiom.is_flat else "$n->inputs[0]" if language is CPP else "$n.inputs[0]", "call": call,
        "work": "$call\n$ok" if language is PYTHON else "$call $ok", "fail": convention.refusal,
        "ok": language.success.replace(" $OK", " $OK" if convention.ok else ""),
        "type": convention.type, "OK": convention.ok, "FAIL": convention.fail, "accepts": code.accepts,
    }

    def fill_line(line: str, more: dict[str, str]) -> str:
        indent = line[: len(line) - len(line.lstrip(" "))]
        line = re.sub(r"\$fail\((.*?)\)", lambda found: convention.excuse.replace("$why", found[1]), line)
        return Template(line).substitute(words, **more).replace("\n", "\n" + indent)

    def fill(text: str, **more: str) -> str:
        while "$" in text:
            text = "\n".join(fill_line(line, more) for line in text.split("\n"))
        return text

    return fill


def backend_files(idiom: Idiom, target: str, code: Code) -> dict[str, str]:
    """The sources by name, with `code` for the op `target`."""
    idiom = next(other for other in IDIOMS if other.name == (code.idiom or idiom.name))
    language = idiom.convention.language
    ops = sorted(OPS, key=lambda op: code.is_last and op == target)
    codes = {op: code if op == target else Code(node=code.node) for op in ops}
    fills = {op: filler(idiom, op, codes[op]) for op in ops}
    fill = fills[target]
    files = {language.shared_file: ("" if idiom.is_flat else language.header) + fill(code.helpers) + "\n"}

    def add(stem: str, text: str) -> None:
        name = f"{stem}.{language.suffix}"
        files[name] = files.get(name, language.preamble) + text + "\n"

    for op in ops if idiom.kernel else []:
        if language is CPP and not idiom.has_classes:
            files["node.h"] += fills[op]("$type $kernel(Node *);\n")
        if (file := codes[op].kernel_file) is not None:
            add(fills[op](file), fills[op](idiom.kernel))
    if idiom.support:
        answers = "\n".join(fills[op](codes[op].check) for op in ops)
        add("support", fill(idiom.support, answers=answers, prologue=code.check_prologue, default=code.check_default))
    if idiom.kernel and language is not CPP:
        for stem in sorted({fills[op](file) for op in ops if (file := codes[op].kernel_file)}):
            add("dispatch", f"from .{stem} import *" if language is PYTHON else f"use crate::{stem}::*;")
    entries = "\n".join(fills[op](codes[op].entry, entry=idiom.entry) for op in ops)
    frame = fill(idiom.frame, entries=entries, prologue=code.prologue)
    add("kernels" if idiom.has_classes and language is CPP else "dispatch", frame)
    return files
