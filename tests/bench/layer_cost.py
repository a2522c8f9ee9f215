"""Prints, as markdown, the cost of our layers beside XNNPACK's. Exits 1 if a target is missed.

The targets are for the planned form with sdot: a geometric mean of at most 0.95 of XNNPACK's instructions, and no
layer above 1.1. Layers without weights may cost no more than XNNPACK's.

Instructions are those of one run in qemu's trace, with packing left out. Cycles are llvm-mca's model of that
trace, which knows nothing of caches or branches. The two libraries must agree on each layer's output.
"""

import argparse
import re
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).parent
WITH_WEIGHTS = ["fully_connected", "conv2d", "grouped_conv2d", "depthwise_conv2d"]
WITHOUT_WEIGHTS = ["max_pool2d", "global_avg_pool2d", "softmax"]
MOST_MEAN, MOST_RATIO = 0.95, 1.1


@dataclass(frozen=True)
class Processor:
    """XNNPACK chooses its kernels by the part number in /proc/cpuinfo, and by qemu's features."""

    march: str
    qemu: str
    part: int
    models: tuple[str, ...]


PROCESSORS = {
    "dotprod": Processor("armv8.2-a+dotprod+fp16", "cortex-a76", 0xD0B, ("cortex-a55", "neoverse-n1")),
    "i8mm": Processor("armv8.2-a+dotprod+fp16+i8mm", "max,sve=off,sme=off", 0xD49, ("neoverse-n2",)),
    "plain": Processor("armv8-a", "cortex-a72", 0xD08, ("cortex-a72",)),
}


