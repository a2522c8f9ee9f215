"""Every planted fault must fail, under the right name, and its sound twin must pass."""

from typing import Any

import planted_elementwise
import planted_shaped
import pytest
from kernel_support import Planted, check, planted_folder

pytestmark = pytest.mark.slow

FAULTS = planted_elementwise.FAULTS + planted_shaped.FAULTS
NAMES = [f"{fault.op} {fault.dtype}: {fault.name}" for fault in FAULTS]
Results = dict[tuple[str, str], Any]

# Every run has a fault of each kind, shaped ones that have shipped or need real shapes, and those named below.
NAMED = ["scale", "relu", "add", "trunc", "sign", "relu1", "tanh", "softsign", "matmul"]
OF_EACH_KIND = {fault.kinds: fault for fault in planted_elementwise.FAULTS}.values()
USUAL = [
    fault for fault in FAULTS
    if fault in [*OF_EACH_KIND, *planted_shaped.SHIPPED, *planted_shaped.REAL]
    or (fault.op in NAMED and fault.dtype == "f32")
]


def results_of(folders: pytest.TempPathFactory, faults: list[Planted], faulty: bool) -> Results:
    folder = planted_folder(folders.mktemp("planted"), *faults)
    timeout = ["--timeout=2"] if faulty else []
    report = check(folder, ".", f"--cflags=-DFAULT={faulty:d}", *timeout)
    assert len(report["kernels"]) == len(faults), "each fault needs an op and dtype of its own"
    return {(kernel["op"], kernel["dtype"]): kernel for kernel in report["kernels"]}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory: pytest.TempPathFactory) -> Results:
    return results_of(tmp_path_factory, USUAL, True)


@pytest.fixture(scope="module")
def others(tmp_path_factory: pytest.TempPathFactory) -> Results:
    return results_of(tmp_path_factory, [fault for fault in FAULTS if fault not in USUAL], True)


@pytest.fixture(scope="module")
def twins(tmp_path_factory: pytest.TempPathFactory) -> Results:
    return results_of(tmp_path_factory, FAULTS, False)


@pytest.mark.parametrize(
    "fault", [pytest.param(fault, marks=[] if fault in USUAL else pytest.mark.long) for fault in FAULTS], ids=NAMES
)
def test_a_fault_fails(fault: Planted, request: pytest.FixtureRequest) -> None:
    kernel = request.getfixturevalue("faulty" if fault in USUAL else "others")[fault.op, fault.dtype]
    assert kernel["status"] == "fail"
    assert kernel["failure"]["kind"] in fault.kinds.split("|"), kernel["reason"]


@pytest.mark.long
@pytest.mark.parametrize("fault", FAULTS, ids=NAMES)
def test_its_twin_passes(fault: Planted, twins: Results) -> None:
    kernel = twins[fault.op, fault.dtype]
    assert kernel["status"] == "pass", kernel["reason"]


@pytest.mark.parametrize(
    "op, length", [("scale", 25), ("relu", 64), ("add", 8), ("trunc", 65536), ("sign", 1025), ("relu1", 0), ("tanh", 1)]
)
def test_the_smallest_length_is_named(op: str, length: int, faulty: Results) -> None:
    assert faulty[op, "f32"]["failure"]["length"] == length


def test_the_input_and_both_results_are_named(faulty: Results) -> None:
    failure = faulty["softsign", "f32"]["failure"]
    assert [failure[key] for key in ["input", "input_decimal", "got_decimal"]] == ["-0x1.abd70ap+3", "-13.3699999", "0"]
    assert float.fromhex(failure["want"]) == pytest.approx(-13.37 / 14.37)


def test_a_shape_is_shrunk(faulty: Results) -> None:
    assert faulty["matmul", "f32"]["failure"]["setting"].startswith("m 9, n 17, k 9,")
