"""opcov wire: its patches apply, change one cell, and never compute the sibling under the new name."""

import json
import math
import os
import shutil

import pytest
from support import SOURCE, assert_refused, opcov, run, write
from toy_backends import IDIOMS, Code, backend_files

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
    assert_refused(done, "abs (a copy might still compute it)")


def added(done):
    return "".join(line[1:] for line in done.stdout.splitlines(True) if line[0] == "+" and line[:3] != "+++")


def lines(pattern, ops=OPS):
    return "".join(pattern.format(op=op, OP=op.upper(), Op=op.title(), n=n) for n, op in enumerate(ops))


@pytest.mark.parametrize("idiom", IDIOMS, ids=[idiom.name for idiom in IDIOMS])
def test_each_idiom_gets_a_stub(tmp_path, idiom):
    for name, text in backend_files(idiom, "add", Code()).items():
        write(tmp_path / "project/cpu" / name, text)
    text = added(wire(tmp_path / "project", "neg", "stub"))
    assert "launch" not in text and (idiom.convention.type != "Status" or "STATUS_UNSUPPORTED" in text or "[]" in text)


def test_a_row_of_a_shared_function_gets_a_function_of_its_own(project):
    shared = "static bool run_any(Node *node) {\n  return submit(node);\n}\n\n"
    write(project / "cpu/table.cc", shared + "const Row KERNELS[] = {\n" + lines("  {{OP_{OP}, run_any}},\n") + "};\n")
    text = added(wire(project, "neg", "stub"))
    assert "static bool run_any_neg(Node *node) {" in text and "{OP_NEG, run_any_neg}," in text
    assert "submit" not in text


def test_a_macro_that_writes_the_function_is_written_out(project):
    macro = "#define UNARY(name) \\\n  void name##Layer::run(Node *node) { \\\n    submit(node, #name); \\\n  }\n\n"
    write(project / "cpu/unary.cc", macro + lines("UNARY({Op})\n"))
    text = added(wire(project, "neg", "stub"))
    assert "void NegLayer::run(Node *node) {" in text and "submit" not in text and "UNARY" not in text


def test_a_row_in_a_macro_goes_last(project):
    rows = lines("  X(OP_{OP}, {op}) \\\n")[:-3]
    kernels = lines("static bool run_{op}(Node *node) {{\n  return vendor_{op}(node);\n}}\n")
    switch = "bool compute(Node *node) {\n  switch (node->op) {\n    KERNELS(CASE)\n"
    switch += "    default: return false;\n  }\n}\n"
    case = "#define CASE(op, name) case op: return run_##name(node);\n"
    write(project / "cpu/run.cc", f"#define KERNELS(X) \\\n{rows}\n{case}{kernels}{switch}")
    wire(project, "neg", "stub")
    text = (project / "cpu/run.cc").read_text()
    assert "  X(OP_TANH, tanh) \\\n  X(OP_NEG, neg)\n#define CASE" in text and "vendor_neg" not in text


@pytest.mark.parametrize("handler", ["lambda a, b: graph.emit({n}, a, b)", "vendor.{op}"])
def test_a_python_row_gets_a_function(tmp_path, handler):
    write(tmp_path / "project/cpu/table.py", "KERNELS = {\n" + lines(f'    "{{Op}}": {handler},\n') + "}\n")
    wire(tmp_path / "project", "neg", "stub")
    names = {"vendor": type("Vendor", (), dict.fromkeys(OPS))}
    exec((tmp_path / "project/cpu/table.py").read_text(), names)
    with pytest.raises(NotImplementedError, match="neg"):
        names["KERNELS"]["Neg"](1)  # type: ignore[index]


def test_a_copy_does_not_register_other_ops_again(tmp_path):
    def lowering(name, *ops):
        return f"\n\n@lowers({json.dumps(ops)})\ndef {name}(graph, x):\n    return graph.emit(x)\n"

    text = lowering("unary", "Abs", "Exp", "Relu") + lowering("smooth", "Sqrt", "Tanh") + lowering("pair", "Add", "Mul")
    write(tmp_path / "project/cpu/lowering.py", "from registry import lowers\n" + text)
    text = added(wire(tmp_path / "project", "neg", "stub"))
    assert '@lowers(["Neg"])\ndef unary_neg(graph, x):' in text


