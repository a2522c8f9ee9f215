"""One odd file never stops a scan, and changes no cell except missing to unknown."""

import json
import os
import resource
import subprocess

import pytest
from support import BACKENDS, OPCOV, OPS, SOURCE, assert_refused, backend_source, opcov, scan, scan_json, write

UNDER_SANITIZER = b"__asan_init" in open(OPCOV, "rb").read() or b"__tsan_init" in open(OPCOV, "rb").read()


def cap_memory():
    if not UNDER_SANITIZER:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def capped_scan(project, *more):
    command = [OPCOV, "scan", *BACKENDS, "--format", "json", *more]
    return json.loads(subprocess.run(command, cwd=project, preexec_fn=cap_memory, stdout=-1, check=True).stdout)


def statuses(report):
    return {(op["name"], name): cell["status"] for op in report["ops"] for name, cell in op["backends"].items()}


def writes(data):
    return lambda path: path.write_bytes(data)


def include_cycle(path):
    write(path.with_name("list.inc"), 'KERNEL(one)\n#include "list.inc"\n')
    write(path, '#define KERNEL(name) name();\n#include "list.inc"\n')


DOUBLING = b"#define M0(x) x x\n" + b"".join(b"#define M%d(x) M%d(x) M%d(x)\n" % (i + 1, i, i) for i in range(60))
NOT_READ = ["neg", "sinh"]
IN_PART: list[str] = []
ODD_FILES = {
    "binary": (writes(b"\x7fELF\0\0\1" * 100), "binary", NOT_READ),
    "utf-16": (writes(backend_source(["neg"]).encode("utf-16")), "UTF-16", NOT_READ),
    "30 MB array": (writes(b"int weights[] = {" + b"0x12, " * 5_000_000 + b"};"), "limit", NOT_READ),
    "named pipe": (os.mkfifo, "regular file", NOT_READ),
    "link to itself": (lambda path: path.symlink_to(path.name), "symbolic links", NOT_READ),
    "link to its folder": (lambda path: path.symlink_to("."), "a link to a folder", IN_PART),
    "nested braces": (writes(b"void f() " + b"{" * 200_000 + b"}" * 200_000), "nest deeper", IN_PART),
    "nested #if": (writes(b"#if A\n" * 100_000), "nests deeper", IN_PART),
    "syntax error": (writes(b"void f() { g(; }\n} sinh {"), "no partner", ["sinh"]),
    "open comment": (writes(b"int a; /* neg"), "never ends", ["neg"]),
    "include cycle": (include_cycle, "cycle", IN_PART),
    "endless macro": (writes(DOUBLING + b"M60(a;)"), "macros expand past", IN_PART),
}


@pytest.mark.parametrize("kind", ODD_FILES)
def test_an_odd_file_is_named_and_doubts_only_what_it_could_hold(project, kind):
    make, cause, doubted = ODD_FILES[kind]
    expected = statuses(scan_json(project)) | {(op, "npu"): "unknown" for op in doubted}
    make(project / "npu/odd.cpp")
    report = capped_scan(project)
    assert statuses(report) == expected
    assert [(item["file"], cause in item["message"]) for item in report["diagnostics"]] == [("npu/odd.cpp", True)]
    scan(project, "--strict", status=1)


@pytest.mark.parametrize(
    "text",
    [
        "void f() {" + "if (a) " * 200_000 + "g(); }",
        "void f() { switch (a) {" + "case A: " * 200_000 + "} }",
        "void f() { if (a == A) {}" + " else if (a == A) {}" * 100_000 + " }",
        "int a = " + "b<" * 300_000 + ";",
        "A(b) " * 300_000,
        "int t[] = {" + "{A, b}," * 200_000 + "};",
        "void f() { " + "a = b; return a == B " * 100_000 + "}",
    ],
    ids=["ifs", "cases", "else-ifs", "angles", "macros", "rows", "returns"],
)
def test_long_runs_of_one_construct_change_nothing(project, text):
    expected = statuses(scan_json(project))
    write(project / "npu/odd.cpp", text)
    assert statuses(capped_scan(project)) == expected


