"""What `opcov scaffold` writes, keeps and refuses. Nothing here is compiled."""

import hashlib
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest
from support import OPCOV, assert_refused, opcov, write

LISTINGS = ["opcov_kernels.h", "meson.build", "CMakeLists.txt"]
EDIT = "/* mine */\n"


def scaffold(folder: Path, *arguments: str) -> str:
    done = opcov(folder, "scaffold", *arguments, "--out", "k")
    assert done.stdout == ""
    return done.stderr


def assert_untouched_by(folder: Path, cause: str, *arguments: str) -> None:
    before = contents(folder)
    assert_refused(opcov(folder, "scaffold", *arguments, "--out", "k", status=2), cause)
    assert contents(folder) == before


def contents(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def kernels(folder: Path) -> dict[str, Any]:
    manifest = json.loads((folder / "k/opcov_manifest.json").read_text())
    return {f"{kernel['op']}_{kernel['dtype']}": kernel for kernel in manifest["kernels"]}


def edit(path: Path) -> None:
    path.write_text(EDIT + path.read_text())


def write_report(folder: Path, rows: dict[str, list[str]]) -> None:
    """A row holds the statuses on cpu and on npu."""
    ops = [
        {"name": name, "backends": {"cpu": {"status": cpu}, "npu": {"status": npu}}}
        for name, (cpu, npu) in rows.items()
    ]
    write(folder / "r.json", json.dumps({"schema": 1, "backends": [{"name": "cpu"}, {"name": "npu"}], "ops": ops}))


def test_a_folder_holds_only_the_blocks_that_its_ops_use(tmp_path: Path) -> None:
    scaffold(tmp_path, "relu")
    always = {*LISTINGS, "opcov_manifest.json", "opcov_vector.h"}
    assert set(contents(tmp_path / "k")) == always | {"relu_f32_ref.c", "relu_f32_neon.c"}
    scaffold(tmp_path, "exp")
    blocks = {name for name in contents(tmp_path / "k") if name.endswith(".h")}
    assert blocks - always == {"opcov_exp.h", "opcov_polynomial.h"}


def test_signatures_follow_the_contract(tmp_path: Path) -> None:
    scaffold(tmp_path, "sinh", "elu", "add")
    header = (tmp_path / "k/opcov_kernels.h").read_text().splitlines()
    assert {
        "void opcov_sinh_f32_neon(size_t n, const float *x, float *y);",
        "void opcov_sinh_f32_ref(size_t n, const float *x, float *y);",
        "double opcov_sinh_f32_exact(double x);",
        "void opcov_elu_f32_neon(size_t n, const float *x, float *y, const struct opcov_elu_params *params);",
        "void opcov_add_f32_neon(size_t n, const float *a, const float *b, float *y);",
        "void opcov_add_f32_scalar_neon(size_t n, const float *a, float b, float *y);",
        "void opcov_add_f32_rscalar_neon(size_t n, float a, const float *b, float *y);",
    } <= set(header)


def test_every_kernel_opens_with_formula_method_and_bound(tmp_path: Path) -> None:
    assert "todo" not in scaffold(tmp_path, "--all", "--dtype", "f32,f16,i32,q8,qs8")
    for name in kernels(tmp_path):
        text = (tmp_path / f"k/{name}_neon.c").read_text()
        opening = text[: text.index("#include")]
        assert all(f"\n// {part}: " in opening for part in ["Formula", "Method", "Bound"]), name
        assert "${" not in text and "OPCOV_TODO" not in text, name


def test_a_synonym_gets_the_catalogue_name(tmp_path: Path) -> None:
    scaffold(tmp_path, "Swish", "HARD_SWISH", "silu")
    assert list(kernels(tmp_path)) == ["hardswish_f32", "silu_f32"]


def test_types(tmp_path: Path) -> None:
    assert "exp has no i32 kernel" in scaffold(tmp_path, "exp", "neg", "and", "--dtype", "f16, i32", "--dtype=q8")
    assert list(kernels(tmp_path)) == ["and_bool", "exp_f16", "exp_q8", "neg_f16", "neg_i32", "neg_q8"]


def test_order_and_number_of_runs_change_nothing(tmp_path: Path) -> None:
    for name, runs in {"once": [["elu", "add", "sin"]], "thrice": [["sin"], ["elu", "sin"], ["add"]]}.items():
        (tmp_path / name).mkdir()
        for ops in runs:
            scaffold(tmp_path / name, *ops)
    assert contents(tmp_path / "once") == contents(tmp_path / "thrice")


def test_runs_at_once_lose_no_kernel(tmp_path: Path) -> None:
    ops = ["abs", "cos", "exp", "log", "neg", "sin"]
    runs = [subprocess.Popen([OPCOV, "scaffold", op, "--out", "k"], cwd=tmp_path) for op in ops]
    assert [run.wait() for run in runs] == [0] * len(ops)
    assert list(kernels(tmp_path)) == [f"{op}_f32" for op in ops]


@pytest.mark.parametrize("file", ["exp_f32_neon.c", "exp_f32_ref.c", "opcov_exp.h"])
def test_an_edit_is_kept_unless_forced(tmp_path: Path, file: str) -> None:
    scaffold(tmp_path, "exp")
    path = tmp_path / "k" / file
    fresh = path.read_text()
    edit(path)
    for _ in range(2):
        assert f"kept k/{file}" in scaffold(tmp_path, "exp", "sinh")
        assert path.read_text() == EDIT + fresh
    scaffold(tmp_path, "exp", "--force")
    assert path.read_text() == fresh


def test_a_file_that_opcov_never_wrote_is_kept(tmp_path: Path) -> None:
    for file in ["exp_f32_neon.c", "meson.build"]:
        write(tmp_path / "k" / file, EDIT)
    said = scaffold(tmp_path, "exp")
    for file in ["exp_f32_neon.c", "meson.build"]:
        assert f"kept k/{file}" in said and (tmp_path / "k" / file).read_text() == EDIT


def test_line_ends_and_a_byte_order_mark_are_no_edit(tmp_path: Path) -> None:
    scaffold(tmp_path, "exp")
    for path in (tmp_path / "k").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert "kept" not in scaffold(tmp_path, "exp", "log")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edited_listing_follows_the_kernels(tmp_path: Path, line_end: str) -> None:
    scaffold(tmp_path, "exp", "log")
    for file in LISTINGS:
        path = tmp_path / "k" / file
        path.write_text(EDIT + path.read_text(), newline=line_end)
    for path in tmp_path.glob("k/log_f32_*"):
        path.unlink()
    scaffold(tmp_path, "elu")
    for file in LISTINGS:
        text = (tmp_path / "k" / file).read_bytes().decode()
        assert text.startswith(EDIT.strip()) and text.count("\n") == text.count(line_end)
        assert "exp_f32" in text and "elu_f32" in text and "log_f32" not in text


def test_prefix_renames_every_symbol_and_stays(tmp_path: Path) -> None:
    scaffold(tmp_path, "--all", "--dtype", "f32,f16,q8,i32", "--prefix", "npu_")
    scaffold(tmp_path, "logit")
    assert "void npu_logit_f32_neon(" in (tmp_path / "k/opcov_kernels.h").read_text()
    for file, text in contents(tmp_path / "k").items():
        left = set(re.findall(rb"\bopcov_\w+(?:\.h|\.json)?", text, re.IGNORECASE)) - {b"OPCOV_TODO"}
        assert all(b"." in word for word in left), file
    assert_untouched_by(tmp_path, 'have the prefix "npu"', "relu", "--prefix", "gpu")


def test_from_takes_the_gaps(tmp_path: Path) -> None:
    statuses = ["supported", "partial", "unknown", "missing", "stub", "rejected"]
    rows = {op: ["supported", status] for op, status in zip(["abs", "cos", "exp", "log", "swish", "tan"], statuses)}
    write_report(tmp_path, rows | {"logit": ["missing", "supported"]})
    scaffold(tmp_path, "--from", "r.json", "--backend", "npu")
    assert list(kernels(tmp_path)) == ["log_f32", "silu_f32", "tan_f32"]
    assert "1 todo, to fill in at OPCOV_TODO: logit_f32" in scaffold(tmp_path, "--from", "r.json")
    assert_untouched_by(tmp_path, 'did you mean "npu"', "--from", "r.json", "--backend", "nppu")


def test_a_report_without_gaps_is_fine(tmp_path: Path) -> None:
    write_report(tmp_path, {"abs": ["supported", "partial"]})
    assert "no gaps" in scaffold(tmp_path, "--from", "r.json")


def test_a_name_from_a_report_is_never_a_path_or_code(tmp_path: Path) -> None:
    names = ["../../up", "a*/ int b; /*", "x\n#error", "3d", "opcov_bits", "${op}s", "模型", "w" * 500, ""]
    write_report(tmp_path, {name: ["missing", "missing"] for name in names})
    said = scaffold(tmp_path, "--from", "r.json")
    assert said.count("left out") == 3 and kernels(tmp_path) == {}
    assert "wrote nothing for a_int_b, op_3d, op_opcov_bits, op_s, up, x_error:" in said
    assert {path.name for path in tmp_path.iterdir()} == {"k", "r.json"}


def test_a_skeleton_has_its_operands_or_is_not_written(tmp_path: Path) -> None:
    said = scaffold(tmp_path, "topk", "einsum", "reshape", "divmod", "popcount")
    assert "wrote nothing for divmod, einsum:" in said and "reshape moves no data" in said
    assert kernels(tmp_path).keys() == {"topk_f32", "popcount_i32"}
    header = (tmp_path / "k/opcov_kernels.h").read_text()
    assert "opcov_topk_f32_neon(const struct opcov_topk *shape, const float *x, float *y, int32_t *indices);" in header


def test_a_family_gets_the_kernels_of_its_members(tmp_path: Path) -> None:
    scaffold(tmp_path, "resize")
    assert kernels(tmp_path).keys() == {"resize_bilinear_f32", "resize_nearest_f32"}


def test_an_edited_kernel_keeps_the_bounds_of_its_reference(tmp_path: Path) -> None:
    scaffold(tmp_path, "sum")
    reference, manifest = tmp_path / "k/sum_f32_ref.c", tmp_path / "k/opcov_manifest.json"
    looser = reference.read_text().replace("fmin((double)n, 32)", "(double)n")
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in [reference.read_text(), looser]]
    assert hashes[0] != hashes[1]
    write(manifest, manifest.read_text().replace(hashes[0], hashes[1]))
    write(reference, looser)
    write(tmp_path / "k/sum_f32_neon.c", "// mine")
    scaffold(tmp_path, "sum")
    assert reference.read_text() == looser