def test_a_function_that_runs_at_start_up_never_refuses(project):
    functions = lines("static void add{Op}(Table &table) {{\n  table.add(OP_{OP}, vendor::{op});\n}}\n")
    write(project / "cpu/table.cc", functions + "void fill(Table &table) {\n" + lines("  add{Op}(table);\n") + "}\n")
    done = opcov(project, "wire", "neg", "--into", "cpu", *CPU, status=2)
    assert_refused(done, "a stub here would stop the backend as it starts")


def test_the_call_that_registers_the_copy_is_copied(project):
    for op in OPS:
        kernel = "static bool run_{op}(Node *node) {{\n  return vendor_{op}(node);\n}}\n"
        text = kernel + "void register_{op}(void) {{\n  add(OP_{OP}, run_{op});\n}}\n"
        write(project / f"cpu/{op}.c", lines(text, [op]))
    start = "void register_{op}(void);\n", "  register_{op}();\n"
    write(project / "cpu/start.c", lines(start[0]) + "void start(void) {\n" + lines(start[1]) + "}\n")
    text = added(wire(project, "neg", "stub"))
    assert all(lines(line, ["neg"]) in text for line in start)


def test_a_python_function_is_imported_once(tmp_path):
    folder = tmp_path / "project/cpu"
    write(folder / "layers.py", lines("def convert_{op}(x):\n    return vendor.{op}(x)\n\n\n"))
    names = ", ".join(f"convert_{op}" for op in OPS)
    rows = lines('    "{Op}": convert_{op},\n')
    write(folder / "table.py", f"from layers import {names}\n\nKERNELS = {{\n{rows}}}\n")
    wire(tmp_path / "project", "neg", "stub")
    assert (folder / "table.py").read_text().count("import") == 1
    assert run(folder, "python3", "-c", "import table; print(table.KERNELS['Neg'].__name__)").stdout == "convert_neg\n"


def test_a_label_that_is_jumped_to(project):
    jumps = lines("    case {n}: goto unit_{op};\n")
    blocks = lines("  unit_{op}: {{\n    emit(REG_MODE, {n});\n    goto done;\n  }}\n")
    text = f"void program(int mode) {{\n  switch (mode) {{\n{jumps}    default: abort();\n  }}\n"
    text += f"{blocks}done:\n  flush();\n}}\n"
    write(project / "cpu/registers.c", text)
    text = added(wire(project, "neg", "stub"))
    assert "case 7: goto unit_neg;" in text and "  unit_neg: {\n" in text and "emit" not in text


def test_a_backend_that_is_only_a_support_check_declines_the_op(project):
    vendor_switch(project)
    path = project / "cpu/run.cc"
    write(path, path.read_text().split("void compute")[0])
    assert added(wire(project, "neg", "rejected")).split()[:2] == ["case", "OP_NEG:"]


def test_rust(tmp_path):
    arms = lines('        "{Op}" => {{\n            vendor::{op}(x, \'a\')?;\n        }}\n', OPS[:4])
    arms += '        op @ ("Relu" | "Sqrt" | "Tanh") => vendor::unary(op, x)?,\n        _ => bail!("no {op}"),\n'
    head = "pub fn run<'a>(op: &'a str, x: &Tensor) -> Result<()> {\n    match op {\n"
    write(tmp_path / "project/cpu/eval.rs", head + arms + "    }\n    Ok(())\n}\n")
    for op, like, formula in [("neg", "abs", "-x"), ("square", "sqrt", "x * x")]:
        text = added(wire(tmp_path / "project", op, "stub", "--like", like))
        assert text.startswith(f'        "{op.title()}" => {{\n            // OPCOV_TODO: compute {op}: {formula[0]}')
        assert text.endswith(f'            bail!("{op} is not implemented")\n        }}\n')


def test_an_enum_that_ends_in_a_directive(project):
    vendor_switch(project)
    members = lines("  OP_{OP} = {n},\n") + "#ifdef NEXT\n  OP_DENSIFY = 90,\n#endif\n"
    write(project / "ops.h", f"enum Op {{\n{members}}};\n")
    wire(project, "neg", "stub")
    assert (project / "ops.h").read_text() == f"enum Op {{\n{members}  OP_NEG = 91,\n}};\n"


