"""Which code a scan with no flags takes for a backend."""

import json

import pytest
from support import backend_source, opcov, write

OPS = ["add", "mul", "sub", "div", "relu", "tanh", "sigmoid", "softmax", "concat", "gather", "pad", "transpose"]


def table(ops, call="reg_op"):
    return "void start(void) {\n" + "".join(f"  {call}(OP_{op.upper()}, run_{op});\n" for op in ops) + "}\n"


def scan(root):
    return json.loads(opcov(root, "scan", "--format", "json").stdout)


def statuses(report):
    return {(row["name"], name): cell["status"] for row in report["ops"] for name, cell in row["backends"].items()}


def found(root, files):
    for path, text in files.items():
        write(root / path, text)
    report = scan(root)
    working = {cell for cell, status in statuses(report).items() if status in ("supported", "partial")}
    return {b["name"]: {op for op, name in working if name == b["name"]} for b in report["backends"]}


@pytest.mark.parametrize(
    "first, second, names",
    [
        ("backends/orca/ops.c", "backends/seal/ops.c", ["orca", "seal"]),
        ("src/lib-cpu/ops.c", "src/lib-cuda/ops.c", ["cpu", "cuda"]),
        ("src/cpu/ops.c", "src/orca/ops.c", ["cpu", "orca"]),
        ("src/orca/ops.c", "src/seal/ops.c", ["orca", "seal"]),
        ("backends/orca.c", "backends/seal.c", ["orca", "seal"]),
        ("src/driver_cpu.c", "src/driver_npu.c", ["cpu", "npu"]),
        ("lib/Conversion/NetToLoops/ops.c", "lib/Conversion/NetToOrca/ops.c", ["loops", "orca"]),
        ("kern/cpu/arm/ops.c", "kern/cpu/x86/ops.c", ["arm", "x86"]),
    ],
)
def test_siblings_are_backends(tmp_path, first, second, names):
    assert found(tmp_path, {first: table(OPS), second: table(OPS[:8])}) == dict(zip(names, [set(OPS), set(OPS[:8])]))


def test_categories_are_one_backend(tmp_path):
    files = {"orca/math/ops.c": table(OPS[:6]), "orca/tensor/ops.c": table(OPS[6:])}
    assert found(tmp_path, files) == {"orca": set(OPS)}


def test_folders_of_one_name_are_one_backend(tmp_path):
    files = {"providers/cpu/a.c": table(OPS[:8]), "providers/npu/a.c": table(OPS[:8]), "more/cpu/a.c": table(OPS[8:])}
    assert found(tmp_path, files) == {"cpu": set(OPS), "npu": set(OPS[:8])}


def test_a_registration_may_name_its_device(tmp_path):
    files = {f"ops/{op}.cc": f"REGISTER_KERNEL({op.title()}, kCpu, run_{op});\n" for op in OPS}
    for op in OPS[:4]:
        files[f"ops/{op}.cc"] += f"REGISTER_KERNEL({op.title()}, kCuda, launch_{op});\n"
    assert found(tmp_path, files) == {"cpu": set(OPS), "cuda": set(OPS[:4])}


@pytest.mark.parametrize(
    "macro, call",
    [
        ("#define DEPLOY_{D}(op) static Entry {d}_##op({d}_table(), #op, make<op##Op>)\n", "DEPLOY_{D}({op});\n"),
        (
            "#define REGISTER_ON(op, device) static bool op##device = Table<device>::get().add(#op, make<op##Op>)\n",
            "REGISTER_ON({op}, {D});\n",
        ),
    ],
)
def test_a_macro_may_name_the_device(tmp_path, macro, call):
    def written(text, device, op=""):
        return text.replace("{D}", device.upper()).replace("{d}", device).replace("{op}", op.title())

    files = {"core/table.h": written(macro, "cpu") + written(macro, "cuda")}
    for op in OPS:
        kernel = f'#include "core/table.h"\nstruct {op.title()}Op : Op {{ void run() {{ compute(); }} }};\n'
        files[f"ops/{op}.cc"] = kernel + written(call, "cpu", op) + written(call, "cuda", op) * (op in OPS[:8])
    assert found(tmp_path, files) == {"cpu": set(OPS), "cuda": set(OPS[:8])}


