core_sources += files(
  'flatbuffer.c',
  'model.c',
  'onnx.c',
  'onnx_infer.c',
  'onnx_shapes.c',
  'onnx_values.c',
  'protobuf.c',
  'read.c',
  'tflite.c',
  'window.c',
  'workload.c',
)
