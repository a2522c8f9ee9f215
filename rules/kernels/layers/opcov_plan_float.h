// Planned products and convolutions of floats. A plan is its head, and then for each part the bias and the
// panels, padded to whole panels. They keep their type, so f16 and bf16 stay half the size.
#ifndef OPCOV_PLAN_FLOAT_H
#define OPCOV_PLAN_FLOAT_H

#include "opcov_product_float.h"

// In f32, a block of this many units takes 128 KiB, and stays in the second cache for a band of pixels.
enum { OPCOV_BLOCK_UNITS = 128, OPCOV_BAND_PIXELS = 256 };

typedef struct {
    opcov_layer layer;
    opcov_clamp clamp;
} opcov_float_plan;

OPCOV_INLINE ptrdiff_t opcov_packed_count(const opcov_part *part) {
    return opcov_round_up(part->units, OPCOV_TILE_UNITS) * (1 + opcov_term_count(part));
}

OPCOV_INLINE void *opcov_float_plan_data(void *plan) {
    return (char *)plan + opcov_round_up(sizeof(opcov_float_plan), 64);
}

OPCOV_INLINE size_t opcov_float_plan_size(opcov_float_type type, const opcov_layer *layer) {
    ptrdiff_t size = opcov_round_up(sizeof(opcov_float_plan), 64);
    for (ptrdiff_t index = 0; index < opcov_part_count(layer); index++) {
        const opcov_part part = opcov_part_of(layer, index, 0);
        size += opcov_packed_count(&part) * opcov_float_size(type);
    }
    return (size_t)size;
}

// Where a block of a panel starts. In f32 the tiles read it in place, so the panels of a block lie together.
OPCOV_INLINE ptrdiff_t opcov_packed_at(opcov_float_type type, const opcov_part *part, ptrdiff_t unit,
                                       ptrdiff_t first_term, ptrdiff_t terms) {
    const ptrdiff_t block =
        type == OPCOV_FLOAT_f32 ? (ptrdiff_t)OPCOV_BLOCK_UNITS : (ptrdiff_t)OPCOV_TILE_UNITS;
    const ptrdiff_t first_unit = unit - unit % block;
    const ptrdiff_t units = opcov_least(block, opcov_round_up(part->units, OPCOV_TILE_UNITS) - first_unit);
    return first_unit * opcov_term_count(part) + first_term * units + (unit - first_unit) * terms;
}

OPCOV_INLINE void opcov_pack_part(opcov_float_type type, const opcov_part *part, const void *weights,
                                  const void *bias, void *packed) {
    const ptrdiff_t padded = opcov_round_up(part->units, OPCOV_TILE_UNITS);
    const ptrdiff_t total = opcov_term_count(part), size = opcov_block_size(total);
    memset(packed, 0, (size_t)(padded * opcov_float_size(type)));
    if (bias)
        memcpy(packed, opcov_floats_at(type, bias, part->first_unit),
               (size_t)(part->units * opcov_float_size(type)));
    for (ptrdiff_t unit = 0; unit < part->units; unit += OPCOV_TILE_UNITS)
        for (ptrdiff_t first = 0; first < total; first += size) {
            float panel[OPCOV_BLOCK_TERMS * OPCOV_TILE_UNITS];
            const ptrdiff_t terms = opcov_least(size, total - first);
            const ptrdiff_t start = padded + opcov_packed_at(type, part, unit, first, terms);
            opcov_pack_panel(type, part, weights, unit, first, terms, panel);
            for (ptrdiff_t at = 0; at < terms * OPCOV_TILE_UNITS; at += 4)
                opcov_store_floats(type, opcov_results_at(type, packed, start + at), vld1q_f32(panel + at));
        }
}

OPCOV_INLINE void opcov_plan_floats(opcov_float_type type, const opcov_layer *layer, const void *weights,
                                    const void *bias, opcov_clamp clamp, void *plan) {
    opcov_float_plan *head = (opcov_float_plan *)plan;
    head->layer = *layer;
    head->clamp = clamp;
    void *packed = opcov_float_plan_data(plan);
    for (ptrdiff_t index = 0; index < opcov_part_count(layer); index++) {
        const opcov_part part = opcov_part_of(layer, index, 0);
        opcov_pack_part(type, &part, weights, bias, packed);
        packed = opcov_results_at(type, packed, opcov_packed_count(&part));
    }
}

OPCOV_INLINE void opcov_run_band_f32(const opcov_part *band, const opcov_operands *operands) {
    const ptrdiff_t terms = opcov_term_count(band), size = opcov_block_size(terms);
    const float *panels = (const float *)operands->weights, *bias = (const float *)operands->bias;
    for (ptrdiff_t unit = 0; unit < band->units; unit += OPCOV_BLOCK_UNITS) {
        const ptrdiff_t units = opcov_least(band->units - unit, OPCOV_BLOCK_UNITS);
        opcov_block block = opcov_first_block(bias + unit, units);
        do {
            block.terms = opcov_least(size, terms - block.first_term);
            block.panels = panels;
            if (block.first_term + block.terms == terms)
                block.clamp = operands->clamp;
            opcov_multiply_block(OPCOV_FLOAT_f32, band, &block, operands->x, (float *)operands->y + unit);
            panels += opcov_round_up(units, OPCOV_TILE_UNITS) * block.terms;
            block.bias = NULL;
            block.first_term += block.terms;
        } while (block.first_term < terms);
    }
}

OPCOV_INLINE void opcov_run_floats(opcov_float_type type, void *plan, const void *x, void *y) {
    const opcov_float_plan *head = (const opcov_float_plan *)plan;
    for (ptrdiff_t image = 0; image < head->layer.images; image++) {
        const void *packed = opcov_float_plan_data(plan);
        for (ptrdiff_t index = 0; index < opcov_part_count(&head->layer); index++) {
            opcov_part part = opcov_part_of(&head->layer, index, image);
            const void *panels = opcov_floats_at(type, packed, opcov_round_up(part.units, OPCOV_TILE_UNITS));
            const opcov_operands operands = {x, panels, packed, y, head->clamp};
            part.first_unit = 0; // the part has a bias of its own
            if (type == OPCOV_FLOAT_f32)
                for (opcov_part band = opcov_first_band(&part, OPCOV_BAND_PIXELS); opcov_has_pixels(&band);
                     opcov_next_band(&part, OPCOV_BAND_PIXELS, &band))
                    opcov_run_band_f32(&band, &operands);
            else
                opcov_multiply_part(type, 1, &part, &operands);
            packed = opcov_floats_at(type, packed, opcov_packed_count(&part));
        }
    }
}

#endif
