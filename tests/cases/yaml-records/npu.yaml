name: npu
operators:
- name: Add
  dtypes: [float32, int8]
- name: Relu
- name: Conv
  status: unsupported
- name: Tanh
  supported: false
