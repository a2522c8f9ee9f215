#include "../../shaped/trials/window_trials.h"

enum { GROUPS = WINDOW_END, OUT_CHANNELS, GROUP_CHANNELS };

// The channels are rounded up to whole groups.
static bool build(size_t *sizes, Shape *shape) {
    const size_t groups = sizes[GROUPS];
    sizes[GROUP_CHANNELS] = (sizes[CHANNELS] + groups - 1) / groups;
    sizes[CHANNELS] = sizes[GROUP_CHANNELS] * groups;
    sizes[OUT_CHANNELS] = (sizes[OUT_CHANNELS] + groups - 1) / groups * groups;
    struct opcov_window *window =
        window_build(sizes, shape, sizes[OUT_CHANNELS], sizes[GROUP_CHANNELS], false);
    if (window != NULL)
        window->groups = groups;
    return window != NULL;
}

const Family family = {
    build,
    {WINDOW_DIMENSIONS,
     {"groups", 1, 4, 2, 0, {2, 3, 4, 8, 32}},
     {"out_channels", 1, 9, 8, SWEPT, {16, 24, 32, 64, 128}},
     {"group_channels", .flags = DERIVED}},
    SHAPES("height=7,width=7,channels=128,out_channels=128,groups=32,kernel=3,pad=1",
           "height=7,width=7,channels=60,out_channels=120,groups=3",
           "height=8,width=8,channels=48,out_channels=48,groups=2,kernel=3,stride=2,pad=1",
           "height=5,width=5,channels=96,out_channels=34,groups=2,kernel=5,pad=2"),
};
