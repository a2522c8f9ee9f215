// Every layer with weights as one thing: a window that slides over an image. A matrix product is a window of
// one tap. A grouped convolution is one plain part for each group, and a transposed one is a part for each
// phase of its stride. Offsets and steps count elements.
#ifndef OPCOV_LAYER_H
#define OPCOV_LAYER_H

#include "opcov_registers.h"

// One axis. Tap t of output o reads input o * stride + t * dilation - pad, if there is one.
typedef struct {
    ptrdiff_t inputs, outputs, taps, stride, dilation, pad;
    ptrdiff_t x_step, y_step, weight_step;
} opcov_slide;

// A plain convolution of one image: each of `units` outputs sums `depth` channels under every tap.
typedef struct {
    opcov_slide rows, columns;
    ptrdiff_t depth, units;
    ptrdiff_t depth_step, unit_step; // in the weights
    ptrdiff_t x_start, y_start, weight_start, first_unit;
} opcov_part;

// `whole` has the depth and the units of one group. If transposed, its slides run from y to x.
typedef struct {
    opcov_part whole;
    ptrdiff_t images, groups;
    int transposed;
} opcov_layer;

OPCOV_INLINE ptrdiff_t opcov_least(ptrdiff_t a, ptrdiff_t b) {
    return a < b ? a : b;
}

OPCOV_INLINE ptrdiff_t opcov_most(ptrdiff_t a, ptrdiff_t b) {
    return a > b ? a : b;
}

OPCOV_INLINE ptrdiff_t opcov_divide_up(ptrdiff_t n, ptrdiff_t divisor) {
    return (n + divisor - 1) / divisor;
}

OPCOV_INLINE ptrdiff_t opcov_round_up(ptrdiff_t n, ptrdiff_t multiple) {
    return opcov_divide_up(n, multiple) * multiple;
}

// The products behind one output.
OPCOV_INLINE ptrdiff_t opcov_term_count(const opcov_part *part) {
    return part->rows.taps * part->columns.taps * part->depth;
}

// Where the weights of a unit for the tap (i, j) start.
OPCOV_INLINE ptrdiff_t opcov_weight_at(const opcov_part *part, ptrdiff_t unit, ptrdiff_t i, ptrdiff_t j) {
    return part->weight_start + unit * part->unit_step + i * part->rows.weight_step +
           j * part->columns.weight_step;
}

OPCOV_INLINE opcov_slide opcov_slide_of(size_t inputs, size_t outputs, size_t taps, size_t stride,
                                        size_t dilation, size_t pad) {
    opcov_slide slide = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    slide.inputs = (ptrdiff_t)inputs;
    slide.outputs = (ptrdiff_t)outputs;
    slide.taps = (ptrdiff_t)taps;
    slide.stride = opcov_most((ptrdiff_t)stride, 1);
    slide.dilation = opcov_most((ptrdiff_t)dilation, 1);
    slide.pad = (ptrdiff_t)pad;
    return slide;
}

OPCOV_INLINE int opcov_is_pointwise(const opcov_slide *slide) {
    return slide->taps == 1 && slide->stride == 1 && slide->pad == 0 && slide->outputs == slide->inputs;
}

// The weights are [out_channels][row taps][column taps][channels / groups]. Pointwise layers lose their rows
// and images, and become one line of pixels.
OPCOV_NOINLINE opcov_layer opcov_layer_of(size_t images, opcov_slide rows, opcov_slide columns,
                                          size_t channels, size_t out_channels, size_t groups) {
    if (opcov_is_pointwise(&rows) && opcov_is_pointwise(&columns)) {
        columns.inputs = columns.outputs = (ptrdiff_t)images * rows.inputs * columns.inputs;
        rows.inputs = rows.outputs = 1;
        images = 1;
    }
    const ptrdiff_t count = opcov_most((ptrdiff_t)groups, 1);
    const ptrdiff_t depth = (ptrdiff_t)channels / count, units = (ptrdiff_t)out_channels / count;
    columns.x_step = (ptrdiff_t)channels;
    columns.y_step = (ptrdiff_t)out_channels;
    columns.weight_step = depth;
    rows.x_step = columns.inputs * columns.x_step;
    rows.y_step = columns.outputs * columns.y_step;
    rows.weight_step = columns.taps * depth;
    const opcov_layer layer = {{rows, columns, depth, units, 1, rows.taps * rows.weight_step, 0, 0, 0, 0},
                               (ptrdiff_t)images,
                               count,
                               0};
    return layer;
}

