"""Random support functions: each cell's `when` must say what the same function does when it is compiled and run."""

import itertools
import json
import os
import random

import pytest
from support import opcov, run, write

OPS = "add sub mul div relu tanh sigmoid exp log sqrt neg abs sin cos floor ceil erf elu selu softplus".split()
TYPES = ["f32", "f16", "i8", "i32"]
RANKS = [1, 2, 3, 4, 5]
SIZES = [1, 2, 3, 4, 6, 8, 16]
NODES = list(itertools.product(TYPES, TYPES, TYPES, RANKS, SIZES))

HEADER = f"""#include <stdbool.h>
enum op {{ {", ".join("OP_" + op.upper() for op in OPS)} }};
enum type {{ {", ".join("TYPE_" + name.upper() for name in TYPES)} }};
struct tensor {{ enum type type; int rank; int dims[8]; }};
struct node {{ enum op op; struct tensor *inputs[2]; struct tensor *output; }};
#define BETWEEN(x, least, most) ((x) >= (least) && (x) <= (most))
#define NEED(test) do {{ if (!(test)) return false; }} while (0)
static inline bool is_float(enum type t) {{ return t == TYPE_F32 || t == TYPE_F16; }}
static inline int bytes_of(enum type t) {{
    switch (t) {{ case TYPE_I8: return 1; case TYPE_F16: return 2; default: return 4; }}
}}
"""

DRIVER = f"""#include <stdio.h>
#include "npu/support.c"
#define EACH(i, count) for (int i = 0; i < count; i++)
int main(void) {{
    static const int ranks[] = {{{str(RANKS)[1:-1]}}}, sizes[] = {{{str(SIZES)[1:-1]}}};
    EACH(op, {len(OPS)}) {{
        EACH(a, 4) EACH(b, 4) EACH(y, 4) EACH(r, {len(RANKS)}) EACH(s, {len(SIZES)}) {{
            struct tensor first = {{a, ranks[r], {{sizes[s]}}}}, second = {{b}}, output = {{y}};
            putchar('0' + supports(&(struct node){{op, {{&first, &second}}, &output}}));
        }}
        putchar('\\n');
    }}
}}
"""


