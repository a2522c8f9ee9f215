"""Gates, baselines and the table that stays true."""

import json
import os
from pathlib import Path

from support import OPS, assert_refused, backend_source, opcov, scan, source_of_tests, write

DOCUMENT = "# Ops\n\nMine.\n<!-- opcov:begin -->\n<!-- opcov:end -->\nMine too.\n"


def test_a_failed_gate_still_writes_the_report_and_ends_with_the_cause(project: Path) -> None:
    scan(project, "--fail-under", "91.7", "--fail-on", "stub,wrong-body")
    done = scan(project, "--format", "json", "--fail-under", "npu=90", "--fail-on", "missing", status=1)
    assert len(json.loads(done.stdout)["ops"]) == len(OPS)
    assert done.stderr.splitlines()[-2:] == [
        "opcov: failed --fail-on missing: 2 in npu: neg, sinh",
        "opcov: failed --fail-under: npu coverage is 83.3% (10 of 12), under 90%",
    ]


def test_a_filter_hides_nothing_from_a_gate(project: Path) -> None:
    scan(project, "--only-backend", "cpu", "--fail-on", "gap", "-o", "part.json", status=1)
    assert_refused(scan(project, "--baseline", "part.json", status=2), "only part of a scan")


def test_a_baseline_passes_moved_code_and_fails_a_loss_beside_a_gain(project: Path) -> None:
    stored = scan(project, "--format", "json").stdout
    (project / "base.json").write_text(stored, encoding="utf-8-sig", newline="\r\n")
    (project / "npu/ops.c").unlink()
    write(project / "npu/moved.c", "\n" + backend_source(reversed(OPS[:-2])))
    scan(project, "--baseline", "base.json")
    write(project / "npu/moved.c", backend_source(OPS[1:]))
    write(project / "tests/test_ops.py", source_of_tests(op for op in OPS if op not in ["log", "exp"]))
    causes = scan(project, "--baseline", "base.json", status=1).stderr
    assert (
        "--baseline: npu lost add (was supported, is missing)" in causes and "--baseline: exp lost its test" in causes
    )
    assert "neg" not in causes and "sinh" not in causes


def test_waivers_pass_the_gates_and_are_reported_once_unneeded(project: Path) -> None:
    waivers = [{"op": op, "backend": "npu", "reason": "no model needs it"} for op in ["neg", "sinh", "add"]]
    write(project / "opcov.json", json.dumps({"waivers": waivers}))
    done = scan(project, "--format", "json", "--fail-on", "gap", "--fail-under", "100")
    assert done.stderr == "opcov: the waiver of the gap for add in npu is no longer needed\n"


def test_strict_fails_on_a_file_that_was_passed_over(project: Path) -> None:
    (project / "npu/binary.cpp").write_bytes(b"\0\1\2")
    assert "npu/binary.cpp" in scan(project).stdout
    assert "failed --strict: npu/binary.cpp" in scan(project, "--strict", status=1).stderr.splitlines()[-1]


def test_update_rewrites_its_part_and_check_sees_it_go_stale(project: Path) -> None:
    document = project / "docs/ops.md"
    write(document, DOCUMENT)
    assert "docs/ops.md is stale" in scan(project, "--update", "docs/ops.md", "--check", status=1).stderr
    assert document.read_text() == DOCUMENT
    assert scan(project, "--update", "docs/ops.md").stdout == ""
    text = document.read_text()
    assert text.startswith("# Ops\n\nMine.\n<!-- opcov:begin -->\n") and text.endswith(
        "<!-- opcov:end -->\nMine too.\n"
    )
    assert "| SINH | [supported](../cpu/ops.c#L14) (assumed) | missing |" in text
    scan(project.parent, "project", "--update", "project/docs/ops.md", "--check")
    os.utime(document, (1, 1))
    scan(project, "--update", "docs/ops.md")
    assert document.stat().st_mtime == 1
    write(project / "npu/ops.c", backend_source(OPS))
    scan(project, "--update", "docs/ops.md", "--check", status=1)


def test_a_table_without_lines_outlives_ordinary_edits(project: Path) -> None:
    write(project / "ops.md", DOCUMENT)
    scan(project, "--update", "ops.md", "--no-lines")
    write(project / "cpu/ops.c", "\n\n" + backend_source(OPS))
    write(
        project / "tests/test_ops.py",
        "\n" + (project / "tests/test_ops.py").read_text() + "def test_setup():\n    pass\n",
    )
    scan(project, "--update", "ops.md", "--no-lines", "--check")


def test_update_leaves_a_document_without_markers_alone(project: Path) -> None:
    write(project / "ops.md", "Mine.\n")
    assert_refused(scan(project, "--update", "ops.md", status=2), "add a line <!-- opcov:begin -->")
    assert (project / "ops.md").read_text() == "Mine.\n"


SHAPE_BACKEND = """#include "ggml.h"
bool supports(const struct ggml_tensor *op) {
    switch (op->op) {
    case GGML_OP_RMS_NORM: return %s;
    case GGML_OP_ADD: case GGML_OP_MUL: case GGML_OP_SQRT: return true;
    default: return false;
    }
}
"""


def test_a_gate_knows_which_nodes_an_op_can_have(tmp_path: Path) -> None:
    def gate(old: str, new: str, status: int) -> None:
        flags = ("scan", "--backend", "b=b.c", "--dialect", "ggml")
        (tmp_path / "b.c").write_text(SHAPE_BACKEND % old)
        opcov(tmp_path, *flags, "-o", "base.json")
        (tmp_path / "b.c").write_text(SHAPE_BACKEND % new)
        opcov(tmp_path, *flags, "--baseline", "base.json", status=status)

    gate("op->src[0]->ne[0] % 4 == 0", "op->ne[0] % 4 == 0", 0)
    gate("true", "!op->src[1] || op->src[1]->type == GGML_TYPE_F32", 0)
    gate("true", "op->ne[0] % 4 == 0", 1)


def test_a_baseline_passes_the_refusal_of_a_dtype_that_is_new(tmp_path: Path) -> None:
    def gate(types: str, refused: str, *arguments: str, status: int = 0) -> str:
        cases = "".join(f"case OP_{op.upper()}: return run_{op}(n);\n" for op in OPS)
        write(tmp_path / "npu/ops.c", f"enum Type {{ TYPE_F32, TYPE_F16, TYPE_I8{types} }};\n"
              f"int run(Node *n) {{\nif (n->type == TYPE_I8{refused}) return -1;\n"
              f"switch (n->op) {{\n{cases}default: return -1;\n}}\n}}\n")
        return opcov(tmp_path, "scan", "--backend", "npu=npu", *arguments, status=status).stderr

    gate("", "", "-o", "base.json")
    assert json.loads((tmp_path / "base.json").read_text())["backends"][0]["dtype_enums"] == {
        "Type": ["f32", "f16", "i8"]}
    gate(", TYPE_BF16", " || n->type == TYPE_BF16", "--baseline", "base.json")
    assert "not f16 or i8" in gate(", TYPE_BF16", " || n->type == TYPE_F16", "--baseline", "base.json", status=1)
