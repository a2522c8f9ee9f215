class ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpu, kOnnxDomain, 13, Sign);

Status RegisterKernels(Registry &registry) {
    static const Builder table[] = {
        BuildKernelCreateInfo<ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME(kCpu, kOnnxDomain, 13, float, Abs)>,
        BuildKernelCreateInfo<ONNX_OPERATOR_VERSIONED_TYPED_KERNEL_CLASS_NAME(kCpu, kOnnxDomain, 6, 12,
                                                                              int32_t, Abs)>,
#if !defined(SMALL_BUILD)
        BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpu, kOnnxDomain, 13, Clip)>,
#endif
    };
    return registry.add(table);
}