def test_a_key_is_spelled_as_the_dialect_has_it(tmp_path):
    text = "import onnx\n" + lines('\n\n@lowers("{Op}")\ndef lower_{op}(graph, x):\n    return graph.emit(x)\n')
    write(tmp_path / "project/cpu/lowering.py", text)
    assert '@lowers("Max")\n' in added(wire(tmp_path / "project", "maximum", "stub"))


def test_a_copied_file_keeps_nothing_that_was_only_true_of_the_sibling(tmp_path):
    module = (
        "# Copyright the authors.\n\n# It wraps number {n}.\nfrom base import Builder, lowers, vendor_{op}\n\n\n"
        '@lowers("{Op}")\nclass {Op}Builder(Builder):\n    """The formula of {op}."""\n\n'
        "    def build(self, x):\n        return vendor_{op}(x)\n"
    )
    for op in OPS:
        write(tmp_path / f"project/cpu/op_{op}.py", lines(module, [op]))
    wire(tmp_path / "project", "neg", "stub")
    text = (tmp_path / "project/cpu/op_neg.py").read_text()
    assert text.startswith("# Copyright the authors.\n\nfrom base import Builder, lowers\n") and "formula" not in text


def test_returning_the_input_is_work(project):
    overloads = "static float run_{op}(float x) {{ return vendor_{op}(x); }}\n"
    write(project / "cpu/kernels.h", lines(overloads + "static unsigned run_{op}(unsigned x) {{ return x; }}\n"))
    vendor_switch(project, lambda op: f"node->y = run_{op}(node->x);")
    assert "return x" not in added(wire(project, "neg", "stub", "--like", "abs"))


def test_a_call_with_typed_getters_and_threads_gets_the_kernel(project):
    body = (
        "void run_{op}(Node *node) {{\n  auto x = node->in->data<float>();\n"
        "  auto y = node->out->mutable_data<float>();\n"
        "  math::act_{op}<float>(x, y, node->in->numel(), node->threads);\n}}\n"
    )
    write(project / "cpu/kernels.cc", lines(body))
    vendor_switch(project, lambda op: f"run_{op}(node);")
    assert "opcov_neg_f32_neon(node->in->numel(), x, y);" in added(wire(project, "neg", "supported"))


TESTS = {
    "library": ("t.py", "def test_abs():\n    x = draw(100)\n    assert_close(run('abs', x), np.abs(x), atol=1e-6)\n",
                "def test_neg():\n    x = draw(100)\n    assert_close(run('neg', x), np.negative(x), atol=1e-6)\n"),
    "reference": ("t.cc", "TEST(Ops, Abs) {\n  compareWithReference(OP_ABS, {4, 5});\n}\n",
                  "TEST(Ops, Neg) {\n  compareWithReference(OP_NEG, {4, 5});\n}\n"),
    "values": ("t.cc", "TEST(Ops, Abs) {\n  EXPECT_EQ(run(OP_ABS, -2), 2);\n}\n", None),
    "both": ("t.py", "def test_abs():\n    assert run('abs', x) == np.abs(x)\n    assert run('abs', x) >= 0\n", None),
    "formula": ("t.py", "def test_abs():\n    assert_close(run('abs', x), np.maximum(x, -x))\n", None),
    "tolerance": ("t.py", "def test_abs():\n    assert np.abs(run('abs', x) - wanted).max() < eps\n", None),
}


@pytest.mark.parametrize("name, test, copy", TESTS.values(), ids=TESTS)
def test_a_test_is_copied_only_where_its_values_follow_the_op(project, name, test, copy):
    vendor_switch(project)
    path = project / f"tests/test_{name}"
    write(path, test)
    done = wire(project, "neg", "stub", "--like", "abs", "--tests", "tests")
    assert path.read_text() == test + (copy or "") and ("write a test" in done.stderr) == (copy is None)


def test_an_op_without_a_row_is_not_added_to_a_backend_that_shares_the_code(project):
    vendor_switch(project)
    done = opcov(project, "wire", "erfc", "--into", "cpu", *CPU, "--backend", "dsp=cpu", status=2)
    assert_refused(done, "on dsp too")