def test_an_edited_header_gets_the_fields_that_a_struct_has_gained(tmp_path: Path) -> None:
    scaffold(tmp_path, "max_pool2d")
    header = tmp_path / "k/opcov_kernels.h"
    whole = header.read_text() + "// mine\n"
    write(header, re.sub(r"(int count_padding;[^\n]*\n).*?};", r"\1};", whole, flags=re.DOTALL))
    assert "overhang" not in header.read_text()
    scaffold(tmp_path, "max_pool2d")
    assert header.read_text() == whole


def test_a_stored_formula_keeps_a_name_that_is_now_built_in(tmp_path: Path) -> None:
    scaffold(tmp_path, "--formula=hypot=sqrt(x*x + y*y)", "--formula=swiglu=silu(x)*y")
    scaffold(tmp_path, "hypot", "swiglu")
    assert all("formula" in kernel for kernel in kernels(tmp_path).values())


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([], "name the ops"),
        (["relu", "sinhh"], 'did you mean "sinh"'),
        (["relu", "--dtype", "f8"], "f8"),
        (["exp", "--dtype", "i32"], "exp has no i32 kernel"),
        (["relu", "--dialect", "onxx"], 'did you mean "onnx"'),
        (["einsum"], "does not know the operands"),
        (["relu", "--prefix", "a-b"], "--prefix"),
        (["relu", "--backend", "npu"], "--from"),
        (["--from", "absent.json"], "absent.json"),
        (["--from", "other.json"], "is not a report"),
        (["--formula", "relu=x"], "is built in"),
        (["--formula", "a/b=x"], "cannot name a formula"),
        (["one", "two", "--formula", "x"], "name the formula"),
        (["--formula", "a*x", "--param", "b=1"], 'no formula has a parameter "b"'),
        (["--formula", "a*x", "--param", "a"], "expected a name and a number"),
        (["--formula", "a*x", "--param", "a=1,5"], "expected a name and a number"),
        (["--formula", "a*x", "--param", "a=nan"], "expected a name and a number"),
    ],
)
def test_bad_arguments_write_nothing(tmp_path: Path, arguments: list[str], cause: str) -> None:
    write(tmp_path / "other.json", "{}")
    assert_untouched_by(tmp_path, cause, *arguments)
    assert not (tmp_path / "k").exists()


