// Staging copies the inputs of a band into the plan, as signed codes with their padding. There a tile needs
// no test for an edge, and may read past a run's end, where the weights count for nothing.
#ifndef OPCOV_STAGE_H
#define OPCOV_STAGE_H

#include "opcov_rescale.h"

// How far past the staged codes a load may reach.
enum { OPCOV_STAGE_SLACK = 64 };

// The inputs under a band's windows, padding included.
OPCOV_INLINE ptrdiff_t opcov_reach(const opcov_slide *slide) {
    return (slide->outputs - 1) * slide->stride + (slide->taps - 1) * slide->dilation + 1;
}

OPCOV_INLINE int opcov_has_padding(const opcov_slide *slide) {
    return slide->pad > 0 || opcov_reach(slide) - slide->pad > slide->inputs;
}

// A band's pixels, so that its inputs take about `bytes` if each has `depth`.
OPCOV_INLINE ptrdiff_t opcov_band_pixels(const opcov_part *part, ptrdiff_t depth, ptrdiff_t bytes) {
    const ptrdiff_t pixels = bytes / opcov_most(depth * part->rows.stride * part->columns.stride, 1);
    return opcov_round_up(opcov_most(pixels, 64), OPCOV_TILE_PIXELS);
}

OPCOV_INLINE void opcov_copy_codes(opcov_code_type type, ptrdiff_t n, const int8_t *x, int8_t *staged) {
    if (type == OPCOV_CODE_qs8) {
        memcpy(staged, x, (size_t)n);
    } else if (n < 16) {
        for (ptrdiff_t i = 0; i < n; i++)
            staged[i] = (int8_t)opcov_signed_code(type, x, i);
    } else {
        for (ptrdiff_t i = 0; i < n - 16; i += 16)
            vst1q_s8(staged + i, opcov_flip_codes(type, vld1q_s8(x + i)));
        vst1q_s8(staged + n - 16, opcov_flip_codes(type, vld1q_s8(x + n - 16)));
    }
}

// Stages `count` pixels, with each channel `repeats` times. It may write 15 codes more.
OPCOV_INLINE void opcov_stage_pixels(opcov_code_type type, const opcov_part *band, ptrdiff_t repeats,
                                     ptrdiff_t count, const int8_t *x, int8_t *staged) {
    const ptrdiff_t depth = band->depth, step = band->columns.x_step;
    if (repeats > 1) {
        for (ptrdiff_t i = 0; i < count * depth; i++, staged += repeats)
            for (ptrdiff_t at = 0; at < repeats; at += 16)
                vst1q_s8(staged + at, opcov_flip_codes(type, vld1q_dup_s8(x + i)));
    } else if (step == depth) {
        opcov_copy_codes(type, count * depth, x, staged);
    } else {
        for (ptrdiff_t pixel = 0; pixel < count; pixel++)
            opcov_copy_codes(type, depth, x + pixel * step, staged + pixel * depth);
    }
}

// Writes the band's reach, in rows that are `pitch` codes apart.
OPCOV_INLINE void opcov_stage(opcov_code_type type, const opcov_part *band, ptrdiff_t repeats, int zero,
                              const int8_t *x, ptrdiff_t pitch, int8_t *staged) {
    const opcov_slide *rows = &band->rows, *columns = &band->columns;
    const ptrdiff_t size = band->depth * repeats, width = opcov_reach(columns);
    const ptrdiff_t first = opcov_least(opcov_most(columns->pad, 0), width);
    const ptrdiff_t end = opcov_least(opcov_most(columns->inputs + columns->pad, first), width);
    for (ptrdiff_t row = -rows->pad, stop = row + opcov_reach(rows); row < stop; row++, staged += pitch) {
        if (row < 0 || row >= rows->inputs || first == end) {
            memset(staged, zero, (size_t)(width * size));
            continue;
        }
        if (first > 0)
            memset(staged, zero, (size_t)(first * size));
        opcov_stage_pixels(
            type, band, repeats, end - first,
            x + (band->x_start + row * rows->x_step + (first - columns->pad) * columns->x_step),
            staged + first * size);
        if (end < width)
            memset(staged + end * size, zero, (size_t)((width - end) * size));
    }
}

// The band as a tile finds it once staged, with these steps between inputs.
OPCOV_INLINE opcov_part opcov_staged_band(opcov_part band, ptrdiff_t row_step, ptrdiff_t column_step) {
    band.x_start = band.rows.pad = band.columns.pad = 0;
    band.rows.x_step = row_step;
    band.columns.x_step = column_step;
    return band;
}

#endif
