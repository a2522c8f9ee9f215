"""Writes rules/signatures/ from the op schemas of the installed onnx and onnxruntime packages.

    micromamba create -y -p /tmp/onnx -c conda-forge onnx 'onnxruntime=*=*cpu*'
    /tmp/onnx/bin/python tools/onnx_signatures.py
"""
import importlib
import json
import re
from pathlib import Path
from typing import Any, Iterable

import onnx

RULES = Path(__file__).resolve().parent.parent / "rules"
DTYPES = json.loads((RULES / "dtypes.json").read_text())["dtypes"]
NAMES = {spelling: row["name"] for row in DTYPES for spelling in [row["name"], *row.get("spellings", [])]}
CONTAINERS = {"seq": "sequence", "map": "map", "optional": "optional", "sparse_tensor": "sparse"}
ORDER = [row["name"] for row in DTYPES] + list(CONTAINERS.values())


def dtypes(types: Iterable[str]) -> str:
    names = set()
    for text in types:
        outer, inner = re.findall(r"\w+", text)[:2]
        names.add(NAMES[inner] if outer == "tensor" else CONTAINERS[outer])
    return " ".join(sorted(names, key=ORDER.index))


def operand(formal: Any, variables: dict[str, str]) -> str:
    # The two packages name these fields differently.
    kind = formal.type_str if hasattr(formal, "type_str") else formal.typeStr
    alike = formal.is_homogeneous if hasattr(formal, "is_homogeneous") else formal.isHomogeneous
    mark = {"Single": "", "Optional": "?", "Variadic": "*" if alike else "**"}[formal.option.name]
    return f"{formal.name}:{kind if kind in variables else dtypes([kind])}{mark}"


def default(attribute: Any) -> Any:
    proto = onnx.AttributeProto.FromString(attribute._default_value)
    value = onnx.helper.get_attribute_value(proto) if proto.type else None

    def plain(item: Any) -> Any:
        return item.decode() if isinstance(item, bytes) else float(f"{item:.9g}") if isinstance(item, float) else item
    return [plain(item) for item in value] if isinstance(value, list) else plain(value)


def describe(schema: Any) -> dict[str, Any]:
    variables = {c.type_param_str: dtypes(c.allowed_type_strs) for c in schema.type_constraints}
    return {
        "inputs": [operand(formal, variables) for formal in schema.inputs],
        "outputs": [operand(formal, variables) for formal in schema.outputs],
        "types": variables,
        "attributes": {name: default(schema.attributes[name]) for name in sorted(schema.attributes)},
        "deprecated": schema.deprecated,
    }


def write(name: str, domain: str, source: str, schemas: Iterable[Any]) -> None:
    """One version a line, with only the fields that differ from the version before it."""
    lines, op = [], ""
    previous: dict[str, Any] = {}
    for schema in sorted((s for s in schemas if s.domain == domain), key=lambda s: (s.name, s.since_version)):
        if schema.name != op:
            op, previous = schema.name, {"types": {}, "attributes": {}, "deprecated": False}
        fields = describe(schema)
        changed = {key: value for key, value in fields.items() if previous.get(key) != value}
        lines.append(json.dumps({"op": op, "since": schema.since_version, **changed}))
        previous = fields
    head = json.dumps({"domain": domain, "source": source})[:-1]
    (RULES / "signatures" / f"{name}.json").write_text(head + ', "versions": [\n' + ",\n".join(lines) + "\n]}\n")


def main() -> None:
    standard = onnx.defs.get_all_schemas_with_history()
    write("ai.onnx", "", f"onnx {onnx.__version__}", standard)
    write("ai.onnx.ml", "ai.onnx.ml", f"onnx {onnx.__version__}", standard)
    runtime = importlib.import_module("onnxruntime")
    write("com.microsoft", "com.microsoft", f"onnxruntime {runtime.__version__}",
          runtime.capi._pybind_state.get_all_operator_schema())


if __name__ == "__main__":
    main()
