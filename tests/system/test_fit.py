"""The verdicts of `opcov fit`, what they add up to, its gate and its formats."""

import json
from pathlib import Path
from typing import Any

import pytest
from model_files import BOOL, F16, F32, chain, fit, node, nodes_of, onnx_bytes, small_tflite, value, workload
from onnx import helper
from support import ODD_BACKEND, OPS, SOURCE, assert_refused, backend_source, opcov, write
from test_schemas import faults

X = [value("x", F32, [1, 8])]


def verdicts(folder: Path, model: bytes) -> list[str]:
    return [each["backends"]["npu"]["verdict"] for each in nodes_of(folder, model)]


def summary(folder: Path, model: bytes) -> Any:
    return fit(folder, model)["models"][0]["summary"]["npu"]


def test_a_missing_op_fails_and_cuts_the_graph(project: Path) -> None:
    report = fit(project, chain("Relu Neg Exp Tanh Sinh"))
    [model] = report["models"]
    assert model["summary"]["npu"] == {
        "percent": 60,
        "runs": 3,
        "depends": 0,
        "unknown": 0,
        "fails": 2,
        "crashes": 0,
        "partitions": 2,
    }
    relu, neg = (each["backends"]["npu"] for each in model["nodes"][:2])
    assert (relu["verdict"], relu["evidence"][0]["file"], relu["evidence"][0]["line"]) == ("runs", "npu/ops.c", 7)
    assert (neg["verdict"], neg["cause"], neg["reason"]) == ("fails", "op", "the backend lacks Neg")
    assert faults("fit", report) == []


def test_gaps_are_ranked_across_models_by_nodes_and_then_by_partitions_joined(project: Path) -> None:
    report = fit(project, chain("Sinh Relu Neg Relu Erf"), chain("Erf Relu Cos Cos"), chain("Relu Erf Relu"))
    assert [(gap["op"], gap["nodes"], gap["models"], gap["partitions_joined"]) for gap in report["gaps"]] == [
        ("erf", 3, 3, 1),
        ("cos", 2, 1, 0),
        ("neg", 1, 1, 1),
        ("sinh", 1, 1, 0),
    ]


@pytest.mark.parametrize(
    "nodes, partitions",
    [
        # A path around the gap does not join the two sides: the second waits for the gap.
        ([node("Relu", "x", "a"), node("Neg", "a", "b"), node("Add", "a b", "c")], 2),
        # A gap on a side branch cuts nothing, wherever it stands in the file.
        ([node("Relu", "x", "a"), node("Neg", "x", "b"), node("Exp", "a", "c")], 1),
        ([node("Add", "a b", "c"), node("Neg", "a", "b"), node("Relu", "x", "a")], 2),
        ([node("Relu", "x", "a"), node("Constant", "", "k", value_float=1.0), node("Add", "a k", "c")], 1),
        ([node("Neg", "x", "a")], 0),
    ],
)
def test_partitions_follow_the_tensors(project: Path, nodes: list[Any], partitions: int) -> None:
    assert summary(project, onnx_bytes(nodes, X))["partitions"] == partitions


def test_a_subgraph_is_cut_on_its_own_and_its_node_waits_for_what_it_reads(project: Path) -> None:
    branch = helper.make_graph([node("Exp", "a", "t")], "branch", [], [value("t", F32, None)])
    nodes = [
        node("Relu", "x", "a"),
        node("If", "c", "y", then_branch=branch, else_branch=branch),
        node("Relu", "y", "z"),
    ]
    assert summary(project, onnx_bytes(nodes, [*X, value("c", BOOL, [])]))["partitions"] == 4


