"""The baseline gate on backends in Python, Rust and YAML, and finding them with no flags."""

import json
import shlex
import shutil

import pytest
from support import SOURCE, opcov, write

BREAKS = [
    ("python-decorators/npu/ops.py", "@converts\ndef relu", "def relu"),
    ("python-decorators/npu/ops.py", 'graph.emit("RELU", node.inputs[0])', "raise NotImplementedError"),
    ("python-decorators/npu/ops.py", 'graph.emit("ABS", node.inputs[0])', "pass"),
    ("python-decorators/npu/ops.py", ', "aten::prod"', ""),
    ("python-decorators/npu/ops.py", "types.float16, ", ""),
    ("python-attributes/dsp/visitors.py", "@register_visitor\nclass Square", "class Square"),
    ("python-attributes/dsp/visitors.py", 'graph.add_node("square", node.args[0])', "return"),
    ("python-attributes/dsp/visitors.py", 'Tensor_Scalar"\n', 'Tensor_Scalar"\n    enabled = False\n'),
    ("python-attributes/dsp/base.py", "aten.topk.default", "aten.lt.Tensor"),
    ("python-tables/render/text.py", "[Kind.SIN, Kind.EXP]", "[Kind.SIN, Kind.EXP, Kind.ADD]"),
    ("python-tables/render/web.py", "BaseRenderer.code_for | ", ""),
    ("python-tables/kinds.py", ", Kind.POW: math.pow", ""),
    ("python-choices/chain.py", "out.relu(node)", "assert False"),
    ("python-choices/matcher.py", '"Relu" | "Tanh"', '"Relu"'),
    ("python-choices/calls.py", '("Add", "Mul")', '("Add",)'),
    ("python-before-c/npu/partition.py", '"Relu", ', ""),
    ("rust-match/src/lib.rs", "x.relu()?,", "unimplemented!(),"),
    ("rust-match/src/lib.rs", "<= 2", "<= 1"),
    ("rust-match/src/lib.rs", '"Relu" =>', '// "Relu" =>'),
    ("rust-match/src/lib.rs", "    fn relu", "    #[ignore]\n    fn relu"),
    ("rust-traits/gpu.rs", '            DType::F16 => "gather_half",\n', ""),
    ("rust-traits/cpu.rs", "Softmax.map(self)", "Err(Error::Later)"),
    ("rust-registry/src/lib.rs", "register_op!(Sigmoid);", ""),
    ("rust-macros/gpu.rs", "self.queue.launch($shader, other)", "todo!()"),
    ("yaml-dispatch/functions.yaml", "CPU, NPU: relu_dense", "CPU: relu_dense"),
    ("yaml-dispatch/functions.yaml", "  structured_delegate: clamp.out\n", ""),
    ("yaml-records/npu.yaml", "- name: Relu\n", "- name: Relu\n  supported: false\n"),
]

REWRITES = [
    ("python-decorators/npu/ops.py", "@converts\ndef relu", "@timed\n@converts()\ndef relu"),
    ("python-decorators/npu/ops.py", "alias=REDUCTIONS", "alias=(*REDUCTIONS,)"),
    ("python-decorators/npu/ops.py", 'assert x.dtype in (types.float16, types.float32), "unsupported type"',
     "if x.dtype != types.float32 and x.dtype != types.float16:\n        raise NotImplementedError"),
    ("python-attributes/dsp/visitors.py", '"aten.pow.Tensor_Scalar"', "[lib.ops.aten.pow.Tensor_Scalar]"),
    ("python-tables/render/web.py", "BaseRenderer.code_for | {", "{**BaseRenderer.code_for, "),
    ("python-choices/chain.py", 'node.op_type in ("Add", "Mul")', 'node.op_type == "Mul" or node.op_type == "Add"'),
    ("rust-match/src/lib.rs", "x.relu()?,", "{ let y = x.relu()?; y }"),
    ("rust-match/src/lib.rs", "x.rank() <= 2", "x.rank() < 3"),
    ("rust-traits/gpu.rs", 'crate::bail!("gather of {other:?} is not supported")', "return Err(Error::Type(other))"),
    ("yaml-dispatch/functions.yaml", "CPU, NPU: relu_dense", "NPU: relu_npu\n   CPU: relu_cpu"),
]


