"""`opcov bench` counts what it says, and never calls emulated time speed."""

import json
import os
from pathlib import Path

import pytest
from kernel_support import Planted, planted_folder, scaffold
from support import opcov
from test_schemas import faults

pytestmark = pytest.mark.skipif(os.uname().machine == "aarch64", reason="there, bench measures time")

# Five instructions an element.
COUNTED = r"""
    if (n > 0)
        __asm__ volatile("1: ldr s0, [%1], 4\n fabs s0, s0\n str s0, [%2], 4\n subs %0, %0, 1\n b.ne 1b"
                         : "+r"(n), "+r"(x), "+r"(y) : : "v0", "cc", "memory");"""


def test_instructions_and_modelled_cycles(tmp_path: Path) -> None:
    planted_folder(tmp_path, Planted("", "abs", "", COUNTED), Planted("", "neg", "", "abort();"))
    scaffold(tmp_path, "sum", "lgamma")
    opcov(tmp_path, "bench", ".", "-o", "bench.json", "-o", "bench.md", status=1)
    report = json.loads((tmp_path / "bench.json").read_text())
    assert faults("bench", report) == [] and report["measure"] == "instructions"
    counted, skeleton, crashes, total = report["kernels"]
    assert counted["neon"]["instructions"] == 5 and counted["neon"]["modelled_cycles"]["cortex-a55"] >= 2.5
    assert (skeleton["status"], crashes["failure"]["kind"]) == ("todo", "crash")
    assert total["neon"]["instructions"] < total["ref"]["instructions"] and "length 256" in total["shape"]
    page = (tmp_path / "bench.md").read_text()
    assert "counted under qemu" in page and "not measured" in page and "anosecond" not in page


def test_time_under_an_emulator_is_labelled(tmp_path: Path) -> None:
    text = opcov(scaffold(tmp_path, "relu"), "bench", ".", "--runner=qemu-aarch64").stdout
    assert text.startswith("Nanoseconds per element under an emulator, which say nothing of speed")
