"""What the commands of a compile_commands.json decide, and what they must leave open."""

import json

import pytest
from support import OPS, assert_refused, backend_source, scan, scan_json, write

YES, NO, OPEN = "supported", "missing", "open"


def outcome(project, commands, condition, above="", file="npu/ops.c"):
    lines = backend_source(OPS).splitlines(keepends=True)
    (project / "npu/ops.c").unlink()
    write(project / file, above + "".join([*lines[:-3], f"#if {condition}\n", lines[-3], "#endif\n", *lines[-2:]]))
    write(project / "build/f.rsp", '"-DWITH"\r\n-DLEVEL=3\r\n')
    write(project / "build/outer.rsp", "@f.rsp")
    write(project / "build/loop.rsp", "@loop.rsp @loop.rsp")
    write(project / "sdk/with.h", "#define WITH\n")
    entries = [{"directory": str(project / "build"), "file": f"../{file}", "command": f"{command} -c ../{file}"}
               for command in commands]
    write(project / "build/compile_commands.json", json.dumps(entries))
    report = scan_json(project, "--compile-commands", "build/compile_commands.json")
    [status] = [row["backends"]["npu"]["status"] for row in report["ops"] if row["name"] == OPS[-1]]
    assert (status == "partial") == any("undecided" in said["message"] for said in report["diagnostics"])
    return OPEN if status == "partial" else status


@pytest.mark.parametrize("command, condition, expected", [
    ("aarch64-linux-gnu-gcc", "defined __ARM_NEON", YES),
    ("env -i A=1 ccache /opt/bin/aarch64-none-elf-g++-12.2", "defined __ARM_NEON", YES),
    ("x86_64-w64-mingw32-gcc-posix", "defined __ARM_NEON || !defined _WIN32", NO),
    ("arm-linux-gnueabihf-gcc", "defined __ARM_NEON", OPEN),
    ("cc -arch arm64", "defined __ARM_NEON && defined __APPLE__", YES),
    ("cc -arch arm64 -arch x86_64", "defined __ARM_NEON", OPEN),
    ("sh -c 'cd . && cc -DWITH'", "defined WITH", YES),
    ("cc @outer.rsp", "defined WITH && LEVEL == 3", YES),
    ("cc @f.rsp -U WITH", "defined WITH", NO),
    ("cc @gone.rsp", "defined WITH", OPEN),
    ("cc @loop.rsp", "defined WITH", OPEN),
    ("cc $(sdk-config --cflags)", "defined WITH", OPEN),
    ("cc -Wp,-DOTHER,-DWITH", "defined WITH", YES),
    ("cc -Xpreprocessor -DWITH", "defined WITH", YES),
    ("clang -Xclang -include -Xclang ../sdk/with.h", "defined WITH", YES),
    ("cc -isystem ../sdk -include with.h", "defined WITH", YES),
    ("cc -o -DWITH", "defined WITH", NO),
    ("x86_64-linux-gnu-gcc -mamx-int8 -mssse3", "defined __AMX_INT8__ && defined __SSSE3__", YES),
    ("x86_64-linux-gnu-gcc -mavx2 -mno-avx2", "defined __AVX2__", NO),
    ("x86_64-linux-gnu-gcc -mfuture", "defined __FUTURE__", OPEN),
    ("x86_64-linux-gnu-gcc -march=future", "defined __AVX2__", OPEN),
    ("gcc -fopenmp -pthread", "defined _OPENMP && defined _REENTRANT", YES),
    ("gcc", "__GNUC__ >= 9", OPEN),
    ("gcc", "defined(__GNUC__) && !defined(__clang__)", YES),
    ("gcc", "defined _MSC_VER && _MSC_VER >= 1900", NO),
    ("cc", "defined __clang__", OPEN),
    ("g++", "__cplusplus >= 201703L", OPEN),
    ("g++ -std=c++23", "__cplusplus >= 201703L", YES),
    ("nvcc --options-file f.rsp", "defined WITH", YES),
    ("nvcc -x cu -arch sm_80", "defined __CUDACC__", YES),
    ("nvcc -x cu", "__CUDA_ARCH__ >= 800", OPEN),
    ("nvcc -DOTHER,WITH -Xcompiler=-fPIC,-DMORE", "defined WITH && defined MORE", YES),
    ("hipcc", "defined __HIPCC__", OPEN),
    ("vendorcc -DWITH", "defined WITH", YES),
    ("vendorcc", "defined WITH", NO),
    ("clang++ -fsycl", "defined __SYCL_DEVICE_ONLY__", OPEN),
    (r'"C:\Program Files\VS\CL.EXE" /nologo /D WITH /arch:AVX2', "defined WITH && defined __AVX2__", YES),
    (r"cl.exe /FI..\sdk\with.h", "defined WITH && defined _MSC_VER", YES),
    ("cl.exe", "_MSC_VER >= 1930", OPEN),
    ("cl.exe", "defined __GNUC__", NO),
])
def test_a_command(project, command, condition, expected):
    assert outcome(project, [command], condition) == expected


@pytest.mark.parametrize("condition, expected", [("defined A", YES), ("defined B", OPEN), ("defined C", OPEN),
                                                 ("defined D", NO)])
def test_a_file_that_is_built_twice(project, condition, expected):
    assert outcome(project, ["cc -DA -DB", "cc -DA -DC"], condition) == expected


HEADER = """#ifndef _CONFIG_H_
#define _CONFIG_H_
/*
#if __GNUC__ > 1
*/
#if defined(__GNUC__) && \\
    __GNUC__ >= 9
#  define MODERN 1
#else
#  define MODERN 0
#endif
#define FAST MODERN
#define PLAIN 0
#endif
"""


@pytest.mark.parametrize("condition, expected", [("MODERN", OPEN), ("FAST", OPEN), ("PLAIN", NO), ("OTHER", NO)])
def test_a_doubt_follows_a_headers_macros_and_no_others(project, condition, expected):
    write(project / "npu/config.h", HEADER)
    assert outcome(project, ["gcc"], condition, '#include "config.h"\n') == expected


def test_a_doubt_in_a_skipped_branch_is_of_no_account(project):
    assert outcome(project, ["gcc -DA"], "A", "#ifdef B\n#if __GNUC__ > 9\n#endif\n#endif\n") == YES


@pytest.mark.parametrize("real, expected", [("gcc-12", NO), ("clang-14", YES), ("ccache", OPEN)])
def test_cc_is_what_its_link_leads_to(project, real, expected):
    write(project / "bin" / real, "")
    (project / "bin/cc").symlink_to(real)
    assert outcome(project, [f"{project}/bin/cc"], "defined __clang__") == expected


def test_objective_c_is_read_as_such(project):
    assert outcome(project, ["clang"], "defined __OBJC__", file="npu/ops.mm") == YES


def test_a_missing_libclang_is_named(project):
    write(project / "npu/ops.c", f"#ifdef FAST\n{backend_source(OPS)}#endif\n")
    assert_refused(scan(project, "-DFAST", status=2, OPCOV_LIBCLANG="gone.so"), "OPCOV_LIBCLANG: gone.so")
