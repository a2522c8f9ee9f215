"""Tries the baseline gate on the edits in ways/: it must fail each that breaks an op, and pass each rewrite."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support import OPCOV, write
from toy_backends import CPP, IDIOMS, OPS, PYTHON, RUST, Code, Idiom, backend_files
from ways import Mutation, in_python, in_rust, patches, python_patches, rust_patches, spellings, upkeep

GROUPS = [(spellings, CPP), (upkeep, CPP), (in_python, PYTHON), (in_rust, RUST),
          (patches, CPP), (python_patches, PYTHON), (rust_patches, RUST)]


@dataclass(frozen=True)
class Trial:
    idiom: Idiom
    mutation: Mutation
    op: str
    breaks: bool
    group: str

    def __str__(self) -> str:
        return f"{self.group}/{'break' if self.breaks else 'rewrite'}/{self.mutation.name}/{self.idiom.name}"

    def scan(self, folder: Path, code: Code, *arguments: str) -> subprocess.CompletedProcess[str]:
        for name, text in backend_files(self.idiom, self.op, code).items():
            write(folder / "npu" / name, text)
        command = [OPCOV, "scan", "--backend", "npu=npu", "--format", "json", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")

    def error(self, folder: Path) -> str | None:
        """What the gate got wrong, if anything. The sources stay in `folder`, under before/ and after/."""
        baseline = self.scan(folder / "before", self.mutation.before, "-o", "../baseline.json")
        gate = self.scan(folder / "after", self.mutation.after, "--baseline", "../baseline.json")
        if (baseline.returncode, gate.returncode) != (0, int(self.breaks)):
            return (baseline.stderr + gate.stderr).strip() or f"the gate ended with {gate.returncode}"
        # The gate passes any rewrite of an op that it never saw work.
        report = json.loads((folder / "baseline.json").read_text() if self.breaks else gate.stdout)
        statuses = [row["backends"]["npu"]["status"] for row in report["ops"] if row["name"] == self.op]
        return None if statuses in (["supported"], ["partial"]) else f"the working op was read as {statuses}"


def all_trials() -> list[Trial]:
    return [
        Trial(idiom, mutation, OPS[(i + j) % len(OPS)], mutations is group.BREAKS, group.__name__.split(".")[-1])
        for group, language in GROUPS
        for mutations in (group.BREAKS, group.REWRITES)
        for i, mutation in enumerate(mutations)
        for j, idiom in enumerate(IDIOMS)
        if idiom.convention.language is language and mutation.fits(idiom)
    ]
