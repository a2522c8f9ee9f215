add_library(kernels
  relu.cc
  tanh.cc
  exp.cc
  concat.cc
  # gather.cc
  softmax.cc)
