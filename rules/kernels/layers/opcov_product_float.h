// Products and convolutions of floats whose panels are made as they are needed, a block at a time on the
// stack. With the sums and the list of runs, that takes 28 KiB of it.
#ifndef OPCOV_PRODUCT_FLOAT_H
#define OPCOV_PRODUCT_FLOAT_H

#include "opcov_tile_float.h"

// A block of a panel serves this many pixels before the next is made.
enum { OPCOV_STACK_PIXELS = 128 };

OPCOV_INLINE opcov_f32_group opcov_transpose_group(opcov_f32_group rows) {
    const float32x4x2_t even = vzipq_f32(rows.val[0], rows.val[2]), odd = vzipq_f32(rows.val[1], rows.val[3]);
    const float32x4x2_t low = vzipq_f32(even.val[0], odd.val[0]), high = vzipq_f32(even.val[1], odd.val[1]);
    const opcov_f32_group columns = {{low.val[0], low.val[1], high.val[0], high.val[1]}};
    return columns;
}

// Turns the `terms` neighbouring weights of each unit into rows of a panel. Spare units repeat the last.
OPCOV_INLINE void opcov_pack_units(opcov_float_type type, const void *weights, ptrdiff_t units,
                                   ptrdiff_t unit_step, ptrdiff_t terms, float *panel) {
    for (ptrdiff_t unit = 0; unit < OPCOV_TILE_UNITS; unit += 4) {
        const void *from[4];
        OPCOV_FOR (u, 4)
            from[u] = opcov_floats_at(type, weights, opcov_least(unit + u, units - 1) * unit_step);
        float *to = panel + unit;
        ptrdiff_t term = 0;
        for (; term + 4 <= terms; term += 4) {
            opcov_f32_group square;
            OPCOV_FOR (u, 4)
                square.val[u] = opcov_load_floats(type, opcov_floats_at(type, from[u], term));
            square = opcov_transpose_group(square);
            OPCOV_UNROLL
            for (int t = 0; t < 4; t++, to += OPCOV_TILE_UNITS)
                vst1q_f32(to, square.val[t]);
        }
        for (; term < terms; term++, to += OPCOV_TILE_UNITS)
            OPCOV_FOR (u, 4)
                vst1q_lane_f32(to + u, opcov_load_float(type, opcov_floats_at(type, from[u], term)), 0);
    }
}

// The block of the panel that starts at `unit`, from weights in the caller's order.
OPCOV_INLINE void opcov_pack_panel(opcov_float_type type, const opcov_part *part, const void *weights,
                                   ptrdiff_t unit, ptrdiff_t first_term, ptrdiff_t terms, float *panel) {
    const ptrdiff_t units = part->units - unit, depth = part->depth, taps = part->columns.taps;
    const int is_dense = part->columns.weight_step == depth && part->rows.weight_step == taps * depth;
    for (ptrdiff_t term = first_term, end = first_term + terms, length; term < end; term += length) {
        const ptrdiff_t tap = term / depth, channel = term % depth;
        const void *from = opcov_floats_at(
            type, weights, opcov_weight_at(part, unit, tap / taps, tap % taps) + channel * part->depth_step);
        length = is_dense ? end - term : opcov_least(end - term, depth - channel);
        float *to = panel + (term - first_term) * OPCOV_TILE_UNITS;
        if (part->depth_step == 1) {
            opcov_pack_units(type, from, units, part->unit_step, length, to);
            continue;
        }
        for (ptrdiff_t t = 0; t < length; t++, to += OPCOV_TILE_UNITS)
            opcov_store_group_f32(
                to, opcov_load_some_row(type, opcov_floats_at(type, from, t * part->depth_step), units));
    }
}

// Rounds a band's sums, [pixel][16], into y.
OPCOV_INLINE void opcov_store_sums(opcov_float_type type, const opcov_part *band, const float *sums,
                                   ptrdiff_t units, void *y) {
    for (ptrdiff_t row = 0; row < band->rows.outputs; row++)
        for (ptrdiff_t column = 0; column < band->columns.outputs; column++, sums += OPCOV_TILE_UNITS) {
            const ptrdiff_t at = band->y_start + row * band->rows.y_step + column * band->columns.y_step;
            opcov_store_some_row(type, opcov_results_at(type, y, at), opcov_load_group_f32(sums), units);
        }
}