def test_a_folder_of_a_device_is_only_a_library_of_what_is_registered_for_it(tmp_path):
    files = {f"ops/{op}.cc": f"REGISTER_KERNEL({op.title()}, kCpu, run_{op});\n" for op in OPS}
    for op in OPS[:8]:
        files[f"ops/{op}.cc"] += f"REGISTER_KERNEL({op.title()}, kOpenCL, launch_{op});\n"
    files |= {f"ops/opencl/{op}.cc": f"void Cl{op.title()}::Compute() {{ enqueue(); }}\n" for op in OPS[:6]}
    files |= {f"ops/arm/{op}.cc": f"void Arm{op.title()}::Compute() {{ loop(); }}\n" for op in OPS[:9]}
    assert found(tmp_path, files) == {"arm": set(OPS[:9]), "cpu": set(OPS), "opencl": set(OPS[:8])}


def test_a_runtimes_own_kernels_stand_beside_its_delegates(tmp_path):
    many = [*OPS, "exp", "log", "sin", "cos", "sqrt"]
    files = {f"lite/kernels/{op}.c": f"REGISTER_OP(OP_{op.upper()}, run_{op});\n" for op in many}
    files |= {"lite/delegates/orca/ops.c": table(OPS), "lite/delegates/seal/ops.c": table(OPS[:8])}
    assert found(tmp_path, files) == {"generic": set(many), "orca": set(OPS), "seal": set(OPS[:8])}


def test_a_small_sibling_is_known_by_a_name_like_the_others(tmp_path):
    files = {f"src/{name}/ops.c": table(OPS) for name in ("cpu", "k1_opt")} | {"src/k2_opt/ops.c": table(OPS[:3])}
    assert found(tmp_path, files) == {"cpu": set(OPS), "k1_opt": set(OPS), "k2_opt": set(OPS[:3])}


def test_a_backends_methods_are_known_by_its_neighbours(tmp_path):
    def methods(owner):
        return "".join(f"Tensor {owner}Backend::{op}(Tensor x) {{ return call(x); }}\n" for op in OPS)

    files = {"backends/orca/ops.cc": methods("Whale"), "backends/seal/ops.cc": methods("Pup")}
    files |= {"backends/lazy/ops.cc": methods("Jit"), "backends/lazy/nodes.cc": table(OPS[:9], "make_node")}
    assert found(tmp_path, files)["lazy"] == set(OPS)


def test_a_vendors_list_of_ops_is_no_backend(tmp_path):
    files = {
        "npu/prepare.c": table(OPS),
        "dsp_controller/ops.def": "".join(f"DEF_OP(Quantized{op.title()}_8)\n" for op in OPS),
        "dsp_controller/api.h": "int dsp_append_node(int graph, int op);\n",
    }
    assert found(tmp_path, files) == {"npu": set(OPS)}


def test_a_file_that_checks_ops_is_no_twin_of_the_one_that_runs_them(tmp_path):
    files = {f"driver/npu_ops_{step}.c": table(OPS) for step in ("check", "prepare")}
    assert list(found(tmp_path, files).values()) == [set(OPS)]


def test_a_backend_with_one_provider_is_not_its_parent(tmp_path):
    files = {f"backends/{name}/providers/default/ops.c": table(OPS) for name in ("cpu", "cuda")}
    files |= {f"backends/cuda/device/{name}/start.c": "void start(void) {}\n" for name in ("compile", "memory")}
    assert found(tmp_path, files) == {"cpu": set(OPS), "cuda": set(OPS)}


def test_a_table_of_formulas_is_no_backend(tmp_path):
    files = {f"backends/{name}/ops.c": table(OPS) for name in ("cpu", "npu")}
    files["backends/orca/print.c"] = "const char *OP_FORMS[] = {" + "".join(f'"{op}(x)", ' for op in OPS) + "};\n"
    assert found(tmp_path, files) == {"cpu": set(OPS), "npu": set(OPS)}


def test_what_backends_share_to_translate_modes_is_none(tmp_path):
    modes = ["Relu", "Tanh", "Elu", "Abs", "Sqrt"]
    cases = "".join(f"  case ActivationMode::{op}: return make_{op.lower()}();\n" for op in modes)
    files = {"backends/neon/ops.c": table(OPS), "backends/orca/ops.c": table(OPS)}
    files["backends/aclCommon/convert.cc"] = f"Info convert(ActivationMode mode) {{\n switch (mode) {{\n{cases}}}\n}}\n"
    assert set(found(tmp_path, files)) == {"neon", "orca"}


