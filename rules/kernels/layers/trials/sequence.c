#include "sequence_trials.h"

enum { GROUPS = SEQUENCE_END, OUT_CHANNELS, GROUP_CHANNELS };

// The channels are rounded up to whole groups.
static bool build(size_t *sizes, Shape *shape) {
    const size_t groups = sizes[GROUPS];
    sizes[GROUP_CHANNELS] = (sizes[CHANNELS] + groups - 1) / groups;
    sizes[CHANNELS] = sizes[GROUP_CHANNELS] * groups;
    sizes[OUT_CHANNELS] = (sizes[OUT_CHANNELS] + groups - 1) / groups * groups;
    return sequence_build(sizes, shape, sizes[OUT_CHANNELS], sizes[GROUP_CHANNELS], groups);
}

const Family family = {
    build,
    {SEQUENCE_DIMENSIONS,
     {"groups", 1, 2, 1, 0, {1, 1, 1, 1, 4, 16}},
     {"out_channels", 1, 5, 4, SWEPT, {16, 24, 32, 64, 128}},
     {"group_channels", .flags = DERIVED}},
    SHAPES("length=60,channels=80,out_channels=40,kernel=3,pad_before=1,pad_after=1",
           "length=1600,channels=1,out_channels=32,kernel=10,stride=5",
           "length=100,channels=32,out_channels=32,kernel=2,dilation=16,pad_before=16",
           "length=40,channels=32,out_channels=32,groups=4,kernel=41,pad_before=20,pad_after=20"),
};
