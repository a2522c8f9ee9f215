"""scaffold and check, given a fit report or shapes of the user's own."""

import json
from pathlib import Path
from typing import Any

import pytest
from kernel_support import Planted, check_one, planted_folder
from support import opcov, write


def node(op: str, inputs: list[Any], output: Any, verdict: str = "fails", **attributes: Any) -> Any:
    operands = [{"dtype": dtype, "shape": shape} for dtype, shape in [*inputs, output]]
    return {"op": op, "spelling": op, "inputs": operands[:-1], "outputs": operands[-1:], "attributes": attributes,
            "backends": {"npu": {"verdict": verdict}, "cpu": {"verdict": "runs"}}}


def write_fit(folder: Path, dialect: str, *nodes: Any) -> None:
    write(folder / "fit.json", json.dumps({"schema": 1, "models": [{"file": "m", "dialect": dialect, "nodes": nodes}]}))


def written(folder: Path, *arguments: str) -> dict[str, list[str]]:
    opcov(folder, "scaffold", "--from=fit.json", "--out=k", *arguments)
    kernels = json.loads((folder / "k/opcov_manifest.json").read_text())["kernels"]
    return {f"{kernel['op']}_{kernel['dtype']}": kernel.get("shapes", []) for kernel in kernels}


def test_only_what_fails_is_written_in_its_own_type(tmp_path: Path) -> None:
    write_fit(
        tmp_path, "tflite",
        node("quantize", [("f32", [1, 10])], ("qs8", [1, 10])),
        node("fully_connected", [("qs8", [1, 2, 32]), ("qs8", [12, 64]), ("i32", [12])], ("qs8", [1, 12]),
             fused_activation_function="RELU"),
        node("add", [("q8", [4]), ("q8", [4])], ("q8", [4]), fused_activation_function="RELU6"),
        node("embedding", [("i32", [3]), ("f16", [9, 4])], ("f16", [3, 4])),
        node("argmax", [("q8", [1, 12])], ("i64", [1])),
        node("select", [("bool", [3]), ("i32", [3]), ("i32", [3])], ("i32", [3])),
        node("reshape", [("qs8", [1, 12])], ("qs8", [12])),
        node("tanh", [("f64", [1])], ("f64", [1])),
        node("relu", [("f32", [1])], ("f32", [1]), "runs"),
        node("elu", [("f32", [1])], ("f32", [1]), "depends"),
    )
    said = opcov(tmp_path, "scaffold", "--from=fit.json", "--out=k").stderr
    assert all(words in said for words in ["reshape moves no data", "tanh has no f64 kernel", "left out 1 node"])
    assert written(tmp_path) == {
        "quantize_qs8": ["count=10"], "fully_connected_qs8": ["m=1,n=12,k=64"], "embedding_f16": [],
        "argmax_q8": ["outer=1,length=12,inner=1"], "select_i32": [], "add_q8": [], "relu6_q8": [],
    }
    assert {"relu_f32", "elu_f32"} < written(tmp_path, "--every-node").keys()
    assert "no gaps" in opcov(tmp_path, "scaffold", "--from=fit.json", "--backend=cpu", "--out=none").stderr


def test_a_family_is_narrowed_and_its_layout_turned(tmp_path: Path) -> None:
    write_fit(tmp_path, "onnx", node("conv", [("f32", [None, 8, 10, 12]), ("f32", [16, 1, 3, 5])],
                                     ("f32", [None, 16, 5, 8]), group=8, strides=[2, 1], pads=[1, 0, 1, 0]))
    [[name, [shape]]] = written(tmp_path).items()
    assert name == "depthwise_conv2d_f32"
    assert {"multiplier=2", "channels=8", "height=10", "width=12", "kernel_height=3", "kernel_width=5",
            "stride_height=2", "stride_width=1", "pad_top=1", "pad_left=0"} < set(shape.split(","))


@pytest.mark.parametrize("alpha, wanted", [(1, {"fully_connected_f32": ["m=2,n=5,k=3"]}), (0.5, {})])
def test_only_a_plain_gemm_is_a_layer(tmp_path: Path, alpha: float, wanted: Any) -> None:
    inputs = [("f32", [2, 3]), ("f32", [5, 3])]
    write_fit(tmp_path, "onnx", node("gemm", inputs, ("f32", [2, 5]), transB=1, alpha=alpha))
    assert written(tmp_path) == wanted


ODD = Planted("one odd shape", "max", "accuracy", """
    SOUND;
    if (shape->outer * 1000003 + shape->length * 1009 + shape->inner == 13054634) y[0] += 1;""")


@pytest.mark.slow
def test_a_shape_that_only_the_user_has(tmp_path: Path) -> None:
    planted_folder(tmp_path, ODD)
    write_fit(tmp_path, "tflite", node("max", [("f32", [13, 54, 109])], ("f32", [13, 109]), "runs"))
    assert check_one(tmp_path, ".")["status"] == "pass"
    assert check_one(tmp_path, ".", "--from=fit.json")["status"] == "fail"
    failure = check_one(tmp_path, ".", "--shape=reduce_max:outer=13,length=54,inner=109")["failure"]
    assert failure["repeat"].endswith("--shape='outer=13,length=54,inner=109'")


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape, cause",
    [("count=3,lenght=4", 'no "lenght", only count, to'), ("relu:n=3", "for none"), ('count="3"', "is no shape")],
)
def test_a_bad_shape_is_refused(tmp_path: Path, shape: str, cause: str) -> None:
    opcov(tmp_path, "scaffold", "cast", "--out=.")
    assert cause in opcov(tmp_path, "check", ".", f"--shape={shape}", status=2).stderr
