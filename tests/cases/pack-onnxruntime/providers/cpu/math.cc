ONNX_CPU_OPERATOR_KERNEL(Clip, 13, Definition(), Clip);
ONNX_CPU_OPERATOR_KERNEL(Sign, 13, Definition(), Sign);
