"""opcov wire: its patches apply, change one cell, and never compute the sibling under the new name."""

import json
import math
import os
import shutil

import pytest
from support import SOURCE, assert_refused, opcov, run, write

CPU = ["--backend", "cpu=cpu"]
OPS = ["abs", "add", "exp", "mul", "relu", "sqrt", "tanh"]
ENUM = "enum Op {\n" + "".join(f"  OP_{op.upper()},\n" for op in [*OPS, "neg"]) + "  OP_COUNT\n};\n"


def cells(folder):
    report = json.loads(opcov(folder, "scan", *CPU, "--format", "json").stdout)
    return {op["name"]: op["backends"]["cpu"]["status"] for op in report["ops"]}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wire(folder, op, status, *arguments):
    """Applies the patch in all three ways, which must agree and change one cell. Returns the run."""
    before, files = cells(folder), contents(folder)
    done = opcov(folder, "wire", op, "--into", "cpu", *CPU, *arguments)
    assert contents(folder) == files
    copies = []
    for name, tool in [("git", "git apply"), ("patch", "patch -p1")]:
        copies.append(shutil.copytree(folder, folder.with_name(f"{folder.name}-{name}-{op}")))
        run(copies[-1], "sh", "-c", f'"$0" wire "$@" | {tool}', done.args[0], *done.args[2:])
    opcov(folder, *done.args[1:], "--apply")
    assert contents(copies[0]) == contents(copies[1]) == contents(folder)
    assert cells(folder) == before | {op: status}
    return done


@pytest.fixture
def runtime(tmp_path):
    return shutil.copytree(SOURCE / "examples/micro-runtime", tmp_path / "runtime")


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "project/ops.h", ENUM)
    return tmp_path / "project"


def vendor_switch(project, body=lambda op: f"vendor_{op}(node);"):
    labels = "".join(f"    case OP_{op.upper()}:\n" for op in OPS)
    cases = "".join(f"    case OP_{op.upper()}:\n      {body(op)}\n      break;\n" for op in OPS)
    write(
        project / "cpu/run.cc",
        '#include "ops.h"\n'
        f"bool supports(Node *node) {{\n  switch (node->op) {{\n{labels}      return true;\n"
        "    default:\n      return false;\n  }\n}\n"
        f"void compute(Node *node) {{\n  switch (node->op) {{\n{cases}"
        '    default:\n      ENGINE_ABORT("unknown op");\n  }\n}',
    )


@pytest.mark.parametrize("target", ["host", "aarch64"])
def test_wired_ops_build_and_run(runtime, target):
    is_foreign = target == "aarch64" and os.uname().machine != "aarch64"
    make = ["make", "-s", *(["CC=aarch64-linux-gnu-gcc", "LDFLAGS=-static"] if is_foreign else [])]
    program = [*(["qemu-aarch64"] if is_foreign else []), "./run-op"]
    wire(runtime, "sigmoid", "supported")
    wire(runtime, "sub", "supported")
    wire(runtime, "exp", "supported")  # the enum lacks it, so it gets the first free number
    run(runtime, *make)
    a, b = [-2, -1, 0, 1, 2], [1, 2, 3, 4, 5]
    known: dict[int, list[float]] = {
        6: [1 / (1 + math.exp(-x)) for x in a],
        1: [x - y for x, y in zip(a, b)],
        9: [math.exp(x) for x in a],
        8: [math.tanh(x) for x in a],
    }
    for number, expected in known.items():
        assert run(runtime, *program, str(number)).stdout.split() == [f"{y:.4f}" for y in expected]
    assert run(runtime, *program, "4", status=1).stdout == "not supported\n"


def test_a_vendor_call_becomes_a_stub_that_is_not_claimed(project):
    vendor_switch(project)
    done = wire(project, "neg", "stub")
    text = (project / "cpu/run.cc").read_text()
    stub = '    case OP_NEG:\n      // OPCOV_TODO: compute neg: -x\n      ENGINE_ABORT("neg is not implemented");\n'
    assert stub + "    case OP_RELU:" in text
    assert "    case OP_NEG:" not in text[: text.index("void compute")] and "vendor_neg" not in text
    assert "neg follows abs" in done.stderr and "to do: cpu/run.cc:" in done.stderr
    assert (project / "ops.h").read_text() == ENUM


def test_an_op_inside_a_longer_ops_name_is_still_new_to_the_enum(project):
    vendor_switch(project)
    write(project / "ops.h", ENUM + "enum Gate { GATE_SWIGLU, GATE_GEGLU_ERF };\n")
    wire(project, "erf", "stub")
    assert "  OP_ERF,\n  OP_COUNT" in (project / "ops.h").read_text()


def test_work_that_does_not_name_the_sibling_is_not_copied(project):
    vendor_switch(project, lambda op: f"submit(node, {OPS.index(op)});")
    assert "submit" not in "".join(line for line in wire(project, "neg", "stub").stdout.splitlines() if line[0] == "+")


def test_line_ends_and_byte_order_mark_stay(project):
    vendor_switch(project)
    path = project / "cpu/run.cc"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    path = path.rename(project / "cpu/ré sumé.cc")
    wire(project, "neg", "stub")
    text = path.read_bytes()
    assert text.startswith(b"\xef\xbb\xbf#include") and text.count(b"\n") == text.count(b"\r\n")


BUILD_LISTS = {
    "CMakeLists.txt": ("add_library(cpu\n{})\n", "  ${{CMAKE_CURRENT_SOURCE_DIR}}/{}\n"),
    "meson.build": ("sources = files(\n{})\n", "  '{}',\n"),
    "Android.bp": ("cc_library {{\n  srcs: [\n{}  ],\n}}\n", '    "{}",\n'),
    "BUILD": ("cc_library(\n  srcs = [\n{}  ],\n)\n", '    "{}",\n'),
    "Makefile": ("{}", "SOURCES += {}\n"),
}


