- op: add.out
  kernels: [{kernel_name: micro::add_out}]
- op: _softmax.out
  kernels: [{kernel_name: micro::softmax_out}]
