"""A report is written whole or not at all."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

from support import BACKENDS, OPCOV, scan, write

SCAN = [OPCOV, "scan", *BACKENDS]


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
