- func: relu(Tensor self) -> Tensor
  dispatch:
   CPU, NPU: relu_dense
   SparseCPU: relu_sparse
- func: tanh(Tensor self) -> Tensor
  dispatch:
   SparseNPU: tanh_sparse
   CPU: tanh_cpu
   # NPU: tanh_npu
- func: hardtanh(Tensor self, Scalar low) -> Tensor
  structured_delegate: clamp.out
- func: clamp.out(Tensor self, Scalar low, *, Tensor(a!) out) -> Tensor(a!)
  dispatch:
   NPU: clamp_out
- func: add.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  ufunc_inner_loop:
   Generic: add (Float)
- func: quantized::softmax(Tensor self) -> Tensor
  dispatch: {CPU: softmax_cpu, NPU: softmax_npu}
- func: square(Tensor self) -> Tensor