// The operands of a part. If `packed`, the weights are whole panels, [panel][term][16], of their own type.
typedef struct {
    const void *x, *weights, *bias;
    void *y;
    opcov_clamp clamp;
} opcov_operands;

// Gives a block its panel, which is made in `room` unless so few pixels would not repay that.
OPCOV_INLINE void opcov_supply_panel(opcov_float_type type, int packed, const opcov_part *band,
                                     const void *weights, ptrdiff_t unit, float *room, opcov_block *block) {
    const int is_small = band->rows.outputs * band->columns.outputs < OPCOV_TILE_PIXELS;
    const int has_rows = packed || (band->depth_step > 1 && block->units == OPCOV_TILE_UNITS);
    block->panels = room;
    if (!has_rows) {
        opcov_pack_panel(type, band, weights, unit, block->first_term, block->terms, room);
        return;
    }
    const ptrdiff_t step = packed ? (ptrdiff_t)OPCOV_TILE_UNITS : band->depth_step;
    const char *row = (const char *)opcov_floats_at(
        type, weights, (packed ? unit * opcov_term_count(band) : unit) + block->first_term * step);
    if (is_small) {
        block->panels = row;
        block->panel_type = type;
        block->row_step = step * opcov_float_size(type);
        return;
    }
    for (ptrdiff_t terms = block->terms; terms > 0; terms--, room += OPCOV_TILE_UNITS)
        opcov_store_group_f32(room, opcov_take_row(type, 4, 0, &row, step * opcov_float_size(type)));
}

OPCOV_INLINE void opcov_multiply_panel(opcov_float_type type, int packed, const opcov_part *band,
                                       const opcov_operands *operands, ptrdiff_t unit) {
    float panel[OPCOV_BLOCK_TERMS * OPCOV_TILE_UNITS], sums[OPCOV_STACK_PIXELS * OPCOV_TILE_UNITS];
    float bias[OPCOV_TILE_UNITS] = {0};
    const ptrdiff_t units = opcov_least(band->units - unit, OPCOV_TILE_UNITS);
    const ptrdiff_t terms = opcov_term_count(band), size = opcov_block_size(terms);
    if (operands->bias)
        opcov_store_group_f32(
            bias,
            opcov_load_some_row(type, opcov_floats_at(type, operands->bias, band->first_unit + unit), units));

    // Only an f32 y can hold the sums between blocks.
    opcov_part target = *band;
    if (type != OPCOV_FLOAT_f32) {
        target.y_start = 0;
        target.columns.y_step = OPCOV_TILE_UNITS;
        target.rows.y_step = band->columns.outputs * OPCOV_TILE_UNITS;
    }
    opcov_block block = opcov_first_block(bias, units);
    do {
        block.terms = opcov_least(size, terms - block.first_term);
        if (block.first_term + block.terms == terms)
            block.clamp = operands->clamp;
        opcov_supply_panel(type, packed, band, operands->weights, unit, panel, &block);
        opcov_multiply_block(type, &target, &block, operands->x,
                             type == OPCOV_FLOAT_f32 ? (float *)operands->y + unit : sums);
        block.bias = NULL;
        block.first_term += block.terms;
    } while (block.first_term < terms);
    if (type != OPCOV_FLOAT_f32)
        opcov_store_sums(type, band, sums, units, opcov_results_at(type, operands->y, unit));
}

OPCOV_INLINE void opcov_multiply_part(opcov_float_type type, int packed, const opcov_part *part,
                                      const opcov_operands *operands) {
    for (opcov_part band = opcov_first_band(part, OPCOV_STACK_PIXELS); opcov_has_pixels(&band);
         opcov_next_band(part, OPCOV_STACK_PIXELS, &band))
        for (ptrdiff_t unit = 0; unit < part->units; unit += OPCOV_TILE_UNITS)
            opcov_multiply_panel(type, packed, &band, operands, unit);
}

// A whole layer in one call. `bias` may be null.
OPCOV_INLINE void opcov_multiply_floats(opcov_float_type type, const opcov_layer *layer, const void *x,
                                        const void *weights, const void *bias, void *y) {
    const opcov_operands operands = {x, weights, bias, y, opcov_no_clamp()};
    for (ptrdiff_t image = 0; image < layer->images; image++)
        for (ptrdiff_t index = 0; index < opcov_part_count(layer); index++) {
            const opcov_part part = opcov_part_of(layer, index, image);
            opcov_multiply_part(type, 0, &part, &operands);
        }
}

#endif