def test_a_call_fares_as_its_function_does_and_is_not_counted(project: Path) -> None:
    opsets = [helper.make_opsetid("", 17)]
    functions = [
        helper.make_function("local", name, ["a"], ["b"], [node(op, "a", "b", domain=domain)], opsets)
        for name, op, domain in [("Good", "Exp", ""), ("Bad", "Neg", ""), ("Outer", "Bad", "local")]
    ]
    model = onnx_bytes(
        [node("Good", "x", "y", domain="local"), node("Outer", "y", "z", domain="local")], X, functions=functions
    )
    assert verdicts(project, model) == ["runs", "runs", "fails", "fails", "fails"]
    assert [(gap["op"], gap["nodes"]) for gap in fit(project, model)["gaps"]] == [("neg", 1)]


def test_a_custom_op_is_not_the_standard_op_of_its_name(project: Path) -> None:
    write(project / "npu/ops.c", backend_source([*OPS, "beam_form"]))
    nodes = [node("Relu", "x", "y", domain="com.acme"), node("BeamForm", "y", "z", domain="com.acme")]
    assert verdicts(project, onnx_bytes(nodes, X)) == ["fails", "runs"]
    assert verdicts(project, small_tflite())[2] == "runs"


def test_ops_join_across_dialects(project: Path) -> None:
    write(project / "npu/ops.c", backend_source([*OPS, "conv_2d", "max_pool_2d", "fully_connected", "reduce_max"]))
    inputs = [
        value("x", F32, [1, 4, 8, 8]),
        value("row", F32, [1, 4, 8]),
        value("w", F32, [4, 4, 1, 1]),
        value("thin", F32, [4, 1, 3, 3]),
        value("any", F32, None),
    ]
    cases = [
        (node("Conv", "x w", "a"), "runs"),
        (node("Conv", "x thin", "b", group=4), "fails"),
        (node("Conv", "row any", "c"), "fails"),
        (node("Conv", "any any", "d"), "depends"),
        (node("MaxPool", "x", "e"), "runs"),
        (node("MaxPool", "row", "f"), "fails"),
        (node("Gemm", "any any", "g"), "depends"),
        (node("Max", "x x", "h"), "fails"),
    ]
    assert verdicts(project, onnx_bytes([each for each, _ in cases], inputs)) == [verdict for _, verdict in cases]
    write(project / "npu/ops.c", backend_source([*OPS, "conv"]))
    assert verdicts(project, small_tflite())[:2] == ["runs", "fails"]


def test_an_op_with_modes_may_stand_for_each_of_them(project: Path) -> None:
    write(project / "npu/ops.c", backend_source([*OPS, "pool", "reduction"]))
    model = chain("MaxPool GlobalAveragePool ReduceMean ArgMax")
    assert verdicts(project, model) == ["depends", "depends", "depends", "fails"]


def test_a_kernel_in_the_runtimes_own_domain_may_get_the_node(project: Path) -> None:
    domains = dict.fromkeys(["Add", "Mul", "Relu", "Tanh", "Exp"], "kOnnxDomain")
    domains |= {"MaxPool": "kMSInternalNHWCDomain", "Sinh": "kMSDomain"}
    line = "ONNX_OPERATOR_KERNEL_EX({0}, {1}, 1, kNpuExecutionProvider, KernelDefBuilder(), {0});\n"
    (project / "npu/ops.c").unlink()
    write(project / "npu/ops.cc", '#include "onnx/defs.h"\n' + "".join(line.format(*each) for each in domains.items()))
    assert verdicts(project, chain("MaxPool Sinh")) == ["depends", "fails"]


def test_a_backend_that_never_says_f32_may_have_its_own_word(project: Path) -> None:
    typed = "if (node->inputs[0]->type != KIND_REAL) abort(); real_tanh(node);"
    write(project / "npu/ops.c", backend_source(OPS, {"tanh": typed}))
    assert verdicts(project, chain("Tanh")) == ["depends"]


