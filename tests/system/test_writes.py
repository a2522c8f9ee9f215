"""A report is written whole or not at all, and never over what the run reads."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import BACKENDS, OPCOV, assert_refused, commit, opcov, scan, write

SCAN = [OPCOV, "scan", *BACKENDS]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts}


@pytest.mark.parametrize("command", [
    "scan -o npu/ops.c",
    "scan --format json=fine.json --format csv=npu/../tests/test_ops.py",
    "scan -o soft",
    "scan -o hard",
    "scan -o .gitignore",
    "scan --update notes.md -o notes.md",
    "scan --update notes.md -o npu/ops.c",
    "scan --baseline base.json -o ./base.json",
    "scan --ops ops.txt -o ops.txt",
    "scan --config other.json -o other.json",
    "scan --compile-commands commands.json -o commands.json",
    "explain relu -o npu/ops.c",
    "init --force -o npu/ops.c",
    "diff base.json . -o base.json",
    "diff HEAD . -o npu/ops.c",
    "diff HEAD HEAD -o opcov.json",
])
def test_an_input_is_never_replaced(project: Path, command: str) -> None:
    scan(project, "-o", "base.json")
    for name, text in {
        "notes.md": "Mine\n<!-- opcov:begin -->\n<!-- opcov:end -->\n", "ops.txt": "relu\n", ".gitignore": "build\n",
        "other.json": "{}", "opcov.json": "{}", "commands.json": '[{"file": "npu/ops.c", "command": "cc"}]',
    }.items():
        write(project / name, text)
    commit(project)
    (project / "soft").symlink_to("npu/ops.c")
    os.link(project / "npu/ops.c", project / "hard")
    before = contents(project)
    assert_refused(opcov(project, *command.split(), *BACKENDS, status=2), "this run reads")
    assert contents(project) == before


def test_two_reports_cannot_meet_through_a_linked_folder(project: Path) -> None:
    (project / "here").symlink_to(".")
    assert_refused(scan(project, "--format", "csv=r", "--format", "json=here/r", status=2), "would both go to")


@pytest.mark.parametrize("flags, printed, files", [
    ("--format text -o r.html", "Op coverage", {"r.html": "<!DOCTYPE html>"}),
    ("--format github -o r.json", "::", {"r.json": "{"}),
    ("--format json -o r.html", "{", {"r.html": "<!DOCTYPE html>"}),
    ("--format json --format csv -o r.csv -o r.json", "", {"r.csv": "op,class", "r.json": "{"}),
    ("--format gitlab -o r.json", "", {"r.json": "["}),
    ("--format markdown -o r.txt", "", {"r.txt": "#"}),
])
def test_a_format_goes_where_it_suits(project: Path, flags: str, printed: str, files: dict[str, str]) -> None:
    out = scan(project, *flags.split()).stdout
    assert out.startswith(printed) and bool(out) == bool(printed)
    assert {name: (project / name).read_text()[:len(start)] for name, start in files.items()} == files


def test_a_write_that_fails_half_way_leaves_the_old_file(project: Path) -> None:
    write(project / "out/report.json", "old")
    done = subprocess.run(
        [*SCAN, "-o", "out/report.json"],
        cwd=project,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (done.returncode, done.stderr) == (2, "opcov: cannot write out/report.json: File too large\n")
    assert {path.name: path.read_text() for path in (project / "out").iterdir()} == {"report.json": "old"}


def test_a_full_standard_output_is_an_error(project: Path) -> None:
    with open("/dev/full", "w", encoding="utf-8") as full:
        done = subprocess.run(SCAN, cwd=project, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr


def test_a_reader_never_sees_part_of_a_report(project: Path) -> None:
    scan(project, "-o", "report.json")
    writers = [subprocess.Popen([*SCAN, "-o", "report.json"], cwd=project) for _ in range(4)]
    while any(writer.poll() is None for writer in writers):
        assert json.loads((project / "report.json").read_text())["schema"] == 1
    assert [writer.wait() for writer in writers] == [0] * 4


def test_a_closed_pipe_is_quiet_and_gates_still_count(project: Path) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    quiet = subprocess.run(SCAN, cwd=project, stdout=writer, stderr=subprocess.PIPE)
    gated = subprocess.run([*SCAN, "--fail-on", "gap"], cwd=project, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (quiet.returncode, quiet.stderr, gated.returncode) == (0, b"", 1)


def test_a_link_is_replaced_and_its_target_left_alone(project: Path, tmp_path: Path) -> None:
    write(tmp_path / "precious", "mine")
    (project / "report.txt").symlink_to(tmp_path / "precious")
    scan(project, "-o", "report.txt")
    assert (tmp_path / "precious").read_text() == "mine" and "Op coverage" in (project / "report.txt").read_text()


def test_an_open_file_is_added_to(project: Path) -> None:
    write(project / "log", "earlier\n")
    with open(project / "log", "a", encoding="utf-8") as log:
        subprocess.run([*SCAN, "-o", "/dev/fd/1"], cwd=project, stdout=log, check=True)
    assert (project / "log").read_text().startswith("earlier\nOp coverage")


def test_ctrl_c_outside_a_repository_leaves_no_folder(project: Path, tmp_path: Path) -> None:
    write(project / ".gitignore", "build\n")
    write(tmp_path / "bin/git", f"#!{sys.executable}\nimport time\nopen('{tmp_path}/started', 'w')\ntime.sleep(600)\n")
    (tmp_path / "bin/git").chmod(0o755)
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        SCAN,
        cwd=project,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp"), "PATH": str(tmp_path / "bin")},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "started").exists():
            assert process.poll() is None
            time.sleep(0.01)
        assert os.listdir(tmp_path / "tmp")
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == -signal.SIGINT and not os.listdir(tmp_path / "tmp")
