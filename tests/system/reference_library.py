"""Scaffolded references, built for this machine and called through ctypes."""

import ctypes
import json
from pathlib import Path
from typing import Any, Callable, Sequence

from support import opcov, run


class References:
    def __init__(self, folder: Path, *arguments: str) -> None:
        opcov(folder, "scaffold", *arguments, "--out", ".")
        run(folder, "cc", "-std=c11", "-shared", "-fPIC", *folder.glob("*_ref.c"), "-lm", "-o", "references.so")
        self.library = ctypes.CDLL(str(folder / "references.so"))
        manifest = json.loads((folder / "opcov_manifest.json").read_text())
        self.kernels: dict[str, Any] = {f"{kernel['op']}_{kernel['dtype']}": kernel for kernel in manifest["kernels"]}

    def elementwise_ops(self, dtype: str) -> set[str]:
        signatures = ["unary", "binary", "comparison", "select"]
        return {k["op"] for k in self.kernels.values() if k["dtype"] == dtype and k["signature"] in signatures}

    def exact(self, kernel: str, parameters: Sequence[float] = ()) -> Callable[..., float]:
        """The unrounded reference. Without `parameters` it is passed null, for its defaults."""
        function = self.library[f"opcov_{kernel}_exact"]
        function.restype = ctypes.c_double
        block = (ctypes.c_float * len(parameters))(*parameters) if parameters else None
        last = [block] if "parameters" in self.kernels[kernel] else []
        return lambda *inputs: float(function(*map(ctypes.c_double, inputs), *last))
