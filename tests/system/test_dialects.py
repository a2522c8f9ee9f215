"""A kernel computes what the backend's dialect means by the op. The values come from each dialect's spec or source."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from kernel_support import check, listed, scaffold
from reference_library import References, sizes
from support import SOURCE, opcov, write

MEANINGS = json.loads((SOURCE / "rules/kernels/meanings.json").read_text())
LRN = "local_response_normalization"
POOL_3_BY_2 = sizes(1, 1, 4, 1, 1, 3, 1, 1, 3, 1, 2, 1, 1, 0, 1) + struct.pack("i0N", 1)


def lrn(channels: int, size: int, alpha: float) -> bytes:
    return sizes(1, channels, size) + struct.pack("3f0N", alpha, 1, 1)


@pytest.mark.parametrize(
    "dialect, kernel, shape, x, wanted",
    [
        ("onnx", "quantize_qs8", struct.pack("Nfi", 3, 1, 0), [0.5, 2.5, -200], np.int8([0, 2, -128])),
        ("nnapi", "quantize_qs8", struct.pack("Nfi", 3, 1, 0), [0.5, 2.5, -200], np.int8([1, 3, -128])),
        ("ncnn", "quantize_qs8", struct.pack("Nfi", 3, 1, 0), [0.5, 2.5, -200], np.int8([1, 3, -127])),
        ("aten", f"{LRN}_f32", lrn(2, 2, 2), [1, 2], np.float32([1 / 2, 2 / 6])),
        ("onnx", f"{LRN}_f32", lrn(2, 2, 2), [1, 2], np.float32([1 / 6, 2 / 5])),
        ("tnn", f"{LRN}_f32", lrn(2, 2, 2), [1, 2], np.float32([1 / 2, 2 / 5])),
        ("ncnn", f"{LRN}_f32", lrn(2, 2, 2), [1, 2], np.float32([1 / 6, 2 / 6])),
        ("nnapi", f"{LRN}_f32", lrn(3, 3, 1), [1, 1, 1], np.float32([1 / 3, 1 / 4, 1 / 3])),
        ("onnx", "argmax_f32", sizes(1, 3, 1), [7, 1, 7], np.int32([0])),
        ("ggml", "argmax_f32", sizes(1, 3, 1), [7, 1, 7], np.int32([2])),
        ("aten", "avg_pool2d_f32", POOL_3_BY_2 + sizes(0, 0, 0), [1, 2, 3, 4], np.float32([1, 3, 2])),
        ("onnx", "avg_pool2d_f32", POOL_3_BY_2 + sizes(0, 1, 0), [1, 2, 3, 4], np.float32([1, 3, 2])),
        ("webnn", "l2_pool2d_f32", POOL_3_BY_2 + sizes(0, 0, 0), [3, 4, 0, 0], np.float32([5, 4, 0])),
        ("coreml", "l2_norm_f32", sizes(1, 1) + struct.pack("f0N", 16), [3], np.float32([0.6])),
        ("tflite", "resize_nearest_f32", sizes(1, 1, 2, 1, 1, 1, 0), [1, 2], np.float32([2])),
        ("onnx", "resize_nearest_f32", sizes(1, 1, 2, 1, 1, 1, 0), [1, 2], np.float32([1])),
        ("nnapi", "cast_f32", sizes(3, 5), [-7, 7.9, 300], np.uint8([0, 7, 255])),
    ],
)
def test_a_shaped_op(tmp_path: Path, dialect: str, kernel: str, shape: bytes, x: list[float], wanted: Any) -> None:
    op, dtype = kernel.rsplit("_", 1)
    references = References(tmp_path, op, "--dtype", dtype, "--dialect", dialect)
    got = references.call(kernel, shape, [np.array(x, np.float32)], wanted.shape, wanted.dtype)
    np.testing.assert_allclose(got, wanted, rtol=1e-6)
    assert all(f"// Dialect: {dialect}\n" in (tmp_path / f"{kernel}_{side}.c").read_text() for side in ["ref", "neon"])


@pytest.mark.parametrize(
    "dialect, kernel, inputs, wanted",
    [
        ("onnx", "div_i32", (-5, 2), -2),
        ("nnapi", "div_i32", (-5, 2), -3),
        ("ggml", "round_f32", (2.5,), 3),
        ("ncnn", "elu_f32", (-np.inf,), pytest.approx(-0.1)),
    ],
)
def test_an_elementwise_op(tmp_path: Path, dialect: str, kernel: str, inputs: tuple[float], wanted: Any) -> None:
    op, dtype = kernel.rsplit("_", 1)
    assert References(tmp_path, op, "--dtype", dtype, "--dialect", dialect).exact(kernel)(*inputs) == wanted


def test_the_meanings_name_known_dialects_and_are_in_the_manual(tmp_path: Path) -> None:
    page = (SOURCE / "docs/dialects.md").read_text()
    for meaning in MEANINGS:
        [row] = [line for line in page.splitlines()
                 if f"`{meaning['op']}`" in line and f"| {', '.join(meaning['dialects'])} |" in line]
        assert all((SOURCE / f"rules/dialects/{name}.json").exists() for name in meaning["dialects"]), row


def write_report(folder: Path, **dialects: str | None) -> None:
    backends = [{"name": name} | ({"dialect": dialect} if dialect else {}) for name, dialect in dialects.items()]
    rows = [{"name": op, "backends": {name: {"status": "missing"} for name in dialects}} for op in ["argmax", "relu"]]
    write(folder / "r.json", json.dumps({"schema": 1, "backends": backends, "ops": rows}))


def meanings(folder: Path) -> dict[str, Any]:
    kernels = json.loads((folder / "opcov_manifest.json").read_text())["kernels"]
    return {kernel["op"]: (kernel.get("dialect"), kernel.get("meaning")) for kernel in kernels}


def test_a_report_gives_the_dialect_unless_the_flag_does(tmp_path: Path) -> None:
    write_report(tmp_path, cpu=None, gpu="ggml")
    opcov(tmp_path, "scaffold", "--from=r.json", "--out=a")
    opcov(tmp_path, "scaffold", "--from=r.json", "--out=b", "--dialect=onnx")
    assert meanings(tmp_path / "a") == {"argmax": ("ggml", "last"), "relu": ("ggml", None)}
    assert meanings(tmp_path / "b") == {"argmax": ("onnx", None), "relu": ("onnx", None)}


def test_backends_that_disagree_must_be_chosen_between(tmp_path: Path) -> None:
    write_report(tmp_path, cpu="onnx", gpu="ggml")
    assert "--backend" in opcov(tmp_path, "scaffold", "--from=r.json", "--out=k", status=2).stderr
    assert not (tmp_path / "k").exists()
    opcov(tmp_path, "scaffold", "--from=r.json", "--out=k", "--backend=cpu")


def test_a_folder_refuses_a_second_meaning(tmp_path: Path) -> None:
    scaffold(tmp_path, "argmax", "relu", "--dialect=ggml")
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    for flag in ["--dtype=f32", "--dialect=onnx"]:
        said = opcov(tmp_path, "scaffold", "abs", "argmax", "--out=.", flag, status=2).stderr
        assert "argmax_f32 as ggml means it" in said
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
    scaffold(tmp_path, "relu", "--dialect=onnx")
    scaffold(tmp_path, "argmax", "--force")
    assert meanings(tmp_path)["argmax"] == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "dialect",
    [pytest.param(name, marks=[] if name == "ggml" else pytest.mark.long)
     for name in sorted({meaning["dialects"][0] for meaning in MEANINGS if "meaning" in meaning})],
)
def test_the_kernels_of_each_meaning_pass(tmp_path: Path, dialect: str) -> None:
    for meaning in MEANINGS:
        if meaning["dialects"][0] == dialect and "meaning" in meaning:
            dtypes = ",".join(listed(meaning.get("dtypes", "f32,i32,qs8")))
            scaffold(tmp_path, meaning["op"], "--dtype", dtypes, "--dialect", dialect)
    assert {kernel["status"] for kernel in check(tmp_path, ".")["kernels"]} == {"pass"}
