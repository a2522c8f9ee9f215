// Runs one implementation of an op between two marks that tests/bench/kernel-cost finds in qemu's trace.
// Compile with one of -DKERNEL=name, -DVECTOR=name and -DSCALAR=expression. Usage: PROGRAM N LOW HIGH
#include <arm_neon.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 4096 };

#if defined(VECTOR)
__attribute__((aarch64_vector_pcs)) float32x4_t VECTOR(float32x4_t x);

__attribute__((noinline)) static void run(size_t n, const float *inputs, float *outputs) {
    for (size_t i = 0; i < n; i += 4)
        vst1q_f32(outputs + i, VECTOR(vld1q_f32(inputs + i)));
}
#elif defined(SCALAR)
__attribute__((noinline)) static void run(size_t n, const float *inputs, float *outputs) {
    for (size_t i = 0; i < n; i++) {
        const float x = inputs[i];
        outputs[i] = SCALAR;
    }
}
#else
void KERNEL(size_t n, const float *x, float *y, const void *params);

static void run(size_t n, const float *inputs, float *outputs) {
    KERNEL(n, inputs, outputs, NULL);
}
#endif

__attribute__((noinline)) static void trace_mark(const float *outputs) {
    __asm__ volatile("" : : "r"(outputs) : "memory");
}

int main(int argc, char **argv) {
    static float inputs[MOST], outputs[MOST];
    const size_t n = argc == 4 ? strtoul(argv[1], NULL, 10) : 0;
    if (n == 0 || n > MOST)
        return 2;
    const double low = strtod(argv[2], NULL), high = strtod(argv[3], NULL);
    for (size_t i = 0; i < n; i++)
        inputs[i] = (float)(low + (high - low) * drand48());
    trace_mark(outputs);
    run(n, inputs, outputs);
    trace_mark(outputs);
    return 0;
}
