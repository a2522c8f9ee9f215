"""What a scan takes from the command line, opcov.json and the folder's layout."""

import json

import pytest
from support import OPS, assert_refused, backend_source, commit, opcov, scan, scan_json, source_of_tests, write


def bare_scan(folder, *arguments):
    return json.loads(opcov(folder, "scan", "--format", "json", *arguments).stdout)


def cell(report, op, backend="npu"):
    return next(row for row in report["ops"] if row["name"] == op)["backends"][backend]


def test_backends_and_tests_are_found(tmp_path):
    write(tmp_path / "src/backends/cpu/ops.c", backend_source(OPS))
    write(tmp_path / "src/backends/orca/ops.c", backend_source(OPS[:2]))
    write(tmp_path / "src/backends/orca/ops_test.c", backend_source(OPS))
    write(tmp_path / "src/backends/logging/log.c", "void say(const char *text) { puts(text); }")
    write(tmp_path / "src/backends/orca_common/ops.c", backend_source(OPS))
    write(tmp_path / "third_party/backends/gpu/ops.c", backend_source(OPS))
    write(tmp_path / "python/test_ops.py", source_of_tests(OPS))
    report = bare_scan(tmp_path)
    assert [(backend["name"], round(backend["coverage"])) for backend in report["backends"]] == [
        ("cpu", 100),
        ("orca", 17),
    ]
    assert report["test_count"] == len(OPS)


def test_a_lone_backends_name_does_not_depend_on_the_checkout(tmp_path):
    write(tmp_path / "orca/src/kernels/ops.c", backend_source(OPS))
    write(tmp_path / "orca/examples/ops.c", backend_source(["cos", "sin", "tan", *OPS]))
    report = bare_scan(tmp_path / "orca")
    assert [backend["name"] for backend in report["backends"]] == ["backend"] and len(report["ops"]) == len(OPS)


@pytest.mark.parametrize("in_repository", [False, True])
def test_ignored_files_are_left_out_unless_named(project, in_repository):
    write(project / ".gitignore", "*.gen.c\n")
    write(project / "npu/.gitignore", "!kept.gen.c\n")
    write(project / "npu/kept.gen.c", backend_source(["neg"]))
    write(project / "npu/stale.gen.c", backend_source(["sinh"]))
    if in_repository:
        commit(project)
    report = scan_json(project)
    assert (cell(report, "neg")["status"], cell(report, "sinh")["status"]) == ("supported", "missing")
    assert cell(scan_json(project, "--backend", "npu=npu/stale.gen.c"), "sinh")["status"] == "supported"


@pytest.mark.parametrize(
    "pattern, status",
    [("old", "missing"), ("npu/old/", "missing"), ("**/m?re.*", "missing"), ("/old", "supported"), ("ld", "supported")],
)
def test_exclude(project, pattern, status):
    write(project / "npu/old/more.c", backend_source(["neg"]))
    assert cell(scan_json(project, "--exclude", pattern), "neg")["status"] == status


def test_a_value_is_split_at_commas_unless_it_is_a_path(project):
    write(project / "a,b/ops.c", backend_source(OPS[:5]))
    report = bare_scan(project, "--backend", "odd=a,b", "--backend", f"both=npu,{project / 'cpu'}")
    assert cell(report, "add", "odd")["evidence"][0]["file"] == "a,b/ops.c"
    assert cell(report, "neg", "both")["evidence"][0]["file"] == "cpu/ops.c"


def test_required_ops_come_from_a_file_or_a_standard(project):
    write(project / "ops.txt", "\ufeff# wanted\r\n\r\nSoftmax\r\n  my_own_op  \r\nRELU")
    rows = {row["name"] for row in scan_json(project, "--ops", "ops.txt")["ops"]}
    assert rows == {*OPS, "softmax", "my_own_op"}
    assert cell(scan_json(project, "--ops", "onnx"), "conv_transpose")["status"] == "missing"


def test_exact_names_keeps_synonyms_apart(project):
    write(project / "tests/test_more.py", source_of_tests(["logistic"]))
    assert "logistic" not in {row["name"] for row in scan_json(project)["ops"]}
    assert cell(scan_json(project, "--exact-names"), "logistic")["status"] == "missing"


