"""Scaffolded references, built for this machine and called through ctypes."""

import ctypes
import json
import struct
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
from support import opcov, run


def sizes(*values: int) -> bytes:
    return struct.pack(f"{len(values)}N", *values)


def six(values: Any) -> list[int]:
    return [*values, *[0] * (6 - len(values))]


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

    def call(
        self, kernel: str, shape: bytes, inputs: list[Any], out_shape: Any, out_type: Any = np.float32, *more: Any
    ) -> Any:
        """Calls a shaped reference. An input may be None, and `more` follows the output."""
        arrays = [None if array is None else np.ascontiguousarray(array) for array in inputs]
        out = np.zeros(out_shape, out_type)
        pointers = [None if array is None else ctypes.c_void_p(array.ctypes.data) for array in [*arrays, out]]
        self.library[f"opcov_{kernel}_ref"](shape, *pointers, *more)
        return out

    def exact(self, kernel: str, parameters: Sequence[float] = ()) -> Callable[..., float]:
        """The unrounded reference. Without `parameters` it is passed null, for its defaults."""
        function = self.library[f"opcov_{kernel}_exact"]
        function.restype = ctypes.c_double
        block = (ctypes.c_float * len(parameters))(*parameters) if parameters else None
        last = [block] if "parameters" in self.kernels[kernel] else []
        return lambda *inputs: float(function(*map(ctypes.c_double, inputs), *last))