def gate_after(tmp_path, path, old, new, status):
    name, file = path.split("/", 1)
    case = shutil.copytree(SOURCE / "tests/cases" / name, tmp_path / name)
    arguments = shlex.split((case / "arguments").read_text())
    opcov(case, "scan", *arguments, "-o", "../baseline.json", status=0)
    text = (case / file).read_text()
    assert old in text
    (case / file).write_text(text.replace(old, new, 1))
    opcov(case, "scan", *arguments, "--baseline", "../baseline.json", status=status)


@pytest.mark.parametrize("path, old, new", BREAKS)
def test_a_broken_op_fails_the_gate(tmp_path, path, old, new):
    gate_after(tmp_path, path, old, new, 1)


@pytest.mark.parametrize("path, old, new", REWRITES)
def test_a_rewrite_passes_the_gate(tmp_path, path, old, new):
    gate_after(tmp_path, path, old, new, 0)


def backends_in(folder):
    report = json.loads(opcov(folder, "scan", "--format", "json", status=0).stdout)
    return sorted(backend["name"] for backend in report["backends"])


def test_backends_are_found_with_no_flags(tmp_path):
    cases = SOURCE / "tests/cases"
    shutil.copytree(cases / "python-decorators/npu", tmp_path / "backends/npu")
    shutil.copytree(cases / "python-attributes/dsp", tmp_path / "backends/dsp")
    shutil.copytree(cases / "rust-match/src", tmp_path / "backends/vm/src")
    shutil.copytree(cases / "python-decorators/npu", tmp_path / "tools/convert")
    assert backends_in(tmp_path) == ["dsp", "npu", "vm"]


OPS = "add mul sub div relu tanh sigmoid softmax concat gather pad transpose exp log sin cos sqrt abs neg erf".split()


def found_among(root, files):
    for path, text in files.items():
        write(root / path, text)
    report = json.loads(opcov(root, "scan", "--format", "json").stdout)
    return {backend["name"]: backend["counts"]["supported"] for backend in report["backends"]}


def test_crates_that_implement_one_trait_are_backends(tmp_path):
    def implementation(ops):
        methods = "".join(f"    fn {op}(x: Tensor) -> Tensor {{ launch(x) }}\n" for op in ops)
        return f"impl TensorOps for Device {{\n{methods}}}\n"

    arms = "".join(f"        Op::{op.title()} => record(op),\n" for op in OPS[:7])
    files = {"net-orca/src/ops.rs": implementation(OPS[:13]), "net-seal/src/ops.rs": implementation(OPS[:12])}
    files["net-trace/src/lib.rs"] = f"fn trace(op: Op) {{\n    match op {{\n{arms}    }}\n}}\n"
    assert found_among(tmp_path, files).items() >= {"orca": 13, "seal": 12}.items()


def test_targets_in_python_count_beside_a_library_in_c(tmp_path):
    def mapping(ops):
        return "MAPPING = {\n" + "".join(f"    '{op.title()}': Layer({op}_mapper),\n" for op in ops) + "}\n"

    files = {"Targets/Orca/Platform.py": mapping(OPS), "Targets/Seal/Platform.py": mapping(OPS[:9])}
    files["library/kernels.c"] = "".join(f"void {op}_f32(float *x) {{ x[0] = f(x[0]); }}\n" for op in OPS[:10])
    assert found_among(tmp_path, files) == {"orca": 20, "seal": 9}


def test_classes_of_a_tensor_api_are_no_backends(tmp_path):
    def api(name, base):
        return f"class {name}({base}):\n" + "".join(f"    def {op}(self): return self.node(1)\n" for op in OPS)

    folds = "FOLDS = {" + ", ".join(f"Ops.{op.upper()}: fold_{op}" for op in OPS[:4]) + "}\n"
    table = "HANDLERS = {\n" + "".join(f"    Ops.{op.upper()}: emit_{op},\n" for op in OPS[:12]) + "}\n"
    nodes = api("Value", "Random") + api("Pattern", "Base") + folds
    files = {"net/graph/nodes.py": nodes, "net/backends/orca.py": table}
    assert found_among(tmp_path, files) == {"orca": 12}


