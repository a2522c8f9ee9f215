// What the families of sliding windows share: these dimensions come first, and then their own.
#pragma once

#include "../../harness/family.h"

#include "../shapes/window.h"

// Each but the batch and the channels is followed by its twin for the width.
enum {
    BATCH,
    SIDE,
    KERNEL = 3,
    STRIDE = 5,
    DILATION = 7,
    PAD_BEFORE = 9,
    PAD_AFTER = 11,
    OUT_SIDE = 13,
    CHANNELS = 15,
    WINDOW_END
};

// clang-format off
#define SIDES(name, other, low, high, typical, flags, ...) \
    {name, low, high, typical, flags, {__VA_ARGS__}}, {other, low, high, typical, (flags) | TWIN, {__VA_ARGS__}}

#define WINDOW_DIMENSIONS \
    {"batch", 1, 2, 1, EMPTY}, \
    SIDES("height", "width", 1, 9, 4, SWEPT, 7, 8, 14, 17, 28, 56, 112), \
    SIDES("kernel_height", "kernel_width", 1, 5, 3, 0, 1, 2, 3, 3, 3, 5, 7, 11), \
    SIDES("stride_height", "stride_width", 1, 3, 1, 0, 1, 1, 1, 2, 2, 2, 4), \
    SIDES("dilation_height", "dilation_width", 1, 2, 1, 0, 1, 1, 1, 1, 1, 2, 4), \
    SIDES("pad_top", "pad_left", 0, 2, 1, 0, 1, 1, 1, 2, 3), \
    SIDES("pad_bottom", "pad_right", 0, 2, 1, 0, 1, 1, 1, 2, 3), \
    {"out_height", .flags = DERIVED}, \
    {"out_width", .flags = DERIVED}, \
    {"channels", 1, 9, 16, SWEPT, {3, 8, 16, 32, 64, 96, 256, 1024}}
// clang-format on

// Sets the outputs along one side, and returns how far the last window overhangs the padding.
static inline size_t window_side(size_t *sizes, bool rounds_up) {
    size_t span = (sizes[KERNEL] - 1) * sizes[DILATION] + 1;
    size_t padded = sizes[PAD_BEFORE] + sizes[SIDE] + sizes[PAD_AFTER];
    size_t rest = span > padded ? 0 : (padded - span) % sizes[STRIDE];
    sizes[OUT_SIDE] = span > padded ? 0 : (padded - span) / sizes[STRIDE] + 1;
    if (!rounds_up || rest == 0 || sizes[OUT_SIDE] * sizes[STRIDE] >= sizes[PAD_BEFORE] + sizes[SIDE])
        return 0;
    sizes[OUT_SIDE]++;
    return sizes[STRIDE] - rest;
}

// NULL where there is no output. `depth` is how many channels of a tap feed one output.
static inline struct opcov_window *window_build(size_t *s, Shape *shape, size_t out_channels, size_t depth,
                                                bool rounds_up) {
    size_t overhang_height = window_side(s, rounds_up), overhang_width = window_side(s + 1, rounds_up);
    shape->terms = s[KERNEL] * s[KERNEL + 1] * depth;
    if (s[OUT_SIDE] == 0 || s[OUT_SIDE + 1] == 0)
        return NULL;
    return RECORD(&shape->record, window, s[BATCH], s[SIDE], s[SIDE + 1], s[CHANNELS], s[OUT_SIDE],
                  s[OUT_SIDE + 1], out_channels, s[KERNEL], s[KERNEL + 1], s[STRIDE], s[STRIDE + 1],
                  s[DILATION], s[DILATION + 1], s[PAD_BEFORE], s[PAD_BEFORE + 1],
                  .overhang_height = overhang_height, .overhang_width = overhang_width);
}
