"""Discovery goes by what code does, and a name means what the backend's own evidence says."""

import json
import re

import pytest
from support import opcov, write

OPS = ["ADD", "MUL", "RELU", "EXP", "SIGMOID", "TANH"]
MORE = [*OPS, "SUB", "GELU", "SOFTMAX", "CONV_2D", "MATMUL"]


def arms(ops, form):
    return "".join(form.format(op=op, name=op.lower(), index=index) + "\n" for index, op in enumerate(ops))


def switch(head, ops, form, default):
    cases = arms(ops, "case OP_{op}: " + form)
    return f"{head}(const Node *n) {{\nswitch (n->op) {{\n{cases}default: {default}\n}}\n}}\n"


DISPATCHES = {
    "calls": switch("void NAME", OPS, "emit_{name}(out, n); break;", "abort();"),
    "opcodes": switch("int NAME", OPS, "push(out, {index}, n); return 0;", "return -1;"),
    "chain": "bool NAME(const Node *n) {\n" + arms(OPS, "if (n->op == OP_{op}) return run_{name}(n);")
             + "return false;\n}\n"
             + arms(OPS, "bool run_{name}(const Node *n) {{ launch({index}, n); return true; }}"),
}
SUPPORT = {
    "switch": switch("bool NAME", OPS[1:], "return true;", "return n->op == OP_ADD && n->type == TYPE_F16;"),
    "helpers": "bool add_fits(const Node *n) { return n->type == TYPE_F16; }\n"
               + arms(OPS[1:], "bool {name}_fits(const Node *n) {{ return true; }}")
               + switch("bool NAME", OPS, "return {name}_fits(n);", "return false;"),
    "flag": "bool NAME(const Node *n) {\nbool yes = false;\nswitch (n->op) {\n"
            "case OP_ADD: yes = n->type == TYPE_F16; break;\n"
            + arms(OPS[1:], "case OP_{op}:") + "yes = true; break;\n}\nreturn yes;\n}\n",
}
BYSTANDERS = {
    "cost": switch("int NAME", MORE, "return 4 * elements(n);", "return 0;"),
    "text": switch("const char *NAME", MORE, 'return "{name}";', 'return "?";'),
    "log": switch("void NAME", MORE, 'printf("{name}\\n"); break;', "break;"),
    "fields": switch("void NAME", MORE, "n->out.size = {index} * n->in.size; break;", "break;"),
    "table": "const Row NAME[] = {\n" + arms(MORE, "{{OP_{op}, {index}}},") + "};\n",
    "sum": "double NAME(const Node *n) {\ndouble t = 0;\nswitch (n->op) {\n"
           + arms(MORE, "case OP_{op}: t = {index}.5 * n->size; break;") + "}\nreturn t;\n}\n",
}


def cells(folder, text, *arguments):
    write(folder / "npu.cc", text)
    report = json.loads(opcov(folder, "scan", "--backend", "npu=npu.cc", "--format", "json", *arguments).stdout)
    return {op["name"]: op["backends"]["npu"]["status"] for op in report["ops"]}


def working(folder, text, *arguments):
    return {op: status for op, status in cells(folder, text, *arguments).items() if status != "missing"}


ALL_RUN = {op.lower(): "supported" for op in OPS}


@pytest.mark.parametrize("form", DISPATCHES)
def test_a_dispatch_is_one_under_any_name(tmp_path, form):
    for name in ["compute", "f", "plan_node", "check_and_go", "print_program"]:
        assert working(tmp_path, DISPATCHES[form].replace("NAME", name)) == ALL_RUN, name


@pytest.mark.parametrize("form", SUPPORT)
def test_a_support_check_is_one_under_any_name(tmp_path, form):
    for name in ["supports_op", "g", "should_offload", "validate_node", "run_here"]:
        text = SUPPORT[form].replace("NAME", name) + DISPATCHES["opcodes"].replace("NAME", "f")
        assert working(tmp_path, text) == {**ALL_RUN, "add": "partial"}, name


@pytest.mark.parametrize("form", BYSTANDERS)
def test_a_function_that_only_gives_values_implements_nothing(tmp_path, form):
    for name in ["estimate", "compute", "run_kernel"]:
        text = BYSTANDERS[form].replace("NAME", name) + DISPATCHES["opcodes"].replace("NAME", "f")
        assert working(tmp_path, text) == ALL_RUN, name