def test_a_damaged_manifest_or_a_file_in_the_way_is_named(tmp_path: Path) -> None:
    write(tmp_path / "one/k", "")
    assert_untouched_by(tmp_path / "one", "cannot write to the folder k", "relu")
    write(tmp_path / "two/k/opcov_manifest.json", "<<<<<<< HEAD\n")
    assert_untouched_by(tmp_path / "two", "opcov_manifest.json", "relu")


@pytest.mark.parametrize(
    "formula, message",
    [
        ("x +", "column 4, at its end: expected a number"),
        ("2x", "column 2, at `x`: expected an operator"),
        ("x × 2", "column 3, at `× 2`: expected an operator"),
        ("1 + sigmod(x)", 'column 5, at `sigmod(x)`: unknown function "sigmod"; did you mean "sigmoid"?'),
        ("softmax(x)", 'unknown function "softmax"'),
        ("(x", 'column 3, at its end: expected ")"'),
        ("x)", "closes nothing"),
        ("x ? 1", 'expected ":"'),
        ("sin(x, 1)", "column 8, at `1)`: too many arguments for sin"),
        ("pow(x)", "pow needs 2 arguments"),
        ("elu(1, x)", "the alpha of elu cannot depend on an input"),
        ("x * float", '"float" cannot name a parameter'),
        ("x * 1e39", "too large for a float"),
        ("a + 1", "does not use its input"),
        ("x */ int y; /*", "column 4"),
        ("(" * 1000 + "x", "nested more than 100 deep"),
        ("x" + "+1" * 2000, "longer than the limit of 4000 characters"),
    ],
    ids=lambda text: str(text[:20]),
)
def test_a_bad_formula_is_shown_its_place(tmp_path: Path, formula: str, message: str) -> None:
    assert_untouched_by(tmp_path, message, "--formula", f"mine={formula}")


