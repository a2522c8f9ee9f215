"""Out of memory, a run ends with a message and status 2: never with a signal, nor with another report."""

import resource
import subprocess

import pytest
from support import BACKENDS, OPCOV, scan, write

pytestmark = pytest.mark.slow  # A sanitizer cannot start under these limits.


def test_every_limit_gives_the_report_or_the_message(project):
    write(project / "npu/table.c", "int table[] = {" + "1, 2, 3, 4,\n" * 500_000 + "};\n")
    write(project / "tests/test_large.py", "def test_neg():\n" + "    check(Tensor.neg, [1, 2])\n" * 10_000)
    report = scan(project, "--format=json").stdout
    statuses = set()
    for megabytes in [4, 8, 12, 16, 24, 32, 48, 64, 1024]:
        done = subprocess.run(
            [OPCOV, "scan", *BACKENDS, "--format=json"], cwd=project, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20)))
        assert (done.returncode, done.stdout) in [(0, report), (2, "")], done.stderr
        assert done.returncode == 0 or "opcov: out of memory" in done.stderr
        statuses.add(done.returncode)
    assert statuses == {0, 2}