class Writer:
    """Writes C that tests a node `n`, in as many ways as people do."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.helpers = []
        self.count = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def dtype(self):
        return self.pick("n->inputs[0]", "n->inputs[0]", "n->inputs[1]", "n->output") + "->type"

    def constant(self):
        return "TYPE_" + self.pick(*TYPES).upper()

    def atom(self):
        number = self.pick("n->inputs[0]->rank", "n->inputs[0]->dims[0]")
        bound = self.pick(2, 3, 4) if number.endswith("rank") else self.pick(3, 4, 8)
        order, equals = self.pick("<", "<=", ">", ">=", "==", "!="), self.pick("==", "!=")
        return self.pick(
            f"{self.dtype()} {equals} {self.constant()}",
            f"{self.constant()} {equals} {self.dtype()}",
            f"{self.dtype()} {equals} {self.dtype()}",
            f"is_float({self.dtype()})",
            f"bytes_of({self.dtype()}) {order} 2",
            f"{number} {order} {bound}",
            f"{bound} {order} {number}",
            f"{number} + 1 {order} {bound + 1}",
            f"BETWEEN({number}, 2, {bound})",
            f"n->inputs[0]->dims[0] % {self.pick(2, 3, 4)} {equals} 0",
        )

    def helper(self, depth):
        name = self.name("helper")
        body = self.block(depth)
        self.helpers.append(f"static bool {name}(const struct node *n) {{\n{body}\n}}")
        return f"{name}(n)"

    def test(self, depth):
        def part():
            return self.test(depth - 1)

        return self.atom() if depth <= 0 else self.pick(
            self.atom,
            lambda: f"({part()} && {part()})",
            lambda: f"({part()} || {part()})",
            lambda: f"!({part()})",
            lambda: f"({part()} ? {part()} : {part()})",
            lambda: self.helper(depth - 1),
        )

    def through_variable(self, depth):
        ok = self.name("ok")
        change = self.pick(f"{ok} = false;", f"{ok} = !{ok};", f"{ok} = {ok} && {self.atom()};",
                           f"{ok} |= {self.atom()};")
        return f"bool {ok} = {self.test(depth)};\nif ({self.test(depth)}) {change}\nreturn {ok};"

    def through_switch(self, depth):
        a, b, c = ("TYPE_" + name.upper() for name in self.random.sample(TYPES, 3))
        falls = self.pick("break;", f"if ({self.atom()}) break;", f"NEED({self.atom()});")
        return (f"switch ({self.dtype()}) {{\ncase {a}: {falls}\ncase {b}: case {c}: {{ {self.block(depth)} }}\n"
                f"{self.pick('', 'default: return false;')}\n}}\n{self.block(depth)}")

    def through_table(self, depth):
        table = self.name("types")
        return (f"static const enum type {table}[] = {{{self.constant()}, {self.constant()}}};\n"
                f"for (int i = 0; i < 2; i++) if ({self.dtype()} == {table}[i]) return {self.test(depth)};\n"
                f"{self.block(depth)}")

    def block(self, depth):
        """Statements that return on every path."""
        below = depth - 1
        return f"return {self.test(1)};" if depth <= 0 else self.pick(
            lambda: f"return {self.test(depth)};",
            lambda: f"if ({self.test(below)}) return {self.pick('true', 'false')};\n{self.block(below)}",
            lambda: f"NEED({self.test(below)});\n{self.block(below)}",
            lambda: f"if ({self.test(below)}) {{ {self.block(below)} }} else {{ {self.block(below)} }}",
            lambda: self.through_variable(below),
            lambda: self.through_switch(below),
            lambda: self.through_table(below),
        )

    def source(self):
        cases = "".join(f"case OP_{op.upper()}: {{\n{self.block(self.pick(0, 1, 2, 3))}\n}}\n" for op in OPS)
        function = f"bool supports(const struct node *n) {{\nswitch (n->op) {{\n{cases}}}\nreturn false;\n}}\n"
        return "\n".join(['#include "node.h"', *self.helpers, function])


def operand(place):
    return place["input"] if "input" in place else 2


def as_python(when):
    """An expression on `node`, which is an entry of NODES."""
    for key, joint, empty in ("all", " and ", "True"), ("any", " or ", "False"):
        if key in when:
            return "(" + (joint.join(map(as_python, when[key])) or empty) + ")"
    if "not" in when:
        return f"(not {as_python(when['not'])})"
    if when["about"] == "dtype":
        return f"node[{operand(when)}] in {when['is']!r}"
    if when["about"] == "same-dtype":
        return f"node[{operand(when)}] == node[{operand(when['as'])}]"
    assert when["about"] in ("rank", "dimension") and operand(when) == 0, f"not understood: {when}"
    value = "node[3]" if when["about"] == "rank" else f"node[4] % {when.get('modulo', 1000)}"
    return f"{when.get('min', 0)} <= {value} <= {when.get('max', 1000)}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("OPCOV_SEEDS", "8"))))
def test_when_is_what_the_compiled_function_answers(tmp_path, seed):
    cases = "".join(f'case OP_{op.upper()}: launch("{op}", n); break;\n' for op in OPS)
    write(tmp_path / "npu/node.h", HEADER)
    write(tmp_path / "npu/support.c", Writer(seed).source())
    write(tmp_path / "npu/run.c", f'#include "node.h"\nvoid run(struct node *n) {{\nswitch (n->op) {{\n{cases}}}\n}}\n')
    write(tmp_path / "driver.c", DRIVER)
    run(tmp_path, "cc", "-w", "driver.c", "-o", "driver")
    answers = dict(zip(OPS, run(tmp_path, "./driver").stdout.split()))
    report = json.loads(opcov(tmp_path, "scan", "--backend", "npu=npu", "--format", "json").stdout)
    cells = {row["name"]: row["backends"]["npu"] for row in report["ops"]}
    for op in OPS:
        holds = eval("lambda node: " + as_python(cells[op]["when"]))
        wrong = [node for node, answer in zip(NODES, answers[op]) if holds(node) != (answer == "1")]
        assert not wrong, f"{op} in {tmp_path}: wrong on {len(wrong)}, such as {wrong[0]}: {cells[op]['conditions']}"