def test_formulas_of_the_configuration(tmp_path: Path) -> None:
    formulas = {"cube": "x^3", "snake": {"formula": "x + sin(a*x)^2 / a", "parameters": {"a": 0.5}}}
    write(tmp_path / "opcov.json", "\ufeff" + json.dumps({"formulas": formulas}, indent=1).replace("\n", "\r\n"))
    assert "snake has the parameter a (default 0.5)" in scaffold(tmp_path, "snake")
    assert list(kernels(tmp_path)) == ["snake_f32"]
    scaffold(tmp_path)
    assert kernels(tmp_path)["cube_f32"]["formula"] == "x^3"
    assert_untouched_by(tmp_path, 'did you mean "snake"', "snak")
    write(tmp_path / "opcov.json", '{"formulas": {"cube": "x^"}}')
    assert_untouched_by(tmp_path, "opcov.json: formula cube, column 3")


def test_a_folder_remembers_its_formulas(tmp_path: Path) -> None:
    scaffold(tmp_path, "logit", "--formula", "log(x / (top - x))", "--param", "top=2")
    write_report(tmp_path, {"logit": ["missing", "missing"]})
    assert "todo" not in scaffold(tmp_path, "--from", "r.json", "--dtype", "f32,f16")
    assert [kernel["parameters"] for kernel in kernels(tmp_path).values()] == [{"top": "2"}] * 2


def test_a_definition_changes_in_all_its_files_or_in_none(tmp_path: Path) -> None:
    scaffold(tmp_path, "--formula", "mine=a*x", "--dtype", "f32,f16")
    assert_untouched_by(tmp_path, "add f16 to --dtype", "--formula", "mine=a+x")
    assert_untouched_by(tmp_path, "add f16 to --dtype", "mine", "--param", "a=2")
    edit(tmp_path / "k/opcov_kernels.h")
    edit(tmp_path / "k/mine_f32_neon.c")
    change = ["--formula", "mine=b+x", "--dtype", "f32,f16"]
    assert_untouched_by(tmp_path, "mine_f32_neon.c was edited", *change)
    (tmp_path / "k/mine_f32_neon.c").unlink()
    scaffold(tmp_path, *change)
    header = (tmp_path / "k/opcov_kernels.h").read_text()
    assert header.startswith(EDIT) and "float b;" in header and "float a;" not in header