def test_a_missing_dtype_is_told_from_a_missing_op(project: Path) -> None:
    typed = "switch (node->type) { case TYPE_F32: float_tanh(node); break; default: abort(); }"
    write(project / "npu/ops.c", backend_source(OPS, {"tanh": typed}))
    [gap] = fit(project, chain("Tanh Tanh", F16), chain("Tanh"))["gaps"]
    assert (gap["cause"], gap["lacks"], gap["nodes"], gap["reason"]) == ("dtype", "f16", 2, "input 0 is f16; takes f32")
    assert verdicts(project, workload([{"op": "Tanh"}, {"op": "Tanh", "outputs": [{"dtype": "f32"}]}])) == [
        "depends",
        "runs",
    ]


def test_the_gate(project: Path) -> None:
    typed = "switch (node->type) { case TYPE_F32: float_tanh(node); break; default: abort(); }"
    write(project / "npu/ops.c", backend_source(OPS[:-2], {"tanh": typed}))
    for name, model in [("fits", chain("Relu")), ("unsure", workload([{"op": "Tanh"}])), ("fails", chain("Neg"))]:
        (project / name).write_bytes(model)
    cases = [(["fits"], (0, 0)), (["fits", "unsure"], (0, 1)), (["fits", "fails"], (1, 1))]
    for models, statuses in cases:
        opcov(project, "fit", *models)
        for gate, status in zip(["fails", "depends"], statuses):
            done = opcov(project, "fit", *models, "--fail-on", gate, status=status)
    assert "1 node of fails on npu, such as Neg: the backend lacks Neg" in done.stderr
    opcov(project, "fit", "fails", "--fail-on", "fails", "--only-backend", "cpu")
    write(
        project / "opcov.json", json.dumps({"waivers": [{"op": "neg", "backend": "npu", "reason": "left to the CPU"}]})
    )
    assert "waived: left to the CPU" in opcov(project, "fit", "fails", "--fail-on", "fails").stdout


def test_the_arguments(project: Path) -> None:
    (project / "m.onnx").write_bytes(chain("Relu"))
    assert "project/m.onnx: 1 node" in opcov(project.parent, "fit", "project/m.onnx", "project").stdout
    refused: list[tuple[list[str], str]] = [
        ([], "name a model"),
        (["."], "name a model"),
        (["cpu", "m.onnx"], "cpu: this is a folder"),
        (["m.onnx", "--fail-on", "fail"], 'did you mean "fails"'),
        (["m.onnx", "--only-backend", "gpu"], "gpu"),
        (["m.onnx", "-o", "m.onnx"], "m.onnx"),
    ]
    for arguments, cause in refused:
        assert_refused(opcov(project, "fit", *arguments, status=2), cause)
    assert (project / "m.onnx").read_bytes() == chain("Relu")


def test_names_stay_text_in_every_format(odd_project: Path) -> None:
    odd = "</script><b>|\x1b[2J`\n"
    (odd_project / "m.onnx").write_bytes(onnx_bytes([node(odd, "x", "y", name=odd, **{odd: odd})], X))
    opcov(odd_project, "fit", "m.onnx", "-o", "r.txt", "-o", "r.md", "-o", "r.json", "-o", "r.html")
    text, markdown, report, page = ((odd_project / f"r.{end}").read_text() for end in ["txt", "md", "json", "html"])
    assert "\x1b" not in text + markdown and page.count("</script>") == 2 and "<script>alert" not in markdown + page
    [only] = json.loads(report)["models"][0]["nodes"]
    assert (only["spelling"], only["attributes"], list(only["backends"])) == (odd, {odd: odd}, ["cpu", ODD_BACKEND])


def test_the_example_meets_the_schemas() -> None:
    example = SOURCE / "examples/keyword-spotter"
    done = opcov(example, "fit", "model/spotter.onnx", "model/half-workload.json", "--format", "json")
    assert faults("fit", json.loads(done.stdout)) == []
    assert faults("workload", json.loads((example / "model/half-workload.json").read_text())) == []


