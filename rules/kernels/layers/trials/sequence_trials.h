// What the families of convolutions along a sequence share: these dimensions come first, and then their own.
#pragma once

#include "../../harness/family.h"

#include "../shapes/sequence.h"

enum { BATCH, LENGTH, KERNEL, STRIDE, DILATION, PAD_BEFORE, PAD_AFTER, OUT_LENGTH, CHANNELS, SEQUENCE_END };

// clang-format off
#define SEQUENCE_DIMENSIONS \
    {"batch", 1, 2, 1, EMPTY}, \
    {"length", 1, 20, 16, SWEPT, {50, 100, 300, 1500}}, \
    {"kernel", 1, 5, 3, 0, {1, 3, 3, 4, 7, 10, 31}}, \
    {"stride", 1, 3, 1, 0, {1, 1, 1, 2, 5}}, \
    {"dilation", 1, 2, 1, 0, {1, 1, 1, 2, 8, 32}}, \
    {"pad_before", 0, 3, 1, 0, {1, 1, 3, 15}}, \
    {"pad_after", 0, 3, 1, 0, {1, 1, 3, 15}}, \
    {"out_length", .flags = DERIVED}, \
    {"channels", 1, 9, 16, SWEPT, {1, 16, 40, 80, 256}}
// clang-format on

// False where there is no output. `depth` is how many channels of a tap feed one output.
static inline bool sequence_build(size_t *s, Shape *shape, size_t out_channels, size_t depth, size_t groups) {
    const size_t span = (s[KERNEL] - 1) * s[DILATION] + 1, padded = s[PAD_BEFORE] + s[LENGTH] + s[PAD_AFTER];
    if (span > padded)
        return false;
    s[OUT_LENGTH] = (padded - span) / s[STRIDE] + 1;
    shape->terms = s[KERNEL] * depth;
    RECORD(&shape->record, sequence, s[BATCH], s[LENGTH], s[CHANNELS], s[OUT_LENGTH], out_channels, s[KERNEL],
           s[STRIDE], s[DILATION], s[PAD_BEFORE], groups);
    return true;
}
