- op: add.out
  kernels: [{kernel_name: "npu::add_out"}]
- op: mul.out
  kernels: [{kernel_name: "npu::mul_out"}]
- op: relu.out
  kernels: [{kernel_name: "npu::relu_out"}]
- op: tanh.out
  kernels: [{kernel_name: "npu::tanh_out"}]
