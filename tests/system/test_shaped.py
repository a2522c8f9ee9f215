"""Every reduction, row, layer and movement kernel that we ship passes the check, in each of its types."""

import json
from pathlib import Path

import pytest
from kernel_support import check, scaffold
from support import SOURCE

pytestmark = pytest.mark.slow


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


FILES = [json.loads(path.read_text()) for path in SOURCE.glob("rules/kernels/shaped/*.json")]
ENTRIES = [entry for file in FILES for entry in file["kernels"] if "bound" in entry]
KERNELS = {(op, dtype) for entry in ENTRIES for op in listed(entry["op"]) for dtype in listed(entry["dtypes"])}


def test_all_pass(tmp_path: Path) -> None:
    for dtype in {dtype for _, dtype in KERNELS}:
        scaffold(tmp_path, *(op for op, own in KERNELS if own == dtype), "--dtype", dtype)
    kernels = check(tmp_path, ".")["kernels"]
    assert [kernel for kernel in kernels if kernel["status"] != "pass"] == []
    assert {(kernel["op"], kernel["dtype"]) for kernel in kernels} == KERNELS and len(KERNELS) > 40


def test_the_manual_has_every_op() -> None:
    page = (SOURCE / "docs/shaped-kernels.md").read_text()
    assert [op for op, _ in KERNELS if f"`{op}`" not in page] == []
