"""`opcov check DIR`: its reports, its options, and what it does with a folder that was edited."""

import json
import os
import shutil
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from kernel_support import Planted, check, check_one, plant, planted_folder, scaffold
from support import OPCOV, assert_refused, opcov, run, write
from test_schemas import faults

pytestmark = pytest.mark.slow

ODD_FOLDER = "my <kernels> & 'é', [1]"
SKELETON = "lgamma"


def replace(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    write(path, text.replace(old, new))


@pytest.fixture(scope="module")
def mixed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds a report in every format, of a sound kernel, a wrong one, a broken one and a skeleton."""
    folder = tmp_path_factory.mktemp("mixed")
    kernels = planted_folder(
        folder / ODD_FOLDER,
        Planted("wrong", "abs", "accuracy", "EACH y[i] = x[i] == -2.75f ? 3 : fabsf(x[i]);"),
        Planted("broken", "neg", "compile", '#error "<b>|]]>&"'),
    )
    scaffold(kernels, "tanh", SKELETON)
    outputs = [f"--output=report.{ending}" for ending in ["txt", "md", "json", "xml", "svg"]]
    opcov(folder, "check", ODD_FOLDER, "--seed=7", *outputs, status=1)
    return folder


def report_in(folder: Path) -> Any:
    return json.loads((folder / "report.json").read_text())


def test_json(mixed: Path) -> None:
    report = report_in(mixed)
    assert faults("check", report) == []
    statuses = {kernel["op"]: kernel["status"] for kernel in report["kernels"]}
    assert statuses == {"abs": "fail", SKELETON: "todo", "neg": "fail", "tanh": "pass"}
    assert (report["runner"] in ["qemu", "native"], report["seed"]) == (True, 7) and "gcc" in report["compiler"]
    tanh = report["kernels"][-1]
    assert tanh["inputs"] > 150000 and 0.5 < tanh["max_ulp"] <= tanh["bound_ulp"] == 3.5


def test_text(mixed: Path) -> None:
    text = (mixed / "report.txt").read_text()
    for line in ["call: n = 1, element 0", "input: -2.75 (-0x1.6p+1)", "got: 3 (0x1.8p+1)", "wanted: 2.75 (0x1.6p+1)"]:
        assert f" {line}\n" in text
    assert "\n1 passed, 2 failed, 1 todo\n" in text and "\033" not in text


def test_markdown(mixed: Path) -> None:
    page = ElementTree.fromstring(f"<p>{run(mixed, 'cmark-gfm', '--unsafe', '-e', 'table', 'report.md').stdout}</p>")
    assert [row[2].text for row in page.findall(".//tbody/tr")] == ["fail", "todo", "fail", "pass"]
    assert any("<b>|]]>&" in (code.text or "") for code in page.iter("code"))


def test_junit(mixed: Path) -> None:
    (suite,) = ElementTree.parse(mixed / "report.xml").getroot()
    assert [suite.get(key) for key in ["tests", "failures", "skipped"]] == ["4", "2", "1"]
    assert [case[0].tag for case in suite] == ["failure", "skipped", "failure", "system-out"]
    assert "<b>|]]>&" in suite[2][0].attrib["message"]


def test_the_plot_marks_the_binade_that_is_wrong(mixed: Path) -> None:
    bars = [shape.get("class") for shape in ElementTree.parse(mixed / "report.svg").findall(".//{*}rect")]
    assert bars.count("over") == 1 and bars.count("within") > 20


def test_a_failure_is_repeated_by_its_command(mixed: Path) -> None:
    first = report_in(mixed)["kernels"][0]
    path = f"{Path(OPCOV).parent}:{os.environ['PATH']}"
    done = run(mixed, "sh", "-c", first["failure"]["repeat"] + " --format json", status=1, PATH=path)
    assert json.loads(done.stdout)["kernels"] == [first]


def test_the_seed_decides_the_inputs(mixed: Path) -> None:
    first = report_in(mixed)["kernels"][-1]
    assert check_one(mixed, ODD_FOLDER, "--op=Tanh", "--seed=7", "--jobs=1") == first
    assert check_one(mixed, ODD_FOLDER, "--op=tanh")["worst"] != first["worst"]


def test_a_skeleton_is_never_a_pass(mixed: Path) -> None:
    assert "0 passed, 0 failed, 1 todo" in opcov(mixed, "check", ODD_FOLDER, "--op", SKELETON, "--allow-todo").stdout
    assert check_one(mixed, ODD_FOLDER, "--op", SKELETON)["status"] == "todo"


def test_a_skeleton_passes_once_it_is_filled_in_and_not_before(tmp_path: Path) -> None:
    scaffold(tmp_path, SKELETON)
    kernel, reference = (tmp_path / f"{SKELETON}_f32_{side}.c" for side in ["neon", "ref"])
    replace(kernel, "OPCOV_TODO", "")
    replace(reference, "OPCOV_TODO", "")
    assert check_one(tmp_path, ".")["status"] == "todo"
    replace(reference, "return x;", "return -x;")
    assert check_one(tmp_path, ".")["status"] == "fail"
    replace(kernel, "return x;", "return vnegq_f32(x);")
    assert check_one(tmp_path, ".")["status"] == "pass"


def test_an_edited_reference_is_named_and_line_ends_are_no_edit(tmp_path: Path) -> None:
    scaffold(tmp_path, "floor", "sqrt", "trunc")
    replace(tmp_path / "floor_f32_ref.c", "return floor(", "return ceil(")
    replace(tmp_path / "floor_f32_neon.c", "vrndmq_f32", "vrndpq_f32")
    replace(tmp_path / "trunc_f32_ref.c", "y[i] = ", "y[i] = 7 + ")
    for path in [tmp_path / "sqrt_f32_ref.c", *tmp_path.glob("*.json")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    floor, sqrt, trunc = check(tmp_path, ".")["kernels"]
    assert floor["status"] == "pass" and floor["reference_edited"] and "reference was edited" in floor["notes"][0]
    assert sqrt["status"] == "pass" and not sqrt["reference_edited"]
    assert trunc["failure"]["kind"] == "reference"


def test_a_kernel_cannot_replace_its_reference(tmp_path: Path) -> None:
    body = "EACH y[i] = 1; } double opcov_erf_f32_exact(double x) { return 1; } double (erf)(double x) { return 1;"
    assert check_one(planted_folder(tmp_path, Planted("", "erf", "", body)), ".")["status"] == "fail"


def test_fast_math_does_not_blind_the_judge(tmp_path: Path) -> None:
    scaffold(tmp_path, "relu")
    loop = "for (size_t i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : 0;"
    head = '#include "opcov_kernels.h"\nvoid opcov_relu_f32_neon(size_t n, const float *x, float *y)'
    write(tmp_path / "relu_f32_neon.c", f"{head} {{ {loop} }}")
    assert check_one(tmp_path, ".", "--cflags=-ffast-math")["failure"]["kind"] == "nan"


def test_a_formula_may_be_as_wrong_as_its_rounded_steps_and_no_more(tmp_path: Path) -> None:
    formulas = ["snake=x + sin(a*x)^2/a", "cancels=1/(exp(x) - 1) + (x - 0.1)", "gap=sqrt(x*x + y*y) - x", "cube=x*x*x"]
    scaffold(tmp_path, *(f"--formula={formula}" for formula in formulas))
    plant(tmp_path, Planted("", "cube", "", "SOUND; EACH y[i] *= y[i] > 100 ? 1.00001f : 1;"))
    cancels, cube, gap, snake = check(tmp_path, ".")["kernels"]
    assert [kernel["status"] for kernel in [cancels, gap, snake]] == ["pass"] * 3 and cancels["max_ulp"] > 1e6
    assert "bound_ulp" not in snake and "between -8 and 8" in snake["notes"][-1]
    assert cube["failure"]["kind"] == "formula"
    assert check_one(tmp_path, ".", "--op=cancels", "--ulp=100")["status"] == "fail"


def test_clang_and_a_prefix(tmp_path: Path) -> None:
    scaffold(tmp_path, "elu", "--dtype=f16,qs8", "--prefix=mine")
    report = check(tmp_path, ".", "--cc=clang", "--cflags=-O3")
    assert "clang" in report["compiler"] and report["flags"].endswith("-O3")
    assert [kernel["status"] for kernel in report["kernels"]] == ["pass", "pass"]


def test_a_runner_gets_a_program_that_needs_no_other_file(mixed: Path) -> None:
    script = 'cp "$1" board/program && shift && echo Welcome && cd board && qemu-aarch64 program "$@" | sed "s/$/\r/"'
    write(mixed / "on board", script)
    (mixed / "board").mkdir()
    report = check(mixed, ODD_FOLDER, "--op=tanh", "--seed=7", "--runner", "sh 'on board'")
    assert report["runner"] == "sh 'on board'" and report["kernels"] == report_in(mixed)["kernels"][-1:]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--runner=true"], "did not start the test program"),
        (["--runner=no-such-runner"], "not found"),
        (["--cc=no-such-gcc"], "is not installed"),
        (["--op=tanhh"], 'did you mean "tanh"'),
        (["--dtype=f16"], "holds no kernel of that --dtype"),
        (["--shard=3/2"], "must be I/N"),
        (["--range=2,1"], "the lower first"),
        (["--ulp=nan"], "must be a number"),
        (["--allow=accuracy"], "--allow"),
        (["--cflags='-O2"], "a quote is not closed"),
        (["-o", "nowhere/report.json"], "no such folder"),
    ],
)
def test_bad_arguments(arguments: list[str], cause: str, mixed: Path) -> None:
    assert_refused(opcov(mixed, "check", ODD_FOLDER, *arguments, status=2), cause)


def test_a_folder_of_something_else(tmp_path: Path) -> None:
    assert_refused(opcov(tmp_path, "check", ".", status=2), "opcov scaffold")
    assert_refused(opcov(tmp_path, "check", "nowhere", status=2), "nowhere")


@pytest.mark.skipif(os.uname().machine == "aarch64", reason="needs no cross compiler or emulator")
def test_a_missing_tool_is_named_by_its_package(mixed: Path, tmp_path: Path) -> None:
    assert_refused(opcov(mixed, "check", ODD_FOLDER, status=2, PATH=str(tmp_path)), "gcc-aarch64-linux-gnu")
    (tmp_path / "aarch64-linux-gnu-gcc").symlink_to(str(shutil.which("aarch64-linux-gnu-gcc")))
    assert_refused(opcov(mixed, "check", ODD_FOLDER, status=2, PATH=str(tmp_path)), "qemu-user")
