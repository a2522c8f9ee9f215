"""What `opcov fit` reads from .onnx and .tflite files and from workloads."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import onnx
import pytest
from model_files import (
    BOOL,
    F16,
    F32,
    I64,
    chain,
    node,
    nodes_of,
    onnx_bytes,
    small_tflite,
    tflite_bytes,
    tflite_operator,
    tflite_tensor,
    value,
    workload,
)
from onnx import helper
from support import OPCOV, SOURCE, assert_refused, opcov, run


def typed(operand: Any) -> Any:
    return operand and (operand.get("dtype"), operand.get("shape"))


def refusal(folder: Path, name: str, contents: bytes) -> Any:
    (folder / name).write_bytes(contents)
    return opcov(folder, "fit", name, status=2)


def test_an_onnx_node_is_read_whole(project: Path) -> None:
    nodes = [
        node("Conv", "x w -", "y", name="première", strides=[2, -1], auto_pad="VALID", group=0),
        node("FastGelu", "y", "z", domain="com.microsoft"),
        node("Max", "z z", "m", domain="com.acme", gain=0.1, blob="x" * 5000, many=list(range(99))),
    ]
    weights = helper.make_tensor("w", F16, [4, 3, 1, 1], bytes(24), raw=True)
    conv, gelu, custom = nodes_of(project, onnx_bytes(nodes, [value("x", F16, ["n", 3, 8, 8])], [weights], 13))
    assert (conv["name"], conv["op"], conv["spelling"], conv["domain"], conv["opset"]) == (
        "première",
        "conv",
        "Conv",
        "",
        13,
    )
    assert conv["inputs"] == [
        {"dtype": "f16", "shape": [None, 3, 8, 8], "constant": False},
        {"dtype": "f16", "shape": [4, 3, 1, 1], "constant": True},
        None,
    ]
    assert conv["attributes"] == {"auto_pad": "VALID", "group": 0, "strides": [2, -1]}
    assert (gelu["op"], gelu["opset"], typed(gelu["outputs"][0])) == ("gelu_tanh", 1, ("f16", [None] * 4))
    assert custom["op"] == "com_acme_max" and typed(custom["outputs"][0]) == (None, None)
    assert custom["attributes"] == {"blob": None, "gain": 0.1, "many": None}


def test_types_and_ranks_are_carried_through_a_computed_shape(project: Path) -> None:
    nodes = [
        node("Shape", "x", "s"),
        node("Constant", "", "zero", value_int=0),
        node("Gather", "s zero", "n"),
        node("Constant", "", "axes", value_ints=[0]),
        node("Unsqueeze", "n axes", "n1"),
        node("Concat", "n1 n1 n1", "shape", axis=0),
        node("Reshape", "x shape", "r"),
        node("Cast", "r", "h", to=F16),
        node("Greater", "h h", "b"),
        node("Mystery", "h", "u", domain="com.acme"),
        node("Relu", "u", "v"),
    ]
    found = nodes_of(project, onnx_bytes(nodes, [value("x", F32, ["n", 4])]))
    assert [typed(each["outputs"][0]) for each in found[5:]] == [
        ("i64", [3]),
        ("f32", [None] * 3),
        ("f16", [None] * 3),
        ("bool", [None] * 3),
        (None, None),
        (None, None),
    ]


def test_what_is_inferred_agrees_with_the_outputs_that_onnx_s_own_tests_declare(project: Path) -> None:
    declared = {}
    for path in sorted(Path("/usr/share/libonnx-testdata/data").glob("[np]*/*/model.onnx")):
        model = onnx.load(str(path))
        writers = {
            name: (index, slot) for index, each in enumerate(model.graph.node) for slot, name in enumerate(each.output)
        }
        if any(attribute.HasField("g") for each in model.graph.node for attribute in each.attribute):
            continue
        declared[path.parent.name] = [
            (*writers[output.name], output.type.tensor_type)
            for output in model.graph.output
            if output.name in writers and output.type.HasField("tensor_type")
        ]
        bare = onnx.ModelProto.FromString(model.SerializeToString())
        bare.graph.ClearField("output")
        (project / path.parent.name).write_bytes(bare.SerializeToString())
    dtypes = json.loads((SOURCE / "rules/models/onnx.json").read_text())["dtypes"]
    total = with_dtype = with_rank = 0
    for model in json.loads(opcov(project, "fit", *declared, "--format", "json").stdout)["models"]:
        for index, slot, wanted in declared[model["file"]]:
            dtype, shape = typed(model["nodes"][index]["outputs"][slot])
            sizes = [dim.dim_value for dim in wanted.shape.dim]
            assert dtype in [None, dtypes[wanted.elem_type]], model["file"]
            assert shape is None or [size or got for size, got in zip(shape, sizes, strict=True)] == sizes, model[
                "file"
            ]
            total, with_dtype, with_rank = total + 1, with_dtype + (dtype is not None), with_rank + (shape is not None)
    assert total > 1000 and with_dtype > 0.98 * total and with_rank > 0.75 * total


def test_subgraphs_follow_their_node_and_see_outer_tensors(project: Path) -> None:
    def branch(op: str) -> Any:
        return helper.make_graph([node(op, "x", "t")], op, [], [helper.make_empty_tensor_value_info("t")])

    nodes = [node("If", "c", "y", else_branch=branch("Neg"), then_branch=branch("Exp")), node("Relu", "y", "z")]
    found = nodes_of(project, onnx_bytes(nodes, [value("x", F16, [2]), value("c", BOOL, [])]))
    assert [(each["spelling"], each.get("parent")) for each in found] == [
        ("If", None),
        ("Neg", 0),
        ("Exp", 0),
        ("Relu", None),
    ]
    assert [typed(each["inputs"][0]) for each in found[1:]] == [("f16", [2]), ("f16", [2]), ("f16", [None])]


def function(name: str, nodes: list[Any]) -> Any:
    return helper.make_function("local", name, ["a"], ["b"], nodes, [helper.make_opsetid("", 16)], ["slope"])


def test_a_function_is_read_at_each_call_with_that_call_s_types_and_attributes(project: Path) -> None:
    leaky = node("LeakyRelu", "a", "b")
    leaky.attribute.add(name="alpha", ref_attr_name="slope", type=onnx.AttributeProto.FLOAT)
    nodes = [
        node("Act", "x", "y", domain="local", slope=0.5),
        node("Cast", "y", "h", to=F16),
        node("Act", "h", "z", domain="local"),
    ]
    found = nodes_of(project, onnx_bytes(nodes, [value("x", F32, [2])], functions=[function("Act", [leaky])]))
    assert [(each["spelling"], each.get("role"), each["inputs"][0]["dtype"]) for each in found] == [
        ("Act", "call", "f32"),
        ("LeakyRelu", None, "f32"),
        ("Cast", None, "f32"),
        ("Act", "call", "f16"),
        ("LeakyRelu", None, "f16"),
    ]
    assert (found[1]["attributes"], found[4]["attributes"], found[1]["opset"]) == ({"alpha": 0.5}, {}, 16)


def test_a_function_that_calls_itself_is_refused(project: Path) -> None:
    again = [node("Act", "a", "b", domain="local")]
    assert_refused(
        refusal(project, "m.onnx", onnx_bytes(again, [], functions=[function("Act", again)])), "calls itself"
    )


def test_weights_cost_no_memory_and_external_ones_need_not_exist(project: Path) -> None:
    def header(field: int, size: int) -> bytes:
        return bytes([field << 3 | 2, *(size >> shift & 127 | 128 for shift in range(0, 28, 7)), size >> 28])

    size, away = 3 << 30, onnx.TensorProto(name="e", data_type=I64, dims=[2], data_location=onnx.TensorProto.EXTERNAL)
    away.external_data.add(key="location", value="absent.bin")
    tensor = onnx.TensorProto(name="w", data_type=F32, dims=[size // 4]).SerializeToString() + header(9, size)
    graph = helper.make_graph([node("Reshape", "w e", "y")], "main", [], [], [away]).SerializeToString()
    graph += header(5, len(tensor) + size) + tensor
    with open(project / "big.onnx", "wb") as file:
        file.write(onnx.ModelProto(ir_version=8, opset_import=[helper.make_opsetid("", 17)]).SerializeToString())
        file.write(header(7, len(graph) + size) + graph)
        file.truncate(file.tell() + size)
    with subprocess.Popen(
        [OPCOV, "fit", "big.onnx", "--format", "json"], cwd=project, stdout=subprocess.PIPE
    ) as process:
        report = json.loads(process.stdout.read() if process.stdout else "")
        usage = os.wait4(process.pid, 0)[2]
    assert typed(report["models"][0]["nodes"][0]["outputs"][0]) == ("f32", [None, None])
    assert usage.ru_maxrss < 1 << 20


def test_a_tflite_model_is_read_whole(project: Path) -> None:
    conv, softmax, custom, gelu = nodes_of(project, small_tflite())
    assert [each["spelling"] for each in [conv, softmax, custom, gelu]] == ["CONV_2D", "SOFTMAX", "Beamform", "GELU"]
    assert (conv["name"], conv["op"], conv["version"], softmax["version"], gelu["graph"]) == ("conv", "conv2d", 3, 1, 1)
    assert conv["inputs"] == [
        {
            "dtype": "qs8",
            "shape": [None, 9, 9, 1],
            "constant": False,
            "quantization": {"scale": 0.5, "zero_point": -3, "channels": 1},
        },
        {
            "dtype": "qs8",
            "shape": [2, 3, 3, 1],
            "constant": True,
            "quantization": {"scale": 0.25, "zero_point": -3, "channels": 2},
        },
        None,
    ]
    assert (
        conv["attributes"].items()
        >= {"padding": "VALID", "stride_w": 2, "fused_activation_function": "RELU6", "dilation_h_factor": 1}.items()
    )
    assert typed(gelu["inputs"][0]) == ("f32", None)


def test_an_op_newer_than_opcov_is_unknown(project: Path) -> None:
    model = tflite_bytes([{3: ("Int32", 999)}], [([tflite_tensor("x", 0, [1])], [tflite_operator(0, [0], [0])])])
    assert nodes_of(project, model)[0]["backends"]["npu"]["verdict"] == "unknown"


@pytest.mark.parametrize(
    "name, model", [("m.onnx", chain("Relu Exp")), ("m.tflite", small_tflite())], ids=["onnx", "tflite"]
)
def test_a_truncated_model_is_said_to_be(project: Path, name: str, model: bytes) -> None:
    for size in [*range(1, len(model) - 8, len(model) // 16), len(model) - 6]:
        assert_refused(refusal(project, name, model[:size]), "truncated")


@pytest.mark.parametrize(
    "name, contents, cause",
    [
        ("m.onnx", b"", "m.onnx: the file is empty"),
        ("m.onnx", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull"),
        (
            "m.gguf",
            b"GGUF\x03\0\0\0",
            'holds weights and no graph; list the nodes in a workload instead, such as {"schema"',
        ),
        ("m.onnx", b"PK\x03\x04", "zip archive"),
        ("m.tflite", b"<!DOCTYPE html>", "web page"),
        ("m.tflite", b"just some text", "lacks the identifier TFL3"),
        ("m.safetensors", b'\x10\0\0\0\0\0\0\0{"w"', "safetensors"),
        ("m.pb", b"\x0a\x02\x0a\x00", "not an ONNX model"),
        ("m.tflite", tflite_bytes([{}], [([], [tflite_operator(0, [5], [])])]), "uses tensor 5 of 0"),
        ("m.tflite", tflite_bytes([], [([], [tflite_operator(0, [], [])])]), "uses op code 0 of 0"),
        ("w.json", b'{"schema": 2, "nodes": []}', "schema 2"),
        ("w.json", b'{"schema": 1, "backends": [], "ops": []}', "not a workload"),
        ("w.json", workload([], "onxx"), 'did you mean "onnx"'),
        (
            "w.json",
            workload([{"op": "Relu"}, {"op": "Relu", "inputs": [{"dtpye": "f16"}]}]),
            "w.json: nodes[1].inputs[0]: ",
        ),
        ("w.json", workload([{"op": "Relu", "inputs": [{"shape": [1.5]}]}]), "a size must be a whole number"),
        ("w.json", workload([{"op": "Relu", "opset": 0}]), '"opset" must be a whole number'),
        ("w.json", b'{"nodes": [{"op": "Relu"} {"op": "Abs"}]}', "w.json:1:27: not valid JSON"),
        ("w.json", b'{"nodes": [{"op": "Relu"}]', "not valid JSON"),
        ("w.json", b'{"nodes": []} {}', "w.json:1:15: not valid JSON"),
        ("w.json", b'{"nodes": [], 1: 2}', "not valid JSON"),
        ("w.json", b'{"nodes": [], "nodes": []}', 'the key "nodes" stands twice'),
        ("w.json", b'{"nodes": [{"op": "Relu", "op": "Abs"}]}', 'the key "op" stands twice'),
        ("w.json", b'{"nodes": [{"kind": "Relu"}], "schema": 2}', "has schema 2"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_a_file_that_is_no_model_is_named_for_what_it_is(project: Path, name: str, contents: bytes, cause: str) -> None:
    assert_refused(refusal(project, name, contents), cause)


def test_a_workload_reads_as_people_write_it(project: Path) -> None:
    nodes: list[dict[str, Any]] = [
        {"op": "GGML_UNARY_OP_GELU", "inputs": [{"dtype": "float16", "shape": [None, "n", 4]}, None, {"dtype": None}]},
        {"op": "MUL_MAT", "inputs": [{"dtype": "Q4_K"}], "attributes": {"on": True, "mixed": [1, 2.5]}},
    ]
    gelu, product = nodes_of(project, b"\xef\xbb\xbf\r\n" + workload(nodes, "GGML"))
    assert (gelu["op"], gelu["inputs"]) == ("gelu_tanh", [{"dtype": "f16", "shape": [None, None, 4]}, None, {}])
    assert (product["inputs"], product["attributes"]) == ([{"dtype": "q4_k"}], {"on": True, "mixed": [1, 2.5]})


def test_a_workload_may_give_its_dialect_last(project: Path) -> None:
    text = b'{"nodes": [{"op": "Softmax", "inputs": [{"dtype": "f16"}]}], "opset": 11, "dialect": "onnx"}'
    [softmax] = nodes_of(project, text)
    assert (softmax["opset"], softmax["domain"]) == (11, "")


def test_a_long_report_is_the_same_in_a_pipe_and_in_a_file(project: Path) -> None:
    (project / "w.json").write_bytes(workload([{"op": "Relu", "name": f"n{i}"} for i in range(3000)]))
    piped = opcov(project, "fit", "w.json", "--format=json", "--format=json=fit.json").stdout
    assert piped == (project / "fit.json").read_text()
    assert [each["name"] for each in json.loads(piped)["models"][0]["nodes"]] == [f"n{i}" for i in range(3000)]


def test_the_example_s_model_is_what_its_script_writes(tmp_path: Path) -> None:
    folder = SOURCE / "examples/keyword-spotter/model"
    run(tmp_path, sys.executable, folder / "write_model.py", "written.onnx")
    assert (tmp_path / "written.onnx").read_bytes() == (folder / "spotter.onnx").read_bytes()
