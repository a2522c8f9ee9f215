// IEEE half precision. Kernels compute in f32, and round a scalar operand to f16 first.
#if defined(__aarch64__) || defined(__clang__)
typedef __fp16 opcov_f16;
#else
__extension__ typedef _Float16 opcov_f16;
#endif