def test_files_in_the_folders_of_ops_may_name_their_device(tmp_path):
    files = {f"ops/{op}/{op}_cpu.c": f"BIND(OP_{op.upper()}, {op}_cpu);\n" for op in OPS}
    files |= {f"ops/{op}/gpu/kernel.cu": f"BIND(OP_{op.upper()}, {op}_gpu);\n" for op in OPS[:6]}
    files |= {f"ops/{op}/orca/kernel.c": f"BIND(OP_{op.upper()}, {op}_orca);\n" for op in OPS[:5]}
    assert found(tmp_path, files) == {"cpu": set(OPS), "gpu": set(OPS[:6]), "orca": set(OPS[:5])}


@pytest.mark.parametrize(
    "path, text",
    [
        ("src/api/ops.c", table(OPS, "look_up")),
        ("src/front/ops.c", table(OPS, "look_up")),
        ("src/frontend/nnapi/ops.c", table(OPS)),
        ("src/cpu/third_party/blas/ops.c", table(OPS)),
        ("src/cpu/generate.py", "".join(f"def {op}(x):\n    return emit(x)\n" for op in OPS)),
    ],
)
def test_what_stands_beside_backends_adds_nothing(tmp_path, path, text):
    files = {"src/cpu/ops.c": table(OPS[:9]), "src/gpu/ops.c": table(OPS[:8]), path: text}
    assert found(tmp_path, files) == {"cpu": set(OPS[:9]), "gpu": set(OPS[:8])}


def test_a_folders_own_files_are_a_backend_beside_their_versions(tmp_path):
    files = {"backends/npu/ops.c": table(OPS), "backends/dsp/ops.c": table(OPS)}
    for folder, ops in [("layer", OPS), ("layer/arm", OPS[:6]), ("layer/x86", OPS[:7])]:
        files |= {f"{folder}/{op}.c": f"REGISTER(OP_{op.upper()}, run_{op});\n" for op in ops}
    counts = {name: len(ops) for name, ops in found(tmp_path, files).items()}
    assert counts == {"npu": 12, "dsp": 12, "generic": 12, "arm": 6, "x86": 7}


def test_a_scaffold_is_no_backend(tmp_path):
    files = {"src/driver.c": backend_source(OPS[:5]), "kernels/opcov_manifest.json": "{}", "kernels/all.c": table(OPS)}
    assert found(tmp_path, files) == {"backend": set(OPS[:5])}


def test_a_backend_that_cannot_be_read_stays(tmp_path):
    write(tmp_path / "backends/cpu/ops.c", table(OPS))
    write(tmp_path / "backends/npu/ops.c", "")
    (tmp_path / "backends/npu/ops.c").write_bytes(table(OPS).encode("utf-16"))
    assert statuses(scan(tmp_path))["add", "npu"] == "unknown"


def test_vendored_tests_do_not_count(tmp_path):
    write(tmp_path / "npu/ops.c", backend_source(OPS))
    write(tmp_path / "tests/third_party/x_test.cc", "TEST(Ops, Add) { EXPECT_TRUE(run(OP_ADD)); }")
    assert not any(op["tests"] for op in scan(tmp_path)["ops"])


def test_ops_in_another_language_get_a_message(tmp_path):
    write(tmp_path / "vm/ops.go", "switch op {\n" + "".join(f'case "{op}": {op}()\n' for op in OPS) + "}")
    run = opcov(tmp_path, "scan", status=2)
    assert ".go files, such as vm/ops.go" in run.stderr
    write(tmp_path / "cgo/ops.c", backend_source(OPS[:5]))
    assert "does not read that language" in scan(tmp_path)["diagnostics"][0]["message"]


def test_a_blob_keeps_the_lines_after_it(tmp_path):
    write(tmp_path / "npu/ops.c", "char blob[] = {\n" + "0x12, 0xff, 7,\n" * 40000 + "};\n" + table(OPS))
    add = next(op for op in scan(tmp_path)["ops"] if op["name"] == "add")
    assert add["backends"]["npu"]["evidence"][0]["line"] == 40004


def layers(macro, ops, body):
    kernel = "int run_{0}(float *x) {{ {1} }}\n{2}(OP_{3}, run_{0});\n"
    return "".join(kernel.format(op, body.format(op), macro, op.upper()) for op in ops)