def test_functions_with_one_prefix_are_a_backend(tmp_path):
    source = "".join(f"def aten_{op}(graph, node):\n    graph.emit(node)\n" for op in OPS)
    assert found_among(tmp_path, {"op_mapper/orca.py": source}) == {"orca": 20}


def test_a_store_through_a_reference_is_work(tmp_path):
    arms = "".join(f"        Op::{op.title()} => compute_{op}(x, y),\n" for op in OPS[:8])
    loop = "for (i, o) in x.iter().zip(y.iter_mut()) { *o = i.max(0.0); }"
    kernels = "".join(f"fn compute_{op}(x: &[f32], y: &mut [f32]) {{ {loop} }}\n" for op in OPS[:8])
    source = f"fn run(op: Op, x: &[f32], y: &mut [f32]) {{\n    match op {{\n{arms}    }}\n}}\n{kernels}"
    assert found_among(tmp_path, {"orca/lib.rs": source}) == {"orca": 8}


def test_the_keys_of_one_file_are_backends(tmp_path):
    shutil.copy(SOURCE / "tests/cases/yaml-dispatch/functions.yaml", tmp_path)
    assert backends_in(tmp_path) == ["cpu", "npu"]


def test_a_script_beside_a_backend_in_c_is_none(tmp_path):
    shutil.copytree(SOURCE / "tests/cases/python-before-c/npu", tmp_path / "backends/npu")
    shutil.copy(SOURCE / "tests/cases/python-choices/chain.py", tmp_path / "generate.py")
    assert backends_in(tmp_path) == ["npu"]


SHARED_FILES = {
    "a.py": 'KERNELS = {"cpu": {"Add": f, "Mul": f, "Tanh": f}, "npu": {"Add": g, "Mul": g, "Relu": g}}',
    "b.py": "".join(f'@register("{op}", backend="{key}")\ndef f(n): emit(n)\n' for op, key in
                    [("Tanh", "cpu"), ("Add", "npu"), ("Mul", "npu"), ("Relu", "npu")]),
    "c.yaml": "Add: {cpu: f, npu: g}\nMul: {npu: g}\nRelu: {npu: g}\nTanh: {cpu: f, npu: null}\nExp: {cpu: f}",
    "d.rs": """trait Ops { fn relu(&self) -> T { self.clamp(0) } fn tanh(&self) -> T { todo!() } }
               impl Ops for Cpu { fn add(&self) -> T { f() } fn exp(&self) -> T { f() } fn tanh(&self) -> T { f() } }
               impl Ops for Npu { fn add(&self) -> T { g() } fn mul(&self) -> T { g() }
                                  fn exp(&self) -> T { todo!() } }""",
}


@pytest.mark.parametrize("name", SHARED_FILES)
@pytest.mark.parametrize("backends", [["npu"], ["cpu", "npu"]])
def test_a_name_picks_its_part_of_a_file(tmp_path, name, backends):
    (tmp_path / name).write_text(SHARED_FILES[name])
    arguments = [f"--backend={backend}={name}" for backend in backends]
    report = json.loads(opcov(tmp_path, "scan", *arguments, "--format", "json", status=0).stdout)
    working = [op["name"] for op in report["ops"] if op["backends"]["npu"]["status"] == "supported"]
    assert working == ["add", "mul", "relu"]


def test_nothing_that_is_scanned_is_run(tmp_path):
    (tmp_path / "ops.py").write_text('open("ran", "w")\nTABLE = {"Add": add, "Mul": mul, "Relu": relu}\n')
    opcov(tmp_path, "scan", "--backend", "npu=ops.py", status=0)
    assert not (tmp_path / "ran").exists()


def test_a_language_that_is_not_read_is_named(tmp_path):
    (tmp_path / "backends/gpu").mkdir(parents=True)
    for op in ["add", "relu"]:
        (tmp_path / f"backends/gpu/{op}.go").write_text("package gpu\n")
    assert "2 Go files, such as backends/gpu/add.go" in opcov(tmp_path, "scan", status=2).stderr
    shutil.copy(SOURCE / "tests/cases/python-before-c/npu/run.cc", tmp_path)
    assert "opcov does not read Go" in opcov(tmp_path, "scan", status=0).stdout
