import unittest

import reference
from device import compare


class TestOps(unittest.TestCase):
    def test_add(self):
        compare(reference.add)

    def test_sub(self):
        compare(reference.sub)

    def test_mul(self):
        compare(reference.mul)

    def test_exp(self):
        compare(reference.exp)

    def test_relu(self):
        compare(reference.relu)

    def test_sigmoid(self):
        compare(reference.sigmoid)

    def test_swish(self):
        compare(reference.swish)

    def test_tanh(self):
        compare(reference.tanh)

    def test_elu(self):
        compare(reference.elu)

    def test_sinh(self):
        compare(reference.sinh)

    def test_softplus(self):
        compare(reference.softplus)

    @unittest.skip("waits for softplus")
    def test_mish(self):
        compare(reference.mish)
