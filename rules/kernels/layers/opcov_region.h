// A region is a rectangle of outputs whose windows all have the same taps inside x: the interior, an edge or
// a corner. Within one, nothing tests for padding and nothing is spent on it.
#ifndef OPCOV_REGION_H
#define OPCOV_REGION_H

#include "opcov_layer.h"

// One side of a region: the outputs [first, end), and their taps [first_tap, end_tap).
typedef struct {
    ptrdiff_t first, end, first_tap, end_tap;
} opcov_span;

OPCOV_INLINE opcov_span opcov_taps_of(const opcov_slide *slide, ptrdiff_t output) {
    const ptrdiff_t origin = output * slide->stride - slide->pad;
    opcov_span span = {output, output + 1, opcov_divide_up(opcov_most(-origin, 0), slide->dilation),
                       opcov_divide_up(opcov_most(slide->inputs - origin, 0), slide->dilation)};
    span.end_tap = opcov_least(span.end_tap, slide->taps);
    span.first_tap = opcov_least(span.first_tap, span.end_tap);
    return span;
}

// The longest span that starts at `output`. Outputs further on lose the last tap or gain an earlier one.
OPCOV_NOINLINE opcov_span opcov_span_from(const opcov_slide *slide, ptrdiff_t output) {
    opcov_span span = opcov_taps_of(slide, output);
    span.end = slide->outputs;
    if (span.first_tap > 0) {
        const ptrdiff_t gain = slide->pad - (span.first_tap - 1) * slide->dilation;
        span.end = opcov_least(span.end, opcov_divide_up(gain, slide->stride));
    }
    if (span.end_tap > 0) {
        const ptrdiff_t loss = slide->inputs + slide->pad - (span.end_tap - 1) * slide->dilation;
        span.end = opcov_least(span.end, opcov_divide_up(loss, slide->stride));
    }
    return span;
}

typedef struct {
    opcov_span rows, columns;
} opcov_region;

// Stands before the first region.
OPCOV_INLINE opcov_region opcov_no_region(const opcov_part *part) {
    const opcov_region region = {{0, 0, 0, 0}, {0, part->columns.outputs, 0, 0}};
    return region;
}

// Moves to the next region, if there is one.
OPCOV_INLINE int opcov_next_region(const opcov_part *part, opcov_region *region) {
    if (region->columns.end == part->columns.outputs) {
        if (region->rows.end == part->rows.outputs || part->columns.outputs == 0)
            return 0;
        region->rows = opcov_span_from(&part->rows, region->rows.end);
        region->columns.end = 0;
    }
    region->columns = opcov_span_from(&part->columns, region->columns.end);
    return 1;
}

// All the outputs, for a part whose padding is there to be read.
OPCOV_INLINE opcov_region opcov_whole_region(const opcov_part *part) {
    const opcov_region region = {{0, part->rows.outputs, 0, part->rows.taps},
                                 {0, part->columns.outputs, 0, part->columns.taps}};
    return region;
}

// The taps inside x of a region's windows. Steps count bytes.
typedef struct {
    ptrdiff_t rows, columns; // there are no rows without columns
    ptrdiff_t step, turn;    // to the next tap, and from there to the next row's first
} opcov_taps;

OPCOV_INLINE opcov_taps opcov_taps_in(const opcov_part *part, const opcov_region *region, ptrdiff_t x_size) {
    opcov_taps taps;
    taps.columns = region->columns.end_tap - region->columns.first_tap;
    taps.rows = taps.columns > 0 ? region->rows.end_tap - region->rows.first_tap : 0;
    taps.step = part->columns.dilation * part->columns.x_step * x_size;
    taps.turn = part->rows.dilation * part->rows.x_step * x_size - taps.columns * taps.step;
    return taps;
}

// Visits a region's pixels, line by line. Its steps count bytes.
typedef struct {
    const char *x; // the next pixel's first tap inside x
    char *y;
    ptrdiff_t left, left_in_line, line;
    ptrdiff_t x_step, y_step, x_turn, y_turn; // to the next pixel, and from there to the next line's first
} opcov_walk;

OPCOV_INLINE ptrdiff_t opcov_first_input(const opcov_slide *slide, const opcov_span *span) {
    return (span->first * slide->stride + span->first_tap * slide->dilation - slide->pad) * slide->x_step;
}

// The sizes are those of an element.
OPCOV_INLINE opcov_walk opcov_walk_of(const opcov_part *part, const opcov_region *region, const void *x,
                                      ptrdiff_t x_size, void *y, ptrdiff_t y_size) {
    const opcov_slide *rows = &part->rows, *columns = &part->columns;
    const ptrdiff_t x_start =
        part->x_start + opcov_first_input(rows, &region->rows) + opcov_first_input(columns, &region->columns);
    const ptrdiff_t y_start =
        part->y_start + region->rows.first * rows->y_step + region->columns.first * columns->y_step;
    opcov_walk walk;
    walk.x = (const char *)x + x_start * x_size;
    walk.y = (char *)y + y_start * y_size;
    walk.line = walk.left_in_line = region->columns.end - region->columns.first;
    walk.left = (region->rows.end - region->rows.first) * walk.line;
    walk.x_step = columns->stride * columns->x_step * x_size;
    walk.y_step = columns->y_step * y_size;
    walk.x_turn = rows->stride * rows->x_step * x_size - walk.line * walk.x_step;
    walk.y_turn = rows->y_step * y_size - walk.line * walk.y_step;
    return walk;
}

// Where a tile's pixels start.
typedef struct {
    const char *x[OPCOV_TILE_PIXELS];
    char *y[OPCOV_TILE_PIXELS];
} opcov_pixels;

OPCOV_INLINE void opcov_take_pixel(opcov_walk *walk, opcov_pixels *pixels, int p) {
    pixels->x[p] = walk->x;
    pixels->y[p] = walk->y;
    walk->x += walk->x_step;
    walk->y += walk->y_step;
}

OPCOV_INLINE opcov_pixels opcov_take_pixels(opcov_walk *walk, int count) {
    opcov_pixels pixels = {{NULL}, {NULL}};
    walk->left -= count;
    if (count > 1 && walk->left_in_line > count) {
        walk->left_in_line -= count;
        OPCOV_FOR (p, count)
            opcov_take_pixel(walk, &pixels, p);
        return pixels;
    }
    OPCOV_FOR (p, count) {
        opcov_take_pixel(walk, &pixels, p);
        if (__builtin_expect(--walk->left_in_line == 0, 0)) {
            walk->left_in_line = walk->line;
            walk->x += walk->x_turn;
            walk->y += walk->y_turn;
        }
    }
    return pixels;
}

#endif
