"""Scaffolds kernels, plants faults in them, and checks them."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import OPCOV, SOURCE, opcov, write

SECTIONS = [
    (op, dtype)
    for path in sorted(SOURCE.glob("rules/kernels/neon/*.c"))
    for op, dtype in re.findall(r"^// ---- (\w+) (\w+)", path.read_text(), re.MULTILINE)
]

PRELUDE = """
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define EACH for (size_t i = 0; i < n; i++)
static inline uint32_t bits(float value) { uint32_t u; memcpy(&u, &value, 4); return u; }
"""


@dataclass(frozen=True)
class Planted:
    """A body for the op's NEON function, which is wrong only where the macro FAULT is 1.

    In it, `sound` is the generated kernel, and `SOUND` calls that with the function's own arguments.
    """

    name: str
    op: str
    kinds: str  # those that the check may name, with | between
    body: str
    dtype: str = "f32"
    form: str = ""


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def scaffold(folder: Path, *arguments: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    opcov(folder, "scaffold", *arguments, "--out", ".")
    return folder


def plant(folder: Path, fault: Planted) -> None:
    path = folder / f"{fault.op}_{fault.dtype}_neon.c"
    text = path.read_text()
    found = re.search(rf"void (opcov_{fault.op}_{fault.dtype}{fault.form}_neon)\(([^)]*)\)", text)
    assert found, text
    names = ", ".join(re.findall(r"(\w+)\s*(?:,|$)", found[2]))
    text = text.replace(f"void {found[1]}(", "static void sound(")
    write(path, f"{text}{PRELUDE}#define SOUND sound({names})\n{found[0]} {{\n{fault.body}\n}}\n")


def planted_folder(folder: Path, *faults: Planted) -> Path:
    for dtype in sorted({fault.dtype for fault in faults}):
        scaffold(folder, *(fault.op for fault in faults if fault.dtype == dtype), "--dtype", dtype)
    for fault in faults:
        plant(folder, fault)
    return folder


def check(folder: Path, *arguments: str) -> Any:
    """The JSON report, once the exit status has been seen to agree with it."""
    done = subprocess.run([OPCOV, "check", *arguments, "--format=json"], cwd=folder, capture_output=True, text=True)
    assert done.returncode in [0, 1], done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == any(kernel["status"] != "pass" for kernel in report["kernels"])
    return report


def check_one(folder: Path, *arguments: str) -> Any:
    (kernel,) = check(folder, *arguments)["kernels"]
    return kernel