@dataclass(frozen=True)
class Layer:
    op: str
    height: int
    width: int
    channels: int
    units: int
    kernel: int = 1
    stride: int = 1
    groups: int = 1

    @property
    def name(self) -> str:
        if self.op == "fully_connected":
            return f"fully connected, m {self.width}, n {self.units}, k {self.channels}"
        if self.op == "softmax":
            return f"softmax, {self.width}x{self.channels}"
        window = "" if self.op == "global_avg_pool2d" else f" {self.kernel}x{self.kernel}"
        stride = f", stride {self.stride}" if self.stride > 1 else ""
        groups = f", {self.groups} groups" if self.op == "grouped_conv2d" else ""
        units = f" to {self.units}" if self.op == "conv2d" or self.units != self.channels else ""
        op = self.op.removesuffix("_conv2d").removesuffix("2d").replace("_", " ")
        return f"{op}{window}{stride}{groups}, {self.height}x{self.width}x{self.channels}{units}"

    @property
    def work(self) -> int:
        """Multiply-adds, padding included, or else input elements."""
        if self.op in WITHOUT_WEIGHTS:
            return self.height * self.width * self.channels
        pixels = ((self.height - 1) // self.stride + 1) * ((self.width - 1) // self.stride + 1)
        return pixels * self.units * self.kernel * self.kernel * self.channels // self.groups


def product(m: int, n: int, k: int) -> Layer:
    return Layer("fully_connected", 1, m, k, n)


def depthwise(size: int, channels: int, kernel: int, stride: int = 1, multiplier: int = 1) -> Layer:
    return Layer("depthwise_conv2d", size, size, channels, channels * multiplier, kernel, stride, channels)


# The tiles were tuned on the first set. The second shows how far that carries.
SETS = {
    "main": [
        product(64, 128, 128),
        product(1, 512, 512),
        Layer("conv2d", 14, 14, 64, 128),
        Layer("conv2d", 14, 14, 32, 32, 3),
        Layer("conv2d", 32, 32, 3, 16, 3, 2),
        depthwise(14, 64, 3),
        Layer("max_pool2d", 28, 28, 64, 64, 3, 2),
        Layer("global_avg_pool2d", 7, 7, 256, 256),
        Layer("softmax", 1, 8, 256, 256),
    ],
    "more": [
        product(3, 100, 300),
        product(18, 72, 1000),
        Layer("conv2d", 28, 28, 16, 96),
        Layer("conv2d", 14, 14, 144, 24),
        Layer("conv2d", 24, 24, 8, 16),
        Layer("conv2d", 7, 7, 64, 64, 3),
        Layer("conv2d", 32, 32, 3, 32, 7, 2),
        Layer("conv2d", 32, 32, 1, 8, 3, 2),
        Layer("grouped_conv2d", 14, 14, 64, 64, 3, 1, 8),
        depthwise(28, 96, 3, 2),
        depthwise(14, 120, 5),
        depthwise(7, 256, 3),
        depthwise(32, 8, 3),
        depthwise(32, 1, 3, 2, 8),
        Layer("max_pool2d", 13, 13, 24, 24, 3, 1),
        Layer("global_avg_pool2d", 28, 28, 40, 40),
        Layer("softmax", 1, 1, 1001, 1001),
        Layer("softmax", 1, 64, 21, 21),
    ],
}


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def make_root(root: Path, packages: Path, processor: Processor) -> None:
    """qemu looks for each file under its root first."""
    (root / "lib").symlink_to(packages / "usr/lib")
    files = {
        "proc/cpuinfo": "processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\n"
        f"CPU part\t: {processor.part:#x}\nCPU revision\t: 0\n",
        "sys/devices/system/cpu/possible": "0\n",
        "sys/devices/system/cpu/present": "0\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def build_ours(work: Path, options: argparse.Namespace, march: str) -> Path:
    kernels = options.kernels or work / "kernels"
    if not options.kernels:
        opcov = BENCH.parent.parent / "build/opcov"
        run(opcov, "scaffold", *WITH_WEIGHTS, "--dtype", "f32,qs8", "--out", kernels)
        run(opcov, "scaffold", *WITHOUT_WEIGHTS, "--out", kernels)
    forms = ["plan", "neon"] if options.one_call else ["plan"]
    sources = [f"{op}_{dtype}_{form}.c" for op in WITH_WEIGHTS for dtype in ["f32", "qs8"] for form in forms]
    sources += [f"{op}_f32_neon.c" for op in WITHOUT_WEIGHTS]
    run(
        *options.cc.split(), "-O2", f"-march={march}", "-Wall", "-Wextra", "-Werror", "-static", f"-I{kernels}",
        *(["-DONE_CALL"] if options.one_call else []), BENCH / "layer_cost.c", BENCH / "layer_cost_opcov.c",
        *(kernels / source for source in sources), "-lm", "-o", work / "ours",
    )
    return work / "ours"


def build_xnnpack(work: Path, root: Path) -> Path:
    run(
        "aarch64-linux-gnu-gcc", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{root}/usr/include", BENCH / "layer_cost.c",
        BENCH / "layer_cost_xnnpack.c", root / "usr/lib/aarch64-linux-gnu/libXNNPACK.so", "-lm",
        "-Wl,--allow-shlib-undefined", "-o", work / "xnnpack",
    )
    return work / "xnnpack"


def traced_words(command: list[str]) -> Iterator[str]:
    """The instructions between the marks. qemu lists a block when it first runs, and then names it each time."""
    blocks: dict[str, list[str]] = {}
    listed: list[str] = []
    marks = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as qemu:
        for line in qemu.stdout or []:
            if line.startswith("0x"):
                listed.append(line.split()[1])
            elif line.startswith("Trace"):
                if listed:
                    blocks[line.split("/")[1]], listed = listed, []
                if "trace_mark" in line:
                    marks += 1
                elif marks == 1:
                    yield from blocks[line.split("/")[1]]
    if qemu.returncode != 0 or marks != 2:
        sys.exit(f"failed: {' '.join(command)}")


def write_assembly(words: list[str], path: Path) -> None:
    """llvm-mca cannot follow a call, so calls become jumps. Every target becomes the instruction itself."""
    distinct = sorted(set(words))
    path.write_bytes(b"".join(struct.pack("<I", int(word, 16)) for word in distinct))
    code = {}
    listing = run("aarch64-linux-gnu-objdump", "-D", "-b", "binary", "-m", "aarch64", path)
    for word, text in re.findall(r"^ *\w+:\t(\w{8}) \t(.*?)\s*(?://.*)?$", listing, re.MULTILINE):
        if re.match(r"(bl|blr|ret)\b", text):
            text = "b ."
        elif re.match(r"(b|cbn?z|tbn?z|adrp?)\b|ldr\t\w+, 0x", text):
            text = re.sub(r"0x\w+$", ".", text)
        code[word] = "nop" if re.match(r"(bti|pac|aut)", text) else text
    path.write_text("".join(code[word] + "\n" for word in words))


def modelled_cycles(path: Path, model: str) -> int:
    summary = run(
        "llvm-mca-19", "-mtriple=aarch64", f"-mcpu={model}", "-iterations=1", "-all-views=false", "-summary-view", path
    )
    return int(re.findall(r"Total Cycles: *(\d+)", summary)[0])


def measure(
    program: Path, root: Path, processor: Processor, layer: Layer, dtype: str, models: list[str]
) -> list[float]:
    """Instructions, and then each model's cycles, for a unit of the layer's work."""
    numbers = [layer.height, layer.width, layer.channels, layer.units, layer.kernel, layer.stride, layer.groups]
    qemu = ["qemu-aarch64", "-cpu", processor.qemu, "-L", str(root), "-d", "in_asm,exec,nochain", "-D", "/dev/stdout"]
    words = list(traced_words([*qemu, str(program), f"{program}.y", layer.op, dtype, *map(str, numbers)]))
    if models:
        write_assembly(words, program.with_suffix(".s"))
    costs = [len(words), *(modelled_cycles(program.with_suffix(".s"), model) for model in models)]
    return [cost / layer.work for cost in costs]


def outputs_agree(programs: list[Path], layer: Layer, dtype: str, clamps: bool) -> bool:
    """XNNPACK rounds codes in its own way."""
    ours, theirs = (memoryview(p.with_suffix(".y").read_bytes()).cast("f" if dtype == "f32" else "b") for p in programs)
    limit = 6 if dtype == "f32" and layer.op in WITH_WEIGHTS and not clamps else 128
    most = 1 if dtype == "qs8" else 1e-4
    return len(set(ours)) > 1 and all(abs(max(-limit, min(a, limit)) - b) <= most for a, b in zip(ours, theirs))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/layer-cost", description=__doc__)
    parser.add_argument("packages", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--set", choices=SETS, default="main", help="which layers")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows whose 'LAYER, TYPE' this matches")
    parser.add_argument("--processor", choices=PROCESSORS, default="dotprod")
    parser.add_argument("--cycles", action="store_true", help="model cycles too, which takes minutes")
    parser.add_argument("--one-call", action="store_true", help="run ours without a plan")
    parser.add_argument("--cc", default="aarch64-linux-gnu-gcc", help="our compiler")
    parser.add_argument("--kernels", type=Path, metavar="DIR", help="a scaffolded folder, in place of a new one")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    processor = PROCESSORS[options.processor]
    models = list(processor.models) if options.cycles else []
    ratios: dict[str, list[list[float]]] = {"f32": [], "qs8": []}
    missed = []
    print("| Layer | Type |" + "".join(f" {name} | XNNPACK |" for name in ["Instructions", *models]))
    print("|---|---|" + "--:|--:|" * (1 + len(models)))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        make_root(work, options.packages, processor)
        programs = [build_ours(work, options, processor.march), build_xnnpack(work, options.packages)]
        rows = [(layer, dtype) for dtype in ratios for layer in SETS[options.set] if layer.op in WITH_WEIGHTS]
        for layer, dtype in rows + [(layer, "f32") for layer in SETS[options.set] if layer.op in WITHOUT_WEIGHTS]:
            if not re.search(options.only, f"{layer.name}, {dtype}"):
                continue
            ours, theirs = (measure(program, work, processor, layer, dtype, models) for program in programs)
            if not outputs_agree(programs, layer, dtype, not options.one_call):
                sys.exit(f"the outputs differ: {layer.name}, {dtype}")
            cells = "".join(f" {a:.3f} | {b:.3f} |" for a, b in zip(ours, theirs))
            print(f"| {layer.name} | {dtype} |{cells}", flush=True)
            if layer.op in WITH_WEIGHTS:
                ratios[dtype].append([a / b for a, b in zip(ours, theirs)])
            if ours[0] > theirs[0] * (MOST_RATIO if layer.op in WITH_WEIGHTS else 1):
                missed.append(f"{layer.name}, {dtype}")
    print()
    for dtype, table in ratios.items():
        means = [statistics.geometric_mean(column) for column in zip(*table)]
        if means:
            parts = (f"{mean:.2f} of the {name}" for mean, name in zip(means, ["instructions", *models]))
            print(f"Geometric mean in {dtype}, ours over XNNPACK's: {', '.join(parts)}.")
            missed += [f"the mean in {dtype}"] if means[0] > MOST_MEAN else []
    if missed and not options.one_call and options.processor != "plain":
        print("Above target: " + "; ".join(missed))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
