#include "../../shaped/trials/window_trials.h"

enum { OUT_CHANNELS = WINDOW_END };

static bool build(size_t *sizes, Shape *shape) {
    return window_build(sizes, shape, sizes[OUT_CHANNELS], sizes[CHANNELS], false) != NULL;
}

const Family family = {
    build,
    {WINDOW_DIMENSIONS, {"out_channels", 1, 5, 4, SWEPT, {8, 16, 24, 32, 64, 128, 512}}},
    SHAPES("height=32,width=32,channels=3,out_channels=32,kernel=3,stride=2,pad_bottom=1,pad_right=1",
           "height=20,width=20,channels=3,out_channels=16,kernel=7,stride=2,pad=3",
           "height=7,width=7,channels=64,out_channels=128",
           "height=4,width=4,channels=64,out_channels=64,kernel=3,pad=1",
           "height=3,width=3,channels=512,out_channels=17,kernel=3",
           "height=32,width=32,channels=3,out_channels=24,kernel=16,stride=16",
           "height=9,width=9,channels=16,out_channels=16,kernel_width=7,pad_left=3,pad_right=3"),
};
