"""The published JSON Schemas, against what the program really reads and writes."""

import json
from pathlib import Path
from typing import Any

import jsonschema
import pytest
from support import SOURCE, opcov, write

PROJECTS = sorted(path for path in SOURCE.glob("examples/*/") if path.is_dir() and path.name != "ci")


def closed(schema: Any) -> Any:
    """Readers must allow new fields; here, a field that the schema forgets is a fault."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return {"additionalProperties": False} | inner if schema.get("type") == "object" else inner


def faults(name: str, document: Any) -> list[str]:
    schema = json.loads((SOURCE / f"docs/schemas/{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return [error.message for error in jsonschema.Draft202012Validator(closed(schema)).iter_errors(document)]


def output(folder: Path, *arguments: str) -> Any:
    return json.loads(opcov(folder, *arguments, "--format", "json").stdout)


@pytest.mark.parametrize("example", PROJECTS, ids=[path.name for path in PROJECTS])
def test_reports_of_the_examples(example: Path, odd_project: Path) -> None:
    report = output(example, "scan")
    assert faults("scan", report) == []
    assert faults("scan", output(example, "explain", report["ops"][0]["name"])) == []
    assert faults("diff", output(example, "diff", ".", str(odd_project))) == []


def test_a_report_with_diagnostics_and_waivers(odd_project: Path) -> None:
    (odd_project / "odd/binary.c").write_bytes(b"\0")
    configuration = json.loads((odd_project / "opcov.json").read_text())
    configuration["waivers"] = [
        {"op": "sinh", "reason": "unused"},
        {"op": "log", "finding": "untested", "reason": "soon"},
    ]
    write(odd_project / "opcov.json", json.dumps(configuration))
    report = output(odd_project, "scan")
    assert report["diagnostics"] and report["waivers"] and faults("scan", report) == []
    report["ops"][0]["backends"]["cpu"] |= {"status": "fine", "colour": "green"}
    assert len(faults("scan", report)) == 2


def test_the_catalogue() -> None:
    assert faults("ops", output(SOURCE, "ops")) == []
