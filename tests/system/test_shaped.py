"""The reductions, rows and movement kernels that we ship pass the check, as do skeletons once they are filled in."""

import json
import re
from pathlib import Path
from typing import Iterable

import pytest
from kernel_support import check, check_one, listed, scaffold
from support import SOURCE, opcov, run, write

pytestmark = pytest.mark.slow

FILES = [json.loads(path.read_text()) for path in sorted(SOURCE.glob("rules/kernels/shaped/*.json"))]
ENTRIES = [entry for file in FILES for entry in file["kernels"] if "bound" in entry]
SKELETONS = [entry for file in FILES for entry in file["kernels"] if "bound" not in entry]
KERNELS = {(op, dtype) for entry in ENTRIES for op in listed(entry["op"]) for dtype in listed(entry["dtypes"])}
# One kernel for each set of NEON parts.
SAMPLE = {str(entry["neon"]): (listed(entry["op"])[0], listed(entry["dtypes"])[-1]) for entry in ENTRIES}


def scaffold_each(folder: Path, kernels: Iterable[tuple[str, str]]) -> None:
    for dtype in {dtype for _, dtype in kernels}:
        scaffold(folder, *(op for op, own in kernels if own == dtype), "--dtype", dtype)


@pytest.mark.parametrize("wanted", [set(SAMPLE.values()), pytest.param(KERNELS, marks=pytest.mark.long)])
def test_all_pass(tmp_path: Path, wanted: set[tuple[str, str]]) -> None:
    scaffold_each(tmp_path, wanted)
    kernels = check(tmp_path, ".", "--cflags=-std=c11 -Wall -Wextra -Wpedantic -Wshadow -Werror")["kernels"]
    assert [kernel for kernel in kernels if kernel["status"] != "pass"] == []
    assert {(kernel["op"], kernel["dtype"]) for kernel in kernels} == wanted and len(wanted) > 25


def test_the_manual_has_every_op() -> None:
    page = (SOURCE / "docs/shaped-kernels.md").read_text()
    assert [op for op, _ in KERNELS if f"`{op}`" not in page] == []


def test_a_long_mean_does_not_drift(tmp_path: Path) -> None:
    scaffold(tmp_path, "mean")
    assert check_one(tmp_path, ".", "--shape=length=2073600")["shapes"] == ["length=2073600"]


@pytest.mark.parametrize("every", [False, pytest.param(True, marks=pytest.mark.long)])
def test_the_skeletons_of_the_whole_catalogue_compile(tmp_path: Path, every: bool) -> None:
    """Those of one signature and type differ only in names, so most runs take one of each."""
    ops = [op["name"] for op in json.loads(opcov(tmp_path, "ops", "--format=json").stdout)["ops"]]
    scaffold(tmp_path, *ops, "--dtype", "f32,f16,i32,qs8,bool" if every else "f32")
    names = {}
    for kernel in json.loads((tmp_path / "opcov_manifest.json").read_text())["kernels"]:
        name = f"{kernel['op']}_{kernel['dtype']}"
        if "OPCOV_TODO" in (tmp_path / f"{name}_neon.c").read_text():
            names[name if every else (kernel["signature"], kernel["dtype"], "parameters" in kernel)] = name
    assert len(names) > 20
    files = [f"{name}_{side}.c" for name in names.values() for side in ["ref", "neon"]]
    run(tmp_path, "aarch64-linux-gnu-gcc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *files)


@pytest.mark.long
def test_every_shaped_skeleton_is_todo(tmp_path: Path) -> None:
    scaffold_each(tmp_path, [(listed(entry["op"])[0], entry["dtypes"][-1]) for entry in SKELETONS])
    assert [kernel["status"] for kernel in check(tmp_path, ".")["kernels"]] == ["todo"] * len(SKELETONS)


TOP_K = """
    for (size_t column = 0; column < shape->outer * shape->inner; column++) {
        const size_t inner = shape->inner, outer = column / inner, offset = column %% inner;
        const int32_t *first = x + outer * shape->length * inner + offset;
        for (size_t i = 0; i < shape->length; i++) {
            size_t rank = 0;
            for (size_t j = 0; j < shape->length && rank < shape->k; j++)
                rank += first[j * inner] > first[i * inner] || (first[j * inner] == first[i * inner] && j %s i);
            const size_t at = (outer * shape->k + rank) * inner + offset;
            if (rank < shape->k) { %s }
        }
    }"""


@pytest.mark.parametrize("tie, status", [("<", "pass"), (">", "fail")])
def test_a_skeleton_with_two_outputs_is_checked_once_it_is_filled_in(tmp_path: Path, tie: str, status: str) -> None:
    scaffold(tmp_path, "topk", "--dtype", "i32")
    bodies = {
        "ref": TOP_K % ("<", "put(y, at, first[i * inner], 0, 0); put_indices(indices, at, (double)i, 0, 0);"),
        "neon": TOP_K % (tie, "y[at] = first[i * inner]; indices[at] = (int32_t)i;"),
    }
    for side, body in bodies.items():
        path = tmp_path / f"topk_i32_{side}.c"
        write(path, re.sub(r"// OPCOV_TODO.*", lambda _: body, path.read_text()))
    kernel = check_one(tmp_path, ".")
    assert kernel["status"] == status and (status == "pass" or kernel["failure"]["detail"] == "indices is wrong")
