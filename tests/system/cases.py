"""A scan case is a folder under tests/cases/: sources, optional `arguments`, and the `expected` digest.

Run this file with a case's name to print the digest that the program gives now.
"""

import json
import shlex
import sys
from pathlib import Path
from typing import Any, Iterator

from support import SOURCE, opcov

CASES = sorted(path.parent for path in (SOURCE / "tests/cases").glob("*/expected"))


def report_of(case: Path, *more: str, **environment: str) -> Any:
    arguments = shlex.split((case / "arguments").read_text()) if (case / "arguments").exists() else []
    return json.loads(opcov(case, "scan", *arguments, *more, "--format", "json", status=0, **environment).stdout)


def describe_cell(cell: Any, with_places: bool) -> str:
    places = [f"{place['file']}:{place['line']}" for place in cell["evidence"][:1] if with_places]
    skips = [f"skip={skip['pattern']}@{skip['platform']}" for skip in cell.get("skips", [])]
    notes = [f"| {note}" for note in [cell.get("reason"), *cell.get("conditions", [])] if note]
    return " ".join(part for part in [cell["status"], ",".join(cell["dtypes"]), *places, *skips, *notes] if part)


def digest(report: Any, with_places: bool = True) -> Iterator[str]:
    for op in report["ops"]:
        for backend, cell in op["backends"].items():
            yield f"{op['name']} {backend} {describe_cell(cell, with_places)}"
        for test in sorted(op["tests"], key=lambda test: str(test["symbol"])):
            line = f":{test['line']}" if with_places else ""
            yield f"  test {test['symbol']}{line} {'traits' if test.get('traits_only') else test['status']}"
    if with_places:
        yield from (f"unattributed {test['symbol']}" for test in report["unattributed"])
        yield from (f"{item['id']} {item['op']} {item['file']}:{item['line']}" for item in report["findings"])
        yield from (f"diagnostic {item['file']}: {item['message']}" for item in report["diagnostics"])


if __name__ == "__main__":
    print(*digest(report_of(SOURCE / "tests/cases" / sys.argv[1])), sep="\n")