@pytest.mark.parametrize(
    "folder, include, is_joined",
    [
        ("graph/npu", "device/gpu/stream.h", True),
        ("graph/npu", "stdio.h", False),
        ("device/npu", "device/gpu/stream.h", False),
    ],
)
def test_a_builder_that_runs_a_devices_empty_kernels_is_its_other_half(tmp_path, folder, include, is_joined):
    works = "return launch_{}(x);"
    files = {
        "device/cpu/ops.c": layers("REGISTER_CPU", OPS, works),
        "device/gpu/stream.h": "struct stream;\n",
        "device/gpu/ops.c": layers("REGISTER_GPU", OPS[:6], works) + layers("REGISTER_GPU", OPS[6:], "return 0;"),
        f"{folder}/ops.c": f'#include "{include}"\n' + layers("REGISTER_BUILDER", OPS, works).replace("run_", "build_"),
        "graph/dsp/ops.c": layers("REGISTER_BUILDER", OPS[:8], works),
    }
    backends = found(tmp_path, files)
    assert ("softmax" in backends["gpu"]) == is_joined
    assert set(backends) == {"cpu", "gpu", "dsp"} | (set() if is_joined else {"npu"})


def test_cuda_files_named_gpu_join_the_cuda_folder(tmp_path):
    files = {f"src/ops/{op}_gpu.cu": f"BIND(OP_{op.upper()}, run_{op});\n" for op in OPS[:6]}
    files |= {"src/cpu/ops.c": table(OPS, "BIND"), "src/cuda/ops.cu": table(OPS[6:], "BIND")}
    assert found(tmp_path, files) == {"cpu": set(OPS), "cuda": set(OPS)}


def test_the_kernels_that_a_family_of_processors_shares_are_kept(tmp_path):
    files = {"src/arm64/ops.c": table(OPS[:8]), "src/armv7/ops.c": table(OPS[:8]), "src/arm_common/ops.c": table(OPS)}
    assert found(tmp_path, files) == {"arm64": set(OPS[:8]), "armv7": set(OPS[:8]), "arm_common": set(OPS)}


OWN_OPS = [f"swirl{letter}" for letter in "abcdefghijklmn"]


def test_backends_whose_ops_are_mostly_their_own_stay_apart(tmp_path):
    parts = {"cpu": OPS[:4] + OWN_OPS, "gpu": OPS[:4] + OWN_OPS[:12], "arm": OPS[:1] + OWN_OPS[:3]}
    files = {f"kern/{name}/ops.c": layers("BIND", ops, "return launch_{}(x);") for name, ops in parts.items()}
    assert found(tmp_path, files) == {name: set(ops) for name, ops in parts.items()}


def test_a_registry_for_devices_outranks_their_larger_libraries(tmp_path):
    more = "abs neg exp log sqrt rsqrt sin cos tan asin acos atan sinh cosh erf floor ceil round sign pow".split()
    more += "elu selu gelu softplus softsign reshape squeeze tile cast where equal less greater matmul".split()
    library = "".join(f"void {op}_kernel(float *x) {{ x[0] = step(x[1]); }}\n" for op in OPS + more)
    files = {"core/kernel/cpu/all.c": library, "core/kernel/cuda/all.cu": library}
    for folder, ops in [("general", OPS[:9]), ("special", OWN_OPS[:2])]:
        for op in ops:
            rows = [f"REGISTER_OP({op.title()}, {device}, run_{op});\n" for device in ("CPU", "CUDA")]
            files[f"core/operator/{folder}/{op}.cc"] = f"void run_{op}(float *x) {{ launch(x); }}\n" + "".join(rows)
    assert found(tmp_path, files) == dict.fromkeys(["cpu", "cuda"], set(OPS[:9] + OWN_OPS[:2]))


def test_a_short_table_of_objects_outranks_a_switch_of_modes(tmp_path):
    rows = "".join(f'  ops["{op}"] = new Orca{op}Op();\n' for op in ("Softmax", "Swirl", "Twist"))
    cases = "".join(f'  case {op.upper()}: emit_{op}(out); break;\n' for op in ("relu", "tanh", "sigmoid"))
    text = f"void Orca::start() {{\n{rows}}}\n"
    text += f"void add_activation(int mode, Text out) {{ switch (mode) {{\n{cases}}} }}\n"
    assert found(tmp_path, {"orca/device.cc": text}) == {"orca": {"softmax", "swirl", "twist"}}


@pytest.mark.parametrize("value", ["dict(atol=1e-3)", '{"atol": 1e-3}'])
def test_a_scripts_settings_do_not_outrank_kernels(tmp_path, value):
    write(tmp_path / "orca/ops.c", "".join(f"void orca_{op}(float *x) {{ launch(x); }}\n" for op in OPS[:10]))
    write(tmp_path / "orca/limits.py", "limits = {\n" + "".join(f'    "{op}": {value},\n' for op in OPS) + "}\n")
    report = json.loads(opcov(tmp_path, "scan", "--format", "json", "--backend", "orca=orca").stdout)
    assert {op for (op, _), status in statuses(report).items() if status == "supported"} == set(OPS[:10])