def test_a_broken_python_file_keeps_its_other_tests(project):
    write(project / "tests/test_more.py", "def test_log():\n    check(Tensor.log)\n\ndef broken(:\n" + "(" * 100_000)
    report = capped_scan(project)
    assert [test["symbol"] for op in report["ops"] if op["name"] == "log" for test in op["tests"]] == ["test_log"]
    assert "syntax error" in report["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    "text, cause", [("#pragma clang __debug crash", "libclang"), ('#include "pipe"', ""), ('#include "/dev/zero"', "")]
)
def test_trouble_inside_libclang_loses_no_cell(project, text, cause):
    os.mkfifo(project / "npu/pipe")
    write(project / "npu/ops.c", f"{text}\n#ifdef FAST\n{backend_source(OPS[:-2])}#endif\n")
    report = capped_scan(project, "-DOTHER")
    assert statuses(report)["add", "npu"] == "supported" and cause in report["diagnostics"][0]["message"]
    # The undecided flag gates the whole backend, so it is said once.
    assert ["FAST" in json.dumps(backend.get("build")) for backend in report["backends"]] == [False, True]


def test_compile_commands_run_and_write_nothing(project):
    write(project / "npu/ops.c", f"#ifdef FAST\n{backend_source(OPS[:-2])}#endif\n")
    write(project / "plugin.c", '#include <stdio.h>\n__attribute__((constructor)) void f(void) { fopen("ran", "w"); }')
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", "plugin.so", "plugin.c"], cwd=project, check=True)
    flags = "-DFAST -Xclang -load -Xclang ./plugin.so -fplugin=./plugin.so -MD -MF deps -o out.o @more"
    entry = {"directory": str(project), "file": "npu/ops.c", "command": f"touch ran; cc {flags} npu/ops.c"}
    write(project / "compile_commands.json", json.dumps([entry]))
    before = set(project.rglob("*"))
    assert statuses(scan_json(project, "--compile-commands", "compile_commands.json"))["add", "npu"] == "supported"
    assert set(project.rglob("*")) == before


def test_a_backend_that_cannot_be_read_at_all_is_refused_by_name(tmp_path):
    for backend in ("cpu", "npu", "tests"):
        (tmp_path / backend).mkdir()
        (tmp_path / backend / "ops.c").write_bytes(backend_source(OPS).encode("utf-16"))
    assert_refused(scan(tmp_path, status=2), "cpu/ops.c was not read")


@pytest.mark.parametrize("crash", sorted((SOURCE / "tests/fuzz/crashes").glob("*")), ids=str)
def test_what_once_crashed_the_scan(tmp_path, crash):
    write(tmp_path / "npu/ops.c", backend_source(OPS))
    for copy in ("odd/ops.h", "ops_test.cc"):
        write(tmp_path / copy, crash.read_text())
    report = json.loads(opcov(tmp_path, "scan", "--backend=npu=npu", "--backend=odd=odd", "--format=json").stdout)
    assert statuses(report)["add", "npu"] == "supported"


def test_a_condition_too_tangled_to_write_is_assumed(tmp_path):
    def any_of(side):
        return " || ".join(f"has_{side}{i}(node)" for i in range(11))

    tests = f"if (!({any_of('a')}) || !({any_of('b')})) return false;\n"
    tests += "".join(f"if (has_a{i}(node) && has_b{i}(node)) return false;\n" for i in range(11))
    labels = "".join(f"case OP_{op.upper()}: " for op in OPS)
    write(tmp_path / "npu/ops.c", f"bool supports_op(Node *node) {{\nif (node->type != TYPE_F32) return false;\n{tests}"
          f"switch (node->op) {{ {labels}return true; default: return false; }}\n}}\n")
    text = opcov(tmp_path, "scan", "--backend", "npu=npu", "--format", "json").stdout
    cell = json.loads(text)["ops"][0]["backends"]["npu"]
    assert cell["conditions"] == ["input 0 is f32"] and "conditions past the limits" in cell["assumed"]
    assert len(text) < 1 << 20
