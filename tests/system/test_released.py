"""What users stored with an earlier release still opens, whole."""

import json
import shutil

import pytest
from support import SOURCE, opcov, run, write


@pytest.fixture(params=sorted(path.name for path in (SOURCE / "tests/released").iterdir() if path.is_dir()))
def stored(request, tmp_path):
    return shutil.copytree(SOURCE / "tests/released" / request.param, tmp_path / "stored")


def cells(report):
    return {(op["name"], name): (cell["status"], cell["dtypes"], cell.get("waiver"))
            for op in report["ops"] for name, cell in op["backends"].items()}


def test_the_configuration_and_its_pack_give_the_cells_that_they_gave(stored):
    report = json.loads(opcov(stored / "project", "scan", "--strict", "--format=json").stdout)
    assert cells(report) == cells(json.loads((stored / "project/baseline.json").read_text()))
    [relu] = [op["backends"]["fpga"] for op in report["ops"] if op["name"] == "relu"]
    assert {found["rule"] for found in relu["evidence"]} == {"slots/slot", "slots/microcode"}


def test_the_baseline_passes_the_same_code_and_fails_a_loss(stored):
    project = stored / "project"
    opcov(project, "scan", "--baseline=baseline.json")
    opcov(project, "diff", "baseline.json", ".", "--fail-on-regression")
    source = project / "backends/npu/lower.c"
    write(source, source.read_text().replace("case OP_MUL: return emit_mul(program, node);", ""))
    assert "npu lost mul" in opcov(project, "scan", "--baseline=baseline.json", status=1).stderr


def test_the_report_names_gaps_to_scaffold(stored):
    opcov(stored, "scaffold", "--from=project/baseline.json", "--backend=gpu", "--out=gaps")
    assert (stored / "gaps/hardswish_f32_neon.c").is_file() and not (stored / "gaps/relu_f32_neon.c").exists()


def verdicts(stored):
    report = json.loads(opcov(stored, "check", "kernels", "--format=json").stdout)
    return {(kernel["op"], kernel["dtype"]): kernel["status"] for kernel in report["kernels"]}


@pytest.mark.slow
def test_the_kernel_folder_is_checked_and_grows_with_its_edits_kept(stored):
    kernels = [("tanh", "f32"), ("tanh", "qs8"), ("add", "f32"), ("add", "qs8"), ("softmax", "f32"), ("ramp", "f32")]
    assert verdicts(stored) == dict.fromkeys(kernels, "pass")
    edited = (stored / "kernels/tanh_f32_neon.c").read_text()
    opcov(stored, "scaffold", "sigmoid", "--out=kernels")
    assert (stored / "kernels/tanh_f32_neon.c").read_text() == edited
    assert verdicts(stored) == dict.fromkeys([*kernels, ("sigmoid", "f32")], "pass")
    run(stored, "cmake", "-S", "kernels", "-B", "built", "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc")
    run(stored, "cmake", "--build", "built")