IDIOMS = {
    "a switch that hands on the rest":
        switch("int f", OPS[:4], "return go({index}, n);", "return g(n);")
        + switch("int g", OPS[4:], "return go({index}, n);", "return -1;"),
    "modes in a function of their own":
        switch("void f", OPS[2:], "go({index}, n); break;", "abort();\ncase OP_BINARY: binary(n); break;")
        + switch("void binary", OPS[:2], "go({index}, n); break;", "abort();").replace("OP_", "MODE_"),
    "fields beside the kernel's":
        "void fill() {\n" + arms(OPS, "slots[OP_{op}].exec = a{index};")
        + arms(MORE, "slots[OP_{op}].estimate = b{index};") + "}\n",
    "capitals on both sides": arms(["Add", "Mul", "Relu", "Exp", "Sigmoid", "TANH"],
                                   "void DSP{op}HW::run(T &x) {{ go({index}, x); }}"),
    "a registration whose body sets options":
        arms(OPS, "void k{index}(T *x) {{ go({index}, x); }}\nREGISTER_KERNEL({name}, npu, k{index}) {{}}"),
    "names from functions": arms(OPS, "REGISTER_KERNEL(Unit{index}, ids::{name}());"),
    "a kernel from the base":
        arms(["Add", "Mul", "Relu", "Exp", "Sigmoid"],
             "struct Npu{op}Op : Op {{ void run(T &x) {{ go({index}, x); }} }};")
        + "struct Shared : Op { void run(T &x) { go(9, x); } };\nstruct NpuTanhOp : Shared {};\n",
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_an_idiom_gives_its_ops_and_no_others(tmp_path, idiom):
    assert working(tmp_path, IDIOMS[idiom]) == ALL_RUN


def registrations(ops):
    return arms(ops, "REGISTER_KERNEL({op}, Kernel{index});")


def test_a_dialect_comes_from_flags_or_the_backend_and_is_shown(tmp_path):
    text = registrations(["Add", "Relu", "Max", "Sum"])
    assert {"max", "sum"} <= working(tmp_path, text).keys()
    for source, arguments in [("--ops", ["--ops", "onnx"]), ("--dialect", ["--dialect", "onnx"])]:
        assert working(tmp_path, text, *arguments).keys() == {"add", "relu", "maximum", "add_n"}
        said = opcov(tmp_path, "scan", "--backend", "npu=npu.cc", *arguments).stdout
        assert re.search(f"onnx.*{source}", said, re.S)
    assert "maximum" in working(tmp_path, '#include "onnx/defs.h"\n' + text)


def test_an_importer_speaks_its_format_and_not_its_compiler(tmp_path):
    ops = "Abs Add ArgMax BatchNormalization Cast Clip Concat ConstantOfShape Conv Div Exp Gather Gemm Log MatMul"
    ops += " Mul NonZero ReduceSum ReduceSumSquare Relu Reshape Sigmoid Sum Tanh ThresholdedRelu"
    ops += " DynamicQuantizeLinear GlobalLpPool MatMulInteger QLinearConv"
    found = working(tmp_path, "namespace migraphx {\n" + registrations(ops.split()) + "}\n")
    assert {"sum", "add_n"} <= found.keys()


def test_the_list_that_each_class_returns_is_not_its_output(tmp_path):
    ops = "Add Mul Relu Tanh Gather Concat Pad Softmax".split()
    text = "".join(
        f'struct parse_{op.lower()} {{\n  List operators() const {{ return {{{{"{op}", "{other}"}}}}; }}\n'
        "  Ref read(const Node &node) const { return emit(node); }\n};\n"
        for op, other in zip(ops, "sin cos exp log erf neg abs sqrt".split())
    )
    assert working(tmp_path, text).keys() == {op.lower() for op in ops}


def test_the_library_that_a_backend_lowers_to_is_not_its_dialect(tmp_path):
    text = registrations(["matmul", "rms_norm", "silu", "rope", "embedding", "where", "cumsum"])
    assert working(tmp_path, '#include "NeuralNetworks.h"\n' + text) == working(tmp_path, text)


def test_neither_a_new_op_nor_a_test_changes_what_a_name_means(tmp_path):
    ops = "ADD SUB MUL DIV ABS EXP LOG SQRT RELU SIGMOID TANH GELU SOFTMAX MATMUL CONCAT RESHAPE SUM WHERE".split()
    before = working(tmp_path, registrations(ops))
    write(tmp_path / "test_ops.py", "import onnxruntime\ndef test_sum():\n    check(sum(x, axis=0))\n")
    after = cells(tmp_path, registrations([*ops, "NEG", "SIN", "COS"]), "--tests", "test_ops.py")
    assert after == {**before, "neg": "supported", "sin": "supported", "cos": "supported"}


def test_required_ops_may_be_spelt_as_the_code_spells_them(tmp_path):
    write(tmp_path / "ops.csv", "Operator\r\nOP_RELU\r\naten::tanh\r\naten.gelu.default\r\nOP_ERF\r\n")
    found = cells(tmp_path, DISPATCHES["calls"], "--ops", "ops.csv")
    assert found == {**ALL_RUN, "gelu": "missing", "erf": "missing"}


def test_an_activation_fused_into_another_op_is_not_supported(tmp_path):
    text = arms(["Add", "Mul", "Gather", "Concat"], "void {op}::compute(T &x) {{ go({index}, x); }}")
    text += switch("void Conv::compute", ["RELU", "TANH"], "fuse({index}, n); break;", "break;")
    write(tmp_path / "ops.txt", "relu\n")
    assert cells(tmp_path, text.replace("OP_", "Activation::"), "--ops", "ops.txt")["relu"] == "missing"


def test_the_rule_offered_for_a_registration_takes_it(tmp_path):
    text = registrations(["Add", "Relu", "Tanh", "Exp"]) + "LATE_REGISTRAR(vendor, Softmax);\n"
    assert "softmax" not in cells(tmp_path, text)
    said = " ".join(opcov(tmp_path, "scan", "--backend", "npu=npu.cc").stdout.split())
    rule = json.loads(re.findall(r"add the rule (\{.*\}) to opcov.json", said)[0])
    write(tmp_path / "opcov.json", json.dumps({"rules": [rule]}))
    assert working(tmp_path, text).keys() == {"add", "relu", "tanh", "exp", "softmax"}
