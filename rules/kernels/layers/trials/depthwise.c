#include "../../shaped/trials/window_trials.h"

enum { MULTIPLIER = WINDOW_END, OUT_CHANNELS };

static bool build(size_t *sizes, Shape *shape) {
    sizes[OUT_CHANNELS] = sizes[CHANNELS] * sizes[MULTIPLIER];
    return window_build(sizes, shape, sizes[OUT_CHANNELS], 1, false) != NULL;
}

const Family family = {
    build,
    {WINDOW_DIMENSIONS, {"multiplier", 1, 3, 1, 0, {1, 1, 1, 1, 2, 8}}, {"out_channels", .flags = DERIVED}},
    SHAPES("height=14,width=14,channels=64,kernel=3,pad=1",
           "height=28,width=28,channels=32,kernel=3,stride=2,pad_bottom=1,pad_right=1",
           "height=14,width=14,channels=40,kernel=5,pad=2", "height=7,width=7,channels=96,kernel=7,pad=3",
           "height=4,width=4,channels=1024,kernel=3,pad=1"),
};
