"""What a report advises for a gap must be true of the backend."""

import json

from support import backend_source, opcov, write


def help_for(folder, op, has, bodies=None):
    write(folder / "npu/ops.c", backend_source(has, bodies))
    write(folder / "ops.txt", op + "\n")
    report = json.loads(opcov(folder, "scan", "--backend", "npu=npu", "--ops", "ops.txt", "--format", "json").stdout)
    return next(row for row in report["ops"] if row["name"] == op)["backends"]["npu"]["help"]


ELEMENTWISE = ["abs", "add", "sub", "mul", "exp", "relu"]


def test_a_gap_is_compared_only_with_an_op_that_is_built_alike(tmp_path):
    alone = help_for(tmp_path, "lstm", ELEMENTWISE)
    assert "like" not in alone
    assert [(place["role"], place["file"]) for place in alone["edit"]] == [("dispatch", "npu/ops.c")]
    assert help_for(tmp_path, "lstm", [*ELEMENTWISE, "matmul"])["like"] == "matmul"
    assert help_for(tmp_path, "lstm", [*ELEMENTWISE, "matmul", "gru"])["like"] == "gru"


def test_an_op_is_built_only_from_parts_that_share_a_dtype(tmp_path):
    def only(dtype):
        return f"if (node->type != TYPE_{dtype}) abort(); launch(node);"

    assert "exp" in help_for(tmp_path, "sinh", ELEMENTWISE, {"exp": only("F16"), "sub": only("F16")})["composed_of"]
    assert help_for(tmp_path, "sinh", ELEMENTWISE, {"exp": only("F16"), "sub": only("I8")})["composed_of"] == []
