"""Runs the built program as a user would, on small projects written for each test."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, Iterable

SOURCE = Path(__file__).resolve().parents[2]
OPCOV = os.environ.get("OPCOV", str(SOURCE / "build/opcov"))

OPS = ["add", "sub", "mul", "div", "relu", "sigmoid", "tanh", "exp", "log", "sqrt", "neg", "sinh"]
BACKENDS = ["--backend", "cpu=cpu", "--backend", "npu=npu", "--tests", "tests"]


def run(folder: Path, *command: str | Path, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8")
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


def opcov(folder: Path, *arguments: str, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
    return run(folder, OPCOV, *arguments, status=status, **environment)


def scan(folder: Path, *arguments: str, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
    return opcov(folder, "scan", *BACKENDS, *arguments, status=status, **environment)


def scan_json(folder: Path, *arguments: str) -> Any:
    return json.loads(scan(folder, "--format", "json", *arguments).stdout)


def assert_refused(done: subprocess.CompletedProcess[str], cause: str) -> None:
    assert done.stdout == "" and cause in done.stderr and done.stderr.count("\n") == 1, done.stderr


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    return run(folder, "git", *identity, *arguments).stdout.strip()


def commit(folder: Path) -> None:
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "A change")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def backend_source(ops: Iterable[str], bodies: dict[str, str] | None = None) -> str:
    """A switch with a case on each line; the first op is on line 3."""
    cases = [f"    case OP_{op.upper()}: {(bodies or {}).get(op, f'launch_{op}(node);')} break;\n" for op in ops]
    return f"void compute(struct node *node) {{\n    switch (node->op) {{\n{''.join(cases)}    }}\n}}\n"


def source_of_tests(ops: Iterable[str]) -> str:
    return "".join(f"def test_{op}():\n    check(Tensor.{op})\n" for op in ops)


def write_project(folder: Path) -> Path:
    """cpu has every op; npu lacks neg and sinh; every op but log has a test."""
    write(folder / "cpu/ops.c", backend_source(OPS))
    write(folder / "npu/ops.c", backend_source(OPS[:-2]))
    write(folder / "tests/test_ops.py", source_of_tests(op for op in OPS if op != "log"))
    return folder


ODD_BACKEND = "=aten::add|<script>alert(1)</script>&"
ODD_FILE = "odd/=a|b, [c](d) `e` <img src=x>%0A\n::error::é.c"


def write_odd_project(folder: Path) -> Path:
    """Names that each format must keep as text."""
    write_project(folder)
    write(folder / ODD_FILE, backend_source(OPS[:-1], {"add": 'launch_add(node, "</script><b>{0}");'}))
    write(
        folder / "opcov.json",
        json.dumps(
            {
                "backends": {"cpu": "cpu", ODD_BACKEND: "odd"},
                "tests": "tests",
            }
        ),
    )
    return folder
