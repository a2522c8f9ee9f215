"""However a check ends, no process and no temporary file outlives it."""

import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Callable

import pytest
from kernel_support import Planted, planted_folder, scaffold
from support import OPCOV, opcov

pytestmark = pytest.mark.slow


def processes_in(folder: Path) -> list[str]:
    """The command lines that name the folder."""
    listing = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True, errors="replace").stdout
    return [line for line in listing.splitlines() if str(folder) in line]


def wait_until(condition: Callable[[], bool]) -> None:
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def start(folder: Path, running: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Returns once a child's command line holds `running`."""
    (folder / "tmp").mkdir()
    process = subprocess.Popen(
        [OPCOV, *arguments, "-o", "report.json"],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: any(running in line for line in processes_in(folder / "tmp")))
    return process


@pytest.mark.parametrize(
    "number, running, arguments",
    [
        (signal.SIGINT, "cc1", ["check", "k"]),
        (signal.SIGINT, "shards=", ["check", "k", "--exhaustive", "--jobs=3"]),
        (signal.SIGTERM, "seed=", ["check", "k", "--runner", "trap '' TERM; sleep 1000 & wait; echo"]),
        (signal.SIGHUP, "cc1", ["bench", "k"]),
    ],
)
def test_a_signal(number: signal.Signals, running: str, arguments: list[str], tmp_path: Path) -> None:
    scaffold(tmp_path / "k", "sin")
    process = start(tmp_path, running, *arguments)
    process.send_signal(number)
    assert process.wait() == -number
    wait_until(lambda: processes_in(tmp_path / "tmp") == [])
    assert list((tmp_path / "tmp").iterdir()) == [] and not (tmp_path / "report.json").exists()


def test_a_sweep_does_not_outlive_a_kill(tmp_path: Path) -> None:
    scaffold(tmp_path / "k", "sin")
    process = start(tmp_path, "shards=", "check", "k", "--exhaustive", "--jobs=3")
    process.kill()
    process.wait()
    wait_until(lambda: processes_in(tmp_path / "tmp") == [])


def test_a_kernel_that_crashes_or_forks_leaves_nothing(tmp_path: Path) -> None:
    forks = Planted("", "abs", "", "if (n == 0 && fork() == 0) for (;;) pause(); SOUND;")
    planted_folder(tmp_path / "k", forks, Planted("", "neg", "", "signal(SIGABRT, SIG_DFL); abort();"))
    (tmp_path / "tmp").mkdir()
    before = set(tmp_path.rglob("*"))
    opcov(tmp_path, "check", "k", status=1, TMPDIR=str(tmp_path / "tmp"))
    assert processes_in(tmp_path / "tmp") == [] and set(tmp_path.rglob("*")) == before