def test_a_visitors_methods_may_come_from_a_macro(tmp_path):
    text = "#define VISIT(T) void Graph::Add##T(const T *op) { record(op); }\n"
    text += "".join(f"VISIT({op})\n" for op in ("Softmax", "Concat", "Gather", "Pad", "Transpose", "Unary"))
    cases = "".join(f"  case UnaryType::k{op}: define_{op.lower()}(g); break;\n" for op in ("Relu", "Tanh", "Sigmoid"))
    text += f"void Graph::Define(const Unary *op) {{ switch (op->type) {{\n{cases}}} }}\n"
    assert found(tmp_path, {"orca/graph.cc": text}) == {"orca": set(OPS[4:])}


def test_a_macro_may_register_the_ops_that_a_table_lacks(tmp_path):
    rest = ["Abs", "Neg", "Exp", "Log", "Sqrt"]
    text = "".join(f"void run_{op}(float *x) {{ launch(x); }}\n" for op in OPS)
    text += "Row rows[] = {\n" + "".join(f'  {{"{op}", run_{op}}},\n' for op in OPS) + "};\n"
    text += "".join(f"DEFINE_KERNEL({op}, on_host);\n" for op in rest)
    assert found(tmp_path, {"orca/ops.cc": text}) == {"orca": set(OPS) | {op.lower() for op in rest}}


def test_a_folder_of_vendors_holds_backends(tmp_path):
    files = {f"runtime/delegates/{name}/ops.c": table(OPS) for name in ("gpu", "dsp")}
    files |= {"plugins/vendors/orca/ops.c": table(OPS[:8], "add_builder")}
    assert found(tmp_path, files) == {"gpu": set(OPS), "dsp": set(OPS), "orca": set(OPS[:8])}


def test_a_converter_gives_way_to_the_runtime_beside_it(tmp_path):
    tests = "".join(f'  if (node.op_type() == "{op.title()}") write_layer(node, {i});\n' for i, op in enumerate(OPS))
    cases = "".join(f"  case Layer{op.title()}: return new {op.title()}Layer(param);\n" for op in OPS[:8])
    files = {
        "src/cvt/model.cc": f"void OnnxToNet::Convert(const Node &node) {{\n{tests}}}\n",
        "src/net/fabric.cc": f"Layer *Fabric::Create(const Param &param) {{\n switch (param.type) {{\n{cases} }}\n}}\n",
    }
    assert list(found(tmp_path, files).values()) == [set(OPS[:8])]


MANY_OPS = OPS + "abs exp log sin cos sqrt floor ceil erf elu selu gelu neg".split()


def registered(op, *devices):
    kernel = f"void Op{op.title()}::run() {{ launch(this); }}\n"
    return kernel + "".join(f"REGISTER_KERNEL(kDevice{name}, kType{op.title()}, Op{op.title()});\n" for name in devices)


def test_a_device_has_only_the_shared_kernels_that_name_it_and_its_own(tmp_path):
    files = {f"op/op_{op}.cc": registered(op, "Cpu") for op in MANY_OPS}
    files |= {f"op/op_{op}.cc": registered(op, "Cpu", "Arm", "X86") for op in OPS[:2]}
    files |= {f"op/x86/op_{op}.cc": registered(op, "X86") for op in OPS[2:]}
    files |= {f"op/cuda/op_{op}.cc": registered(op, "Cuda") for op in OPS[:9]}
    expected = {"cpu": MANY_OPS, "arm": OPS[:2], "x86": OPS, "cuda": OPS[:9]}
    assert found(tmp_path, files) == {name: set(ops) for name, ops in expected.items()}


def test_many_devices_that_only_define_kernels_are_libraries_of_a_registry(tmp_path):
    devices = ["Arm", "X86", "Cuda", "Mlu"]
    files = {f"frame/operators/{op}.cc": registered(op, *devices[: 4 if op in OPS else 2]) for op in MANY_OPS}
    for name in devices:
        files[f"lib/impl/{name.lower()}/all.cc"] = "".join(f"DEFINE_OP(Fast{op.title()}, float);\n" for op in OPS[:9])
    expected = {"arm": MANY_OPS, "x86": MANY_OPS, "cuda": OPS, "mlu": OPS}
    assert found(tmp_path, files) == {name: set(ops) for name, ops in expected.items()}