@pytest.mark.slow
def test_the_page_opens_a_node_s_reason(browser: Any, project: Path) -> None:
    from chromium import assert_readable, emulate, is_in_view
    from selenium.webdriver.common.keys import Keys

    (project / "short.onnx").write_bytes(chain("Relu Neg Exp"))
    (project / "long.onnx").write_bytes(chain("Relu " * 2001 + "Sinh Relu"))
    opcov(project, "fit", "short.onnx", "long.onnx", "--link-base", "tree", "-o", "fit.html")
    browser.get((project / "fit.html").as_uri())
    cpu, npu, _, long = browser.find_elements("css selector", ".strip")
    panel = browser.find_element("id", "evidence")
    assert (cpu.text.split(), npu.text.split()) == (["✓", "✓", "✓"], ["✓", "✕", "✓"])
    npu.find_element("css selector", ".fails").click()
    assert (
        panel.text.startswith("Neg on npu fails\nnode 1, n1, opset 17\nthe backend lacks Neg")
        and "f32 [1, 8]" in panel.text
    )
    browser.switch_to.active_element.send_keys(Keys.UP)
    browser.switch_to.active_element.send_keys(Keys.END)
    assert panel.text.startswith("Exp on cpu runs")
    assert panel.find_element("tag name", "a").get_dom_attribute("href") == "tree/cpu/ops.c#L10"
    for width, scheme in [(1400, "light"), (380, "dark")]:
        with emulate(browser, width, scheme):
            browser.execute_script("document.querySelector('#evidence button').click()")
            long.find_element("css selector", ".fails").click()
            assert "node 2001" in panel.text and is_in_view(browser, "#reason")
            assert_readable(browser)
    assert browser.get_log("browser") == []


DELEGATE = """#include "tensorflow/lite/builtin_ops.h"
bool supports(const TfLiteRegistration *registration, const TfLiteNode *node, TfLiteContext *context) {
  const TfLiteTensor &input = context->tensors[node->inputs->data[0]];
  switch (registration->builtin_code) {
    case kTfLiteBuiltinConv2d: {
      const auto *params = reinterpret_cast<const TfLiteConvParams *>(node->builtin_data);
      if (!IsConstantTensor(&context->tensors[node->inputs->data[1]])) return false;
      if (params->stride_width > STRIDE) return false;
      return input.type == kTfLiteInt8 && params->padding == kTfLitePaddingValid;
    }
    case kTfLiteBuiltinSoftmax: case kTfLiteBuiltinAdd: case kTfLiteBuiltinMul: return true;
    default: return false;
  }
}
static void emit(Graph *graph, TfLiteNode *node) { graph->layers.push_back(MakeLayer(node)); }
TfLiteStatus add_node(Graph *graph, const TfLiteRegistration *registration, TfLiteNode *node, TfLiteContext *context) {
  switch (registration->builtin_code) {
    case kTfLiteBuiltinSoftmax:
      if (context->tensors[node->inputs->data[0]].type != kTfLiteFloat32) abort();
      emit(graph, node); break;
    case kTfLiteBuiltinConv2d: case kTfLiteBuiltinAdd: case kTfLiteBuiltinMul: emit(graph, node); break;
    default: return kTfLiteError;
  }
  return kTfLiteOk;
}
"""


@pytest.mark.parametrize("stride, verdict, line", [(2, "runs", 21), (1, "fails", 8)])
def test_a_delegate_s_checks_are_decided_for_a_tflite_model(
    tmp_path: Path, stride: int, verdict: str, line: int
) -> None:
    write(tmp_path / "npu/delegate.cc", DELEGATE.replace("STRIDE", str(stride)))
    conv, softmax = (each["backends"]["npu"] for each in nodes_of(tmp_path, small_tflite())[:2])
    assert (conv["verdict"], conv["evidence"][0]["line"]) == (verdict, line)
    assert (softmax["verdict"], softmax["crashes"], softmax["evidence"][0]["line"]) == ("fails", True, 19)