def test_waivers_mark_what_they_match(project):
    waivers = [
        {"op": "Neg", "backend": "npu", "reason": "on the host"},
        {"op": "log", "finding": "untested", "reason": "by hand"},
        {"op": "add", "reason": "stale"},
    ]
    write(project / "opcov.json", json.dumps({"waivers": waivers}))
    report = scan_json(project)
    assert cell(report, "neg")["waiver"] == "on the host" and report["findings"][0]["waiver"] == "by hand"
    assert [waiver["needed"] for waiver in report["waivers"]] == [True, True, False]


def test_a_pack_of_ones_own_replaces_discovery(project):
    rule = {"id": "launch", "fact": "call", "name": "launch_{op}", "except": "add"}
    write(project / "own.json", json.dumps({"name": "own", "rules": [rule]}))
    report = scan_json(project, "--rules", "own.json")
    assert cell(report, "mul")["evidence"][0]["rule"] == "own/launch" and cell(report, "add")["status"] == "missing"


def test_init_keeps_an_existing_file(project):
    write(project / "opcov.json", "{}")
    assert_refused(opcov(project, "init", status=2), "--force")
    assert (project / "opcov.json").read_text() == "{}"
    opcov(project, "init", "--force")
    assert list(json.loads((project / "opcov.json").read_text())["backends"]) == ["cpu", "npu"]


def test_explain_shows_discarded_evidence(project):
    write(project / "npu/names.c", 'const char *op_name(int op) { switch (op) { case OP_NEG: return "neg"; } }')
    report = json.loads(opcov(project, "explain", "negative", "--format", "json").stdout)
    assert [row["name"] for row in report["ops"]] == ["neg"]
    assert [place["file"] for place in cell(report, "neg")["discarded"]] == ["npu/names.c"]


@pytest.mark.parametrize(
    "config, cause",
    [
        ({"backend": {}}, 'did you mean "backends"'),
        ({"schema": 2}, '"schema": 1'),
        ({"backends": {"npu": 3}}, "backends.npu must be"),
        ({"backends": {"npu": "gone"}}, "backends.npu: gone: no such file"),
        ({"backends": {"npu": {"paths": "npu", "dialect": "onx"}}}, 'did you mean "onnx"'),
        ({"packs": "gmml"}, 'did you mean "ggml"'),
        ({"rules": [{"fact": "case", "name": "OP_"}]}, 'rules[0]: "OP_" must hold {op}'),
        ({"rules": [{"fact": "cases", "name": "{op}"}]}, 'did you mean "case"'),
        ({"synonyms": {"sigm": 1}}, "synonyms.sigm"),
        ({"waivers": [{"op": "neg"}]}, '"reason"'),
        ({"waivers": [{"op": "neg", "reason": "x", "finding": "untest"}]}, 'did you mean "untested"'),
        ({"defines": "-fplugin=x"}, "NAME or NAME=VALUE"),
    ],
)
def test_a_bad_configuration_is_named(project, config, cause):
    write(project / "opcov.json", json.dumps(config))
    assert_refused(opcov(project, "scan", status=2), cause)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--backend npu", "NAME=PATH"),
        ("--backend dsp=gone", "gone: no such file"),
        ("--backend dsp=tests", "no C, C++, Python, Rust or YAML source"),
        ("--tests gone", "gone: no such file"),
        ("--ops gone.txt", "no such file"),
        ("--ops tflit", 'did you mean "tflite"'),
        ("--rules discovr", 'did you mean "discover"'),
        ("--exact-name", 'did you mean "--exact-names"'),
        ("-j -1", "--jobs"),
        ("gone", "no such folder"),
    ],
)
def test_bad_arguments_are_named(project, arguments, cause):
    assert_refused(scan(project, *arguments.split(), "-o", "report.json", status=2), cause)
    assert not (project / "report.json").exists()


def test_a_scan_that_finds_no_op_is_refused(tmp_path):
    write(tmp_path / "main.c", "int main(void) { return 0; }")
    assert_refused(opcov(tmp_path, "scan", status=2), "no op found")
