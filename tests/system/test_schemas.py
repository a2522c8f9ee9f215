"""The published JSON Schemas, against what the program really reads and writes."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any, Iterator

import jsonschema
import pytest
from support import OPCOV, SOURCE, opcov, write

PROJECTS = sorted(path for path in SOURCE.glob("examples/*/") if path.is_dir())


def closed(schema: Any) -> Any:
    """Readers must allow new fields; here, a field that the schema forgets is a fault."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return {"additionalProperties": False} | inner if schema.get("type") == "object" else inner


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


SCHEMAS = {path.name.split(".")[0]: read(path) for path in SOURCE.glob("docs/schemas/*.json")}


def faults(name: str, document: Any) -> list[str]:
    schema = closed(SCHEMAS[name])
    resolver = jsonschema.RefResolver((SOURCE / f"docs/schemas/{name}.schema.json").as_uri(), schema)
    return [error.message for error in jsonschema.Draft202012Validator(schema, resolver).iter_errors(document)]


def output(folder: Path, *arguments: str) -> Any:
    return json.loads(opcov(folder, *arguments, "--format", "json").stdout)


def test_the_schemas_are_sound() -> None:
    for schema in SCHEMAS.values():
        jsonschema.Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize("example", PROJECTS, ids=[path.name for path in PROJECTS])
def test_reports_of_the_examples(example: Path, odd_project: Path) -> None:
    report = output(example, "scan")
    assert faults("scan", report) == []
    assert faults("scan", output(example, "explain", report["ops"][0]["name"])) == []
    assert faults("diff", output(example, "diff", ".", str(odd_project))) == []
    assert faults("config", json.loads(opcov(example, "init", "-o", "-").stdout)) == []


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


def test_our_own_packs_and_configurations() -> None:
    packs = list(SOURCE.glob("rules/packs/*.json"))
    assert packs and [faults("pack", read(path)) for path in packs] == [[]] * len(packs)
    for path in SOURCE.glob("examples/**/opcov.json"):
        assert faults("config", read(path)) == []


def test_the_schemas_name_all_that_the_readers_take() -> None:
    def table(file: str, name: str) -> list[str]:
        [body] = re.findall(rf"\b{name}\[\] = \{{(.*?)\}};", (SOURCE / "src" / file).read_text(), re.DOTALL)
        return sorted(re.findall(r'"(.+?)"', body))

    config, pack = SCHEMAS["config"], SCHEMAS["pack"]
    rule, waiver = pack["$defs"]["rule"]["properties"], config["$defs"]["waiver"]["properties"]
    for names, file, name in [
        (config["properties"], "project/config.c", "FIELDS"),
        (config["$defs"]["backend"]["properties"], "project/config.c", "BACKEND_FIELDS"),
        (config["$defs"]["formula"]["properties"], "scaffold/request.c", "FIELDS"),
        (waiver, "project/config.c", "WAIVER_FIELDS"),
        (waiver["finding"]["enum"], "matrix/report.c", "FINDING_IDS"),
        (pack["properties"], "rules/pack.c", "FIELDS"),
        (rule, "rules/rule.c", "FIELDS"),
        (rule["role"]["enum"], "rules/rule.c", "ROLE_NAMES"),
        (rule["fact"]["enum"], "rules/fact.c", "FACT_KIND_NAMES"),
    ]:
        assert sorted(names) == table(file, name), f"{name} in {file}"


def spoilt(value: Any) -> Iterator[Any]:
    """Copies with one change each: a value of another type, a key gone, or a key too many."""
    yield from [0, None]
    if isinstance(value, dict):
        yield value | {"unheard_of": True}
        for key, inner in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from (value | {key: changed} for changed in spoilt(inner))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from ([*value[:index], changed, *value[index:][1:]] for changed in spoilt(inner))


RULES = [
    {"id": "own", "role": "implements", "fact": "argument", "name": ["op_{op}"], "in": "ADD", "argument": -1},
    {"role": "skips", "files": "*.skip"},
]
CONFIG = {
    "schema": 1,
    "backends": {"cpu": "cpu", "npu": {"paths": ["npu"], "exclude": "*.h", "packs": ["auto"], "dialect": "onnx"}},
    "tests": ["tests"],
    "synonyms": {"plus": "add"},
    "exact_names": False,
    "waivers": [{"op": "log", "backend": "npu", "finding": "untested", "reason": "soon"}],
}
PACK = {"schema": 1, "name": "own", "detect": "ADD", "rules": RULES}


@pytest.mark.parametrize("name, sound", [("config", CONFIG), ("pack", PACK)])
def test_the_program_takes_what_the_schema_takes(name: str, sound: Any, project: Path) -> None:
    arguments = ["--config=given.json"] if name == "config" else ["--rules=given.json", "--rules=discover"]
    assert faults(name, sound) == []
    for document in [sound, *spoilt(sound)]:
        write(project / "given.json", json.dumps(document))
        done = subprocess.run([OPCOV, "scan", *arguments], cwd=project, capture_output=True, text=True)
        assert done.returncode == (2 if faults(name, document) else 0), f"{document}\n{done.stderr}"
