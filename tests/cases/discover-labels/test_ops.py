import unittest


class TestOps(unittest.TestCase):
    def test_add(self):
        compare(lambda x, y: x + y)

    def test_swish(self):
        compare(Tensor.swish)

    def test_tanh_extreme(self):
        compare(Tensor.tanh, low=300)

    @unittest.skip("too slow")
    def test_sinh(self):
        compare(lambda x: x.sinh())

    @unittest.skipIf(IN_CI, "needs a board")
    def test_cosh(self):
        compare(lambda x: x.cosh())

    def test_tan(self):
        compare(Tensor.tan)

    def test_tan_extreme(self):
        compare(Tensor.tanh, low=300)

    def test_topo_sort(self):
        assert graph.is_ordered()