def test_a_long_list_of_supported_ops_in_yaml_is_the_backend(tmp_path):
    files = {
        "codegen/native.yaml": "backend: Orca\nsupported:\n" + "".join(f"  - {op}\n" for op in MANY_OPS),
        "csrc/builder.c": table(OPS[:9]),
    }
    assert list(found(tmp_path, files).values()) == [set(MANY_OPS)]


def test_what_runs_after_a_kernel_is_not_the_kernel(tmp_path):
    text = "".join(f"void {op}_post_run(Arg *arg) {{ release(arg); }}\n" for op in OPS)
    text += "".join(f"void {op}_run(Arg *arg) {{ launch_{op}(arg); }}\n" for op in OPS[:10])
    assert list(found(tmp_path, {"src/ops.c": text}).values()) == [set(OPS[:10])]


def test_constants_beside_the_strings_of_ops_are_none(tmp_path):
    text = "".join(f'  if (op.type == "{op.title()}") launch_{op}(op);\n' for op in [*OPS, "swirl"])
    text += "  if (op.layout == Layout::nhwc) reorder(op);\n  if (op.kind == Kind::sparse) densify(op);\n"
    assert list(found(tmp_path, {"src/run.cc": f"void run(Op &op) {{\n{text}}}\n"}).values()) == [{*OPS, "swirl"}]


def working(root, text, *backends):
    write(root / "ops.cc", text)
    flags = [word for name in backends for word in ("--backend", f"{name}=ops.cc")]
    cells = statuses(json.loads(opcov(root, "scan", "--format", "json", *flags).stdout))
    return {name: {op for op, at in cells if at == name and cells[op, at] == "supported"} for name in backends}


def test_a_chain_of_calls_names_its_device_or_is_for_all(tmp_path):
    def chain(op, test):
        return f'REGISTER_KERNEL("{op}").Create<Kernel>().When({test});\n'

    text = "#define REGISTER_KERNEL(name) static Trigger trigger = Manager::Get().Entry(name)\n"
    text += "".join(chain(op, "DeviceType() == kCpu") for op in OPS[:9])
    text += "".join(chain(op, "DeviceType() == kCuda") for op in OPS[3:])
    text += chain("erf", "DeviceType() == kOrca") + chain("swirl", "Exists()")
    assert working(tmp_path, text, "cpu", "cuda") == {"cpu": {*OPS[:9], "swirl"}, "cuda": {*OPS[3:], "swirl"}}


OWN_OPS = [first + second for first in "sw tw wh kn".split() for second in "irl ang orp ump eek izz uff ock".split()]


def test_a_name_inside_a_registration_is_an_op_though_few_are_known(tmp_path):
    text = "".join(f'REGISTER_BUILDER(Name("{op.title()}").Type<float>(), Kernel);\n' for op in OPS[:9] + OWN_OPS)
    assert working(tmp_path, text, "npu") == {"npu": {*OPS[:9], *OWN_OPS}}


def test_a_large_registry_is_not_cut_down_to_one_prefix(tmp_path):
    known = MANY_OPS + "tan sinh cosh asin acos atan round sign pow mod tile split slice cast where".split()
    own = [f"{op}_{ending}" for op in OWN_OPS for ending in "ka ki ko ku ke kai".split()]
    names = known + own + [f"_np_{op}" for op in known[:30]]
    ops = working(tmp_path, "".join(f"REGISTER_OP({name}).set_attr(compute);\n" for name in names), "npu")["npu"]
    assert ops >= {*OPS, *own}


def test_kernels_that_name_their_device_in_a_chain_outweigh_the_devices_folders(tmp_path):
    def chains(ops, device):
        return "".join(f'REGISTER_KERNEL("{op}").Create<OnGpu>().When(Device() == {device});\n' for op in ops)

    files = {
        "user/kernels/ops.cc": chains(MANY_OPS, "kCpu") + chains(OPS, "kCuda"),
        "core/ep/cpu/unary.cc": "".join(f"SPECIALISE(Unary::k{op.title()});\n" for op in MANY_OPS[12:]),
        "core/ep/cuda/unary.cc": "".join(f"SPECIALISE(Unary::k{op.title()});\n" for op in MANY_OPS[12:]),
    }
    assert found(tmp_path, files) == {"cpu": set(MANY_OPS), "cuda": set(OPS)}
