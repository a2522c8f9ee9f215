backend: Lazy
supported:
- add.Tensor
- relu
- tanh
unsupported:
- clamp
- softmax.int
