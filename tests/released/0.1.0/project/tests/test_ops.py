from harness import compare, runtime


def test_add():
    compare(runtime.add, inputs=2)


def test_avg_pool2d():
    compare(runtime.avg_pool2d, inputs=1)


def test_concat():
    compare(runtime.concat, inputs=2)


def test_conv2d():
    compare(runtime.conv2d, inputs=2)


def test_div():
    compare(runtime.div, inputs=2)


def test_exp():
    compare(runtime.exp, inputs=1)


def test_hardswish():
    compare(runtime.hardswish, inputs=1)


def test_matmul():
    compare(runtime.matmul, inputs=2)


def test_mul():
    compare(runtime.mul, inputs=2)


def test_relu():
    compare(runtime.relu, inputs=1)


def test_sigmoid():
    compare(runtime.sigmoid, inputs=1)


def test_softmax():
    compare(runtime.softmax, inputs=1)


def test_sub():
    compare(runtime.sub, inputs=2)


def test_tanh():
    compare(runtime.tanh, inputs=1)
