import pytest

TRIGONOMETRY = ["Sin", "Cos"]


@pytest.mark.parametrize("op", ["Relu", pytest.param("Elu", marks=pytest.mark.xfail)])
def test_activation(op):
    check(op)


@pytest.mark.parametrize("op", TRIGONOMETRY)
def test_periodic(op):
    check(op)


@pytest.mark.skipif(NO_BOARD, reason="needs Softmax")
def test_broadcasting():
    check(make_node(op_type="Add"))


@pytest.mark.skip
def test_growth():
    check(make_node("Exp", ["x"], ["y"]))


def test_gelu():
    check(functional.gelu)
