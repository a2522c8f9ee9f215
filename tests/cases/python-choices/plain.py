def _promote(x):
    return device.upload(x)


def add(a, b):
    return _promote(a) + _promote(b)


def mul(a, b):
    return a * b


def relu(x):
    return device.maximum(x, 0)


def tanh(x):
    return device.tanh(x)


def conv(x, weights):
    raise NotImplementedError("conv is not supported")
