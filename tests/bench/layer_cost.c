// Runs a layer between two marks that tests/bench/layer-cost finds in qemu's trace, and saves its output.
// Usage: PROGRAM OUTPUT OP DTYPE HEIGHT WIDTH CHANNELS UNITS KERNEL STRIDE GROUPS
#include "layer_cost.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// XNNPACK reads past the ends of its operands.
enum { SLACK = 256 };

__attribute__((noinline)) static void trace_mark(const void *y) {
    __asm__ volatile("" : : "r"(y) : "memory");
}

// The values repeat with a prime period, so that making them adds little to the trace.
static void *random_values(size_t count, int is_int8, float limit) {
    const size_t size = is_int8 ? 1 : sizeof(float), period = count < 1021 ? count : 1021;
    char *values = calloc(count + SLACK, size);
    for (size_t i = 0; i < period; i++) {
        const double value = 2 * drand48() - 1;
        if (is_int8)
            values[i] = (char)(int8_t)(value * 127);
        else
            ((float *)values)[i] = (float)value * limit;
    }
    for (size_t i = period; i < count; i += period)
        memcpy(values + i * size, values, (count - i < period ? count - i : period) * size);
    return values;
}

int main(int argc, char **argv) {
    if (argc != 11)
        return 2;
    Layer layer = {.op = argv[2], .is_int8 = strcmp(argv[3], "qs8") == 0};
    size_t *numbers[] = {&layer.height, &layer.width,  &layer.channels, &layer.units,
                         &layer.kernel, &layer.stride, &layer.groups};
    for (int i = 0; i < 7; i++)
        *numbers[i] = strtoul(argv[4 + i], NULL, 10);
    layer.out_height = (layer.height - 1) / layer.stride + 1;
    layer.out_width = (layer.width - 1) / layer.stride + 1;
    if (strcmp(layer.op, "global_avg_pool2d") == 0)
        layer.out_height = layer.out_width = 1;

    const size_t terms = layer.kernel * layer.kernel * layer.channels / layer.groups;
    const size_t outputs = layer.out_height * layer.out_width * layer.units,
                 size = layer.is_int8 ? 1 : sizeof(float);
    layer.x = random_values(layer.height * layer.width * layer.channels, layer.is_int8, 5);
    layer.weights = random_values(layer.units * terms, layer.is_int8, 1 / sqrtf((float)terms));
    layer.bias = layer.is_int8 ? calloc(layer.units, sizeof(int32_t)) : random_values(layer.units, 0, 1);
    layer.y = calloc(outputs + SLACK, size);
    layer.weight_scales = calloc(layer.units, sizeof(float));
    for (size_t unit = 0; unit < layer.units; unit++)
        layer.weight_scales[unit] = (float)((0.01 + 0.01 * drand48()) / sqrt((double)terms));
    if (!prepare(&layer))
        return 1;

    run(); // binds the symbols of shared libraries
    trace_mark(layer.y);
    run();
    trace_mark(layer.y);

    FILE *file = fopen(argv[1], "wb");
    return file == NULL || fwrite(layer.y, size, outputs, file) != outputs || fclose(file) != 0;
}