def build_list(name, ops):
    whole, entry = BUILD_LISTS[name]
    return whole.format("".join(entry.format(f"{op.title()}Layer.cc") for op in sorted(ops)))


def test_files_of_its_own_and_build_lists(project):
    for op in OPS:
        name = f"{op.title()}Layer"
        guard = f"{name.upper()}_H"
        write(project / f"cpu/{name}.h", f"#ifndef {guard}\n#define {guard}\nvoid run{name}(Node *node);\n#endif\n")
        source = f'#include "{name}.h"\n\nvoid run{name}(Node *node) {{\n  vendor::{op}(node);\n}}\n'
        write(project / f"cpu/{name}.cc", "// Licence: abs, add and the rest.\n" + source)
    vendor_switch(project, lambda op: f"run{op.title()}Layer(node);")
    path = project / "cpu/run.cc"
    write(path, "".join(f'#include "{op.title()}Layer.h"\n' for op in OPS) + "\n" + path.read_text())
    for name in BUILD_LISTS:
        write(project / "cpu" / name, build_list(name, OPS))
    wire(project, "neg", "stub")
    assert '"MulLayer.h"\n#include "NegLayer.h"\n#include "ReluLayer.h"' in path.read_text()
    assert "#ifndef NEGLAYER_H" in (project / "cpu/NegLayer.h").read_text()
    copy = (project / "cpu/NegLayer.cc").read_text()
    assert copy.startswith("// Licence: abs, add") and "OPCOV_TODO" in copy and "vendor" not in copy
    for name in BUILD_LISTS:
        assert (project / "cpu" / name).read_text() == build_list(name, [*OPS, "neg"])


def test_python(tmp_path):
    def lowering(op):
        return f'\n\n@lowers("aten.{op}.default")\ndef lower_{op}(graph, x):\n'

    text = "from registry import lowers\n" + "".join(f'{lowering(op)}    return graph.emit("{op}", x)\n' for op in OPS)
    write(tmp_path / "project/cpu/lowering.py", text)
    wire(tmp_path / "project", "neg", "stub")
    stub = '    # OPCOV_TODO: compute neg: -x\n    raise NotImplementedError("neg is not implemented")\n'
    expected = text.replace(lowering("relu"), lowering("neg") + stub + lowering("relu"))
    assert (tmp_path / "project/cpu/lowering.py").read_text() == expected


def test_a_row_without_code_is_only_a_comment(project):
    write(project / "cpu/table.cc", "".join(f"REGISTER_KERNEL(OP_{op.upper()}, kernel_{len(op)});\n" for op in OPS))
    wire(project, "neg", "missing")
    assert "// REGISTER_KERNEL(OP_NEG, kernel_3);\n" in (project / "cpu/table.cc").read_text()


def test_skips_go_only_with_a_real_kernel(runtime):
    skips = runtime / "tests/gtest.skip.board.cpu"
    write(skips, "Ops.neg_float\nOps.neg_int32\nOps.sub\n")
    done = wire(runtime, "neg", "supported", "--tests", "tests")
    assert skips.read_text() == "Ops.neg_int32\nOps.sub\n" and "stop skipping Ops.neg_int32" in done.stderr


def test_an_op_that_is_there_gets_no_patch(runtime):
    done = opcov(runtime, "wire", "relu", "--into", "cpu", *CPU, "--apply")
    assert done.stdout == "" and "relu is in cpu already" in done.stderr


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["neg"], "name an op and a backend"),
        (["neg", "--into", "gpu"], "there are: cpu"),
        (["conv2d", "--into", "cpu"], "the nearest, for --like"),
        (["neg", "--into", "cpu", "--like", "sigmoid"], "sigmoid does not work in cpu"),
    ],
)
def test_refusals(runtime, arguments, cause):
    assert_refused(opcov(runtime, "wire", *arguments, *CPU, status=2), cause)


def test_apply_writes_all_or_none(runtime):
    (runtime / "cpu/opcov/neg_f32_ref.c").mkdir(parents=True)
    before = contents(runtime)
    done = opcov(runtime, "wire", "neg", "--into", "cpu", *CPU, "--apply", status=2)
    assert "nothing was written" in done.stderr and contents(runtime) == before


def test_a_loop_with_a_fused_clamp_gets_no_kernel(runtime):
    path = runtime / "cpu/kernels.c"
    write(path, path.read_text().replace("a[i] + b[i]", "fminf(a[i] + b[i], ceiling)"))
    assert "opcov_sub" not in wire(runtime, "sub", "stub", "--like", "add").stdout


def test_a_stub_builds_and_is_turned_away(runtime):
    path = runtime / "cpu/kernels.c"
    write(path, path.read_text().replace("i++", "i += 1"))
    wire(runtime, "neg", "stub")
    run(runtime, "make", "-s")
    assert run(runtime, "./run-op", "4", status=1).stdout == "not supported\n"


def test_a_path_that_is_not_replaced_stops_the_patch(project):
    text = "".join(f"static void run_{op}(Node *node) {{ vendor_{op}(node); }}\n" for op in OPS)
    for dtype, kernel in [("F32", "run_{op}"), ("I8", "fixed_point_{n}")]:
        for n, op in enumerate(OPS):
            text += f"REGISTER_KERNEL(OP_{op.upper()}, {dtype}, {kernel.format(op=op, n=n)});\n"
    write(project / "cpu/table.cc", text)
    done = opcov(project, "wire", "neg", "--into", "cpu", *CPU, "--like", "abs", status=2)
    assert_refused(done, "a copy might still compute abs")
