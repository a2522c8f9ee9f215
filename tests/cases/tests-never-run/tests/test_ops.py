import pytest

broken = pytest.mark.skip(reason="hangs")


def test_relu_plain():
    check(relu)


@broken
def test_relu_marked():
    check(relu)


def test_relu_empty():
    """To do."""


def test_relu_twice():
    check(relu, 1)


def test_relu_twice():
    check(relu, 2)


class TestBoard(TestCase):
    def setUp(self):
        self.skipTest("no board")

    def test_relu_on_board(self):
        check(relu)


class Checks:
    def test_relu_uncollected(self):
        check(relu)


def test_all():
    check_grammar()
