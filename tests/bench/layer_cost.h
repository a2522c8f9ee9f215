// One layer of tests/bench/layer-cost. Each library prepares it, which is not counted, and then runs it.
#ifndef LAYER_COST_H
#define LAYER_COST_H

#include <stddef.h>
#include <stdint.h>

// Windows are square, and padded by half their size. A product or a softmax has a row for each pixel.
typedef struct {
    const char *op;
    int is_int8;
    size_t height, width, channels, units, kernel, stride, groups;
    size_t out_height, out_width;
    void *x, *weights, *bias, *y;
    float *weight_scales;
} Layer;

#define X_SCALE 0.02f
#define Y_SCALE 0.05f
#define LIMIT 6.0f // floats are clamped to [-LIMIT, LIMIT]
enum { X_ZERO = -3, Y_ZERO = 5 };

// Returns 0 if the library cannot run the layer.
int prepare(const Layer *layer);
void run(void);

#endif
