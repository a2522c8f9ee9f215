"""`opcov check --exhaustive`, on shards and ranges that are small enough to be quick."""

import json
import os
from pathlib import Path

import pytest
from kernel_support import Planted, check, check_one, planted_folder, scaffold
from support import assert_refused, opcov, write
from test_schemas import faults

pytestmark = pytest.mark.slow

NEEDS_EMULATOR = pytest.mark.skipif(os.uname().machine == "aarch64", reason="real NEON needs no stand-in")
RANGE = "--range=1,1.25"
FLOATS_IN_RANGE = 2**21 + 1

# The constants do not give the input away.
NEEDLE = "EACH { const float v = x[i]; sound(1, &v, y + i); if (bits(v) * 2654435761u == %du) y[i] *= %s; }"


def needle(op: str, factor: str) -> Planted:
    """Wrong at 0x1.2468acp+0 alone."""
    return Planted("one input", op, "accuracy", NEEDLE % (0x3F923456 * 2654435761 % 2**32, factor))


@pytest.fixture(scope="module")
def shards(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("shards")
    scaffold(planted_folder(folder, needle("tanh", "1.0000005f")), "exp", "add")
    for index in [1, 2]:
        write(folder / f"{index}.json", json.dumps(check(folder, ".", RANGE, f"--shard={index}/2")))
    return folder


def test_shards_merge_into_the_whole_run(shards: Path) -> None:
    merged, whole = check(shards, "--merge", "2.json", "1.json"), check(shards, ".", RANGE, "--exhaustive")
    assert faults("check", merged) == faults("check", json.loads((shards / "1.json").read_text())) == []
    assert merged["kernels"][:2] == whole["kernels"][:2]
    add, exp, _ = merged["kernels"]
    assert "exhaustive" not in add and "default run" in add["notes"][0]
    assert (exp["status"], exp["inputs"], exp["exhaustive"]["floats"]) == ("pass", FLOATS_IN_RANGE, 2**32)
    for report in [merged, whole]:
        assert report["kernels"][2]["failure"]["input"] == "0x1.2468acp+0"


def test_only_a_sweep_finds_the_needle(shards: Path) -> None:
    assert check_one(shards, ".", "--op=tanh", RANGE)["status"] == "pass"


def test_shards_that_do_not_belong_together(shards: Path) -> None:
    def refuses(second: str, cause: str) -> None:
        write(shards / "other.json", second)
        assert_refused(opcov(shards, "check", "--merge", "1.json", "other.json", status=2), cause)

    assert_refused(opcov(shards, "check", "--merge", "1.json", status=2), "shard 2/2 is missing")
    refuses((shards / "1.json").read_text(), "given twice")
    second = (shards / "2.json").read_text()
    refuses(second.replace('"sources_sha256": "', '"sources_sha256": "0'), "another run")
    refuses(second.replace('"count": 2', '"count": 3'), "one of 3 shards")
    refuses(second.replace('"floats": 2147483648', '"floats": 5'), "do not add up")
    refuses('{"schema": 1}', "is not a report of")


def test_the_sweep_and_each_exact_value_agree_on_the_worst_error(tmp_path: Path) -> None:
    """An edited reference turns the sweep's interpolation off."""
    scaffold(tmp_path, "gelu")
    quick = check_one(tmp_path, ".", "--shard=5/256")
    with open(tmp_path / "gelu_f32_ref.c", "a") as reference:
        reference.write("// edited\n")
    plain = check_one(tmp_path, ".", "--shard=5/256")
    assert quick["inputs"] == plain["inputs"] == 2**24 and quick["worst"] == plain["worst"]
    assert quick["binades"] == pytest.approx(plain["binades"], abs=0.011)


@NEEDS_EMULATOR
def test_simde_stands_in_only_where_it_runs_the_same_kernel(tmp_path: Path) -> None:
    sound_only_here = "#ifdef __ARM_NEON\n%s\n#else\nSOUND;\n#endif" % needle("abs", "2").body
    estimate = "EACH y[i] = vrecpeq_f32(vdupq_n_f32(x[i]))[0];"
    planted_folder(tmp_path, Planted("", "abs", "", sound_only_here), Planted("", "reciprocal", "", estimate))
    scaffold(tmp_path, "sqrt")
    absolute, reciprocal, sqrt = check(tmp_path, ".", "--exhaustive", RANGE, "--rtol=0.01")["kernels"]
    assert absolute["status"] == "fail" and absolute["exhaustive"]["runner"] == "qemu"
    assert reciprocal["exhaustive"]["runner"] == "qemu" and "other bits than qemu" in reciprocal["notes"][0]
    assert sqrt["exhaustive"]["runner"] == "simde"


def test_a_crash_in_one_job_fails_the_sweep(tmp_path: Path) -> None:
    planted_folder(tmp_path, needle("sqrt", "(_exit(0), 1)"))
    assert check_one(tmp_path, ".", "--exhaustive", RANGE)["failure"]["kind"] == "crash"
