#include "../../shaped/trials/window_trials.h"

enum { GROUPS = WINDOW_END, OUT_CHANNELS, OUTPUT_PADDING, GROUP_CHANNELS };

// Padding crops the output. Output padding gives some back at the end, as it does in ONNX and PyTorch.
static bool set_side(size_t *sizes, size_t output_padding) {
    const size_t whole =
        (sizes[SIDE] - 1) * sizes[STRIDE] + (sizes[KERNEL] - 1) * sizes[DILATION] + 1 + output_padding;
    const size_t cropped = sizes[PAD_BEFORE] + sizes[PAD_AFTER];
    sizes[OUT_SIDE] = whole > cropped ? whole - cropped : 0;
    return whole > cropped;
}

// The channels are rounded up to whole groups.
static bool build(size_t *s, Shape *shape) {
    s[GROUP_CHANNELS] = (s[CHANNELS] + s[GROUPS] - 1) / s[GROUPS];
    s[CHANNELS] = s[GROUP_CHANNELS] * s[GROUPS];
    s[OUT_CHANNELS] = (s[OUT_CHANNELS] + s[GROUPS] - 1) / s[GROUPS] * s[GROUPS];
    if (!set_side(s, s[OUTPUT_PADDING]) || !set_side(s + 1, s[OUTPUT_PADDING]))
        return false;
    shape->terms = s[KERNEL] * s[KERNEL + 1] * s[GROUP_CHANNELS];
    RECORD(&shape->record, window, s[BATCH], s[SIDE], s[SIDE + 1], s[CHANNELS], s[OUT_SIDE], s[OUT_SIDE + 1],
           s[OUT_CHANNELS], s[KERNEL], s[KERNEL + 1], s[STRIDE], s[STRIDE + 1], s[DILATION], s[DILATION + 1],
           s[PAD_BEFORE], s[PAD_BEFORE + 1], .groups = s[GROUPS]);
    return true;
}

const Family family = {
    build,
    {WINDOW_DIMENSIONS,
     {"groups", 1, 2, 1, 0, {1, 1, 1, 1, 4}},
     {"out_channels", 1, 5, 4, SWEPT, {3, 16, 24, 32, 64}},
     {"output_padding", 0, 1, 0, 0, {1, 1, 3}},
     {"group_channels", .flags = DERIVED}},
    SHAPES("height=7,width=7,channels=32,out_channels=16,kernel=2,stride=2",
           "height=6,width=6,channels=32,out_channels=17,kernel=4,stride=2,pad=1",
           "height=6,width=6,channels=16,out_channels=16,kernel=3,stride=2,pad=1,output_padding=1",
           "height=3,width=3,channels=320,out_channels=3,kernel=3,stride=2",
           "height=4,width=4,channels=5,out_channels=5,kernel=16,stride=8,pad=4"),
};
