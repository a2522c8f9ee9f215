#include "sequence_trials.h"

enum { MULTIPLIER = SEQUENCE_END, OUT_CHANNELS };

static bool build(size_t *sizes, Shape *shape) {
    sizes[OUT_CHANNELS] = sizes[CHANNELS] * sizes[MULTIPLIER];
    return sequence_build(sizes, shape, sizes[OUT_CHANNELS], 1, 0);
}

const Family family = {
    build,
    {SEQUENCE_DIMENSIONS, {"multiplier", 1, 3, 1, 0, {1, 1, 1, 1, 2, 8}}, {"out_channels", .flags = DERIVED}},
    SHAPES("length=100,channels=144,kernel=31,pad_before=15,pad_after=15",
           "length=70,channels=520,kernel=4,pad_before=3"),
};
