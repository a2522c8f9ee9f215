"""Every reduction, row, layer and movement kernel that we ship passes the check, in each of its types."""

import json
from pathlib import Path

from kernel_support import check, scaffold
from support import SOURCE

ENTRIES = [entry for path in SOURCE.glob("rules/kernels/shaped/*.json") for entry in json.loads(path.read_text())]


def test_all_pass(tmp_path: Path) -> None:
    wanted = {(entry["op"], dtype) for entry in ENTRIES for dtype in entry["dtypes"]}
    for dtype in {dtype for _, dtype in wanted}:
        scaffold(tmp_path, *(op for op, own in wanted if own == dtype), "--dtype", dtype)
    kernels = check(tmp_path, ".")["kernels"]
    assert [kernel for kernel in kernels if kernel["status"] != "pass"] == []
    assert {(kernel["op"], kernel["dtype"]) for kernel in kernels} == wanted and len(wanted) > 40


def test_the_manual_has_every_op() -> None:
    page = (SOURCE / "docs/shaped-kernels.md").read_text()
    assert [entry["op"] for entry in ENTRIES if f"`{entry['op']}`" not in page] == []