// y[m][n] is x[m][k] times the transpose of weights[n][k].
OPCOV_INLINE opcov_layer opcov_product_layer(size_t m, size_t n, size_t k) {
    return opcov_layer_of(1, opcov_slide_of(1, 1, 1, 1, 1, 0), opcov_slide_of(m, m, 1, 1, 1, 0), k, n, 1);
}

// In a depthwise layer a unit reads only the channel unit / (units / depth), and the weights are
// [row taps][column taps][units].
OPCOV_INLINE opcov_layer opcov_made_depthwise(opcov_layer layer) {
    layer.whole.unit_step = 1;
    layer.whole.columns.weight_step = layer.whole.units;
    layer.whole.rows.weight_step = layer.whole.columns.taps * layer.whole.units;
    return layer;
}

// In a transposed convolution, input i reaches output i * stride + t * dilation - pad through tap t. So the
// outputs phase, phase + stride, ... are a plain convolution with some of the taps, in reverse.
OPCOV_NOINLINE void opcov_take_phase(opcov_part *part, opcov_slide *slide, ptrdiff_t phase) {
    const ptrdiff_t stride = slide->stride, dilation = slide->dilation;
    ptrdiff_t taps = 0, last = 0, gap = 0;
    for (ptrdiff_t tap = 0; tap < slide->taps; tap++)
        if ((phase + slide->pad - tap * dilation) % stride == 0) {
            gap = tap - last;
            last = tap;
            taps++;
        }
    part->y_start += phase * slide->y_step;
    part->weight_start += last * slide->weight_step;
    slide->outputs = opcov_divide_up(slide->outputs - phase, stride);
    slide->taps = taps;
    slide->stride = 1;
    slide->dilation = taps > 1 ? gap * dilation / stride : 1;
    slide->pad = (last * dilation - phase - slide->pad) / stride;
    slide->y_step *= stride;
    slide->weight_step *= -gap;
}

OPCOV_INLINE ptrdiff_t opcov_part_count(const opcov_layer *layer) {
    return layer->groups * (layer->transposed ? layer->whole.rows.stride * layer->whole.columns.stride : 1);
}

OPCOV_NOINLINE opcov_part opcov_part_of(const opcov_layer *layer, ptrdiff_t index, ptrdiff_t image) {
    opcov_part part = layer->whole;
    const ptrdiff_t group = index % layer->groups, phase = index / layer->groups;
    part.first_unit = group * part.units;
    part.x_start = image * part.rows.inputs * part.rows.x_step + group * part.depth;
    part.y_start = image * part.rows.outputs * part.rows.y_step + part.first_unit;
    part.weight_start = part.first_unit * part.unit_step;
    if (layer->transposed) {
        opcov_take_phase(&part, &part.rows, phase / layer->whole.columns.stride);
        opcov_take_phase(&part, &part.columns, phase % layer->whole.columns.stride);
    }
    return part;
}

// A band is a rectangle of a part's outputs, small enough that its inputs stay in the cache while the weights
// go by. This is the first and largest, of at most `pixels`.
OPCOV_INLINE opcov_part opcov_first_band(const opcov_part *part, ptrdiff_t pixels) {
    opcov_part band = *part;
    band.columns.outputs = opcov_least(part->columns.outputs, pixels);
    band.rows.outputs = opcov_least(part->rows.outputs, pixels / opcov_most(band.columns.outputs, 1));
    return band;
}

OPCOV_INLINE int opcov_has_pixels(const opcov_part *band) {
    return band->rows.outputs > 0 && band->columns.outputs > 0;
}

// Moves to the next band. Past the last, it has no pixels.
OPCOV_NOINLINE void opcov_next_band(const opcov_part *part, ptrdiff_t pixels, opcov_part *band) {
    const opcov_slide *rows = &part->rows, *columns = &part->columns;
    ptrdiff_t row = (rows->pad - band->rows.pad) / rows->stride;
    ptrdiff_t column = (columns->pad - band->columns.pad) / columns->stride + band->columns.outputs;
    if (column == columns->outputs) {
        row += band->rows.outputs;
        column = 0;
    }
    band->rows.outputs = opcov_least(band->rows.outputs, rows->outputs - row);
    band->rows.pad = rows->pad - row * rows->stride;
    band->columns.outputs = opcov_least(pixels, columns->outputs - column);
    band->columns.pad = columns->pad - column * columns->stride;
    band->y_start = part->y_start + row * rows->y_step + column * columns->y_step;
}

#endif
