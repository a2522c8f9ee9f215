// The product of floats: 4 pixels by 16 units in sixteen registers. Each step multiplies a row of a panel by
// one lane of each pixel's inputs, which are read where they lie.
#ifndef OPCOV_TILE_FLOAT_H
#define OPCOV_TILE_FLOAT_H

#include "opcov_floats.h"
#include "opcov_region.h"

// A sum is taken in blocks of this many terms, each from zero. So a long one does not drift, and a block of a
// panel takes 16 KiB, which fits the first cache.
enum { OPCOV_BLOCK_TERMS = 256 };

// Terms whose inputs are neighbours: [x, end), in bytes from a pixel's first tap. Up to `fours_end` they come
// in fours. Their weights start `panel` bytes into a panel's block.
typedef struct {
    ptrdiff_t x, panel, fours_end, end;
} opcov_run;

// The terms [first_term, first_term + terms) of some units.
typedef struct {
    const void *panels; // [panel][term][16]
    const float *bias;  // padded to whole panels; null after the first block, which adds to y instead
    ptrdiff_t first_term, terms, units;
    opcov_clamp clamp;
    // Panels are f32, but a band that is too small for a whole tile may have one in the type of x, as it
    // lies.
    opcov_float_type panel_type;
    ptrdiff_t row_step; // bytes
} opcov_block;

OPCOV_INLINE opcov_block opcov_first_block(const float *bias, ptrdiff_t units) {
    const opcov_block block = {
        NULL, bias, 0, 0, units, opcov_no_clamp(), OPCOV_FLOAT_f32, OPCOV_TILE_UNITS * sizeof(float)};
    return block;
}

// The size of blocks that share a sum evenly.
OPCOV_INLINE ptrdiff_t opcov_block_size(ptrdiff_t terms) {
    const ptrdiff_t blocks = opcov_most(opcov_divide_up(terms, OPCOV_BLOCK_TERMS), 1);
    return opcov_round_up(opcov_divide_up(terms, blocks), 16);
}

// Lists the block's terms that are inside x throughout the region. Returns the list's end.
OPCOV_NOINLINE opcov_run *opcov_list_runs(const opcov_part *part, const opcov_region *region,
                                          const opcov_block *block, ptrdiff_t x_size, opcov_run *runs) {
    const opcov_slide *rows = &part->rows, *columns = &part->columns;
    const ptrdiff_t depth = part->depth, line = columns->taps * depth,
                    gap = columns->dilation * columns->x_step;
    const ptrdiff_t taps = region->columns.end_tap - region->columns.first_tap;
    const ptrdiff_t length = gap == depth ? taps * depth : depth;
    if (block->terms == 0)
        return runs;
    const ptrdiff_t top = opcov_most(region->rows.first_tap, block->first_term / line);
    for (ptrdiff_t i = top; i < region->rows.end_tap && i * line < block->first_term + block->terms; i++) {
        ptrdiff_t x = (i - region->rows.first_tap) * rows->dilation * rows->x_step;
        ptrdiff_t term = i * line + region->columns.first_tap * depth - block->first_term;
        for (const ptrdiff_t stop = term + taps * depth; term < stop; term += length, x += gap) {
            const ptrdiff_t first = opcov_most(term, 0), end = opcov_least(term + length, block->terms);
            const ptrdiff_t start = (x + first - term) * x_size;
            const opcov_run run = {start, first * block->row_step, start + ((end - first) & -4) * x_size,
                                   start + (end - first) * x_size};
            if (first < end)
                *runs++ = run;
        }
    }
    return runs;
}

OPCOV_INLINE float32x4_t opcov_fma_lane(float32x4_t sum, float32x4_t weights, float32x4_t inputs, int lane) {
    return lane == 0   ? vfmaq_laneq_f32(sum, weights, inputs, 0)
           : lane == 1 ? vfmaq_laneq_f32(sum, weights, inputs, 1)
           : lane == 2 ? vfmaq_laneq_f32(sum, weights, inputs, 2)
                       : vfmaq_laneq_f32(sum, weights, inputs, 3);
}

// Adds `terms` terms, 4 or 1, whose inputs are `offset` bytes into each pixel's. Weights are loaded a
// row ahead, so that a core that runs in order need not wait for them.
OPCOV_INLINE void opcov_tile_step(opcov_float_type type, opcov_float_type panel_type, int pixels, int vectors,
                                  int terms, const opcov_pixels *at, ptrdiff_t *offset, const char **panel,
                                  ptrdiff_t row_step, opcov_f32_group *sums) {
    opcov_f32_group ahead = opcov_take_row(panel_type, vectors, 0, panel, row_step);
    float32x4_t inputs[OPCOV_TILE_PIXELS];
    OPCOV_FOR (p, pixels)
        inputs[p] = terms == 4 ? opcov_load_floats(type, at->x[p] + *offset)
                               : opcov_load_float(type, at->x[p] + *offset);
    *offset += terms * opcov_float_size(type);
    OPCOV_KEEP(*offset);
    OPCOV_FOR (term, terms) {
        const opcov_f32_group weights = ahead;
        if (term + 1 < terms)
            ahead = opcov_take_row(panel_type, vectors, (term + 1) % 2, panel, row_step);
        OPCOV_FOR (v, vectors)
            OPCOV_FOR (p, pixels) {
                sums[p].val[v] = opcov_fma_lane(sums[p].val[v], weights.val[v], inputs[p], term);
                if (pixels == 1)
                    __asm__("" : "+w"(sums[p].val[v])); // gcc would put two copies into the chain
            }
    }
}

// What the tiles of one region share.
typedef struct {
    opcov_block block;
    const opcov_run *runs, *runs_end;
} opcov_tiling;

// `unit` is the tile's first within the block.
OPCOV_INLINE void opcov_tile(opcov_float_type type, opcov_float_type panel_type, int pixels, int vectors,
                             const opcov_tiling *tiling, const opcov_pixels *at, ptrdiff_t unit) {
    static const float ZEROS[OPCOV_TILE_UNITS] = {0};
    const opcov_block *block = &tiling->block;
    opcov_f32_group sums[OPCOV_TILE_PIXELS];
    OPCOV_KEEP(unit);
    opcov_start_tile(OPCOV_FLOAT_f32, pixels, vectors, block->bias ? block->bias + unit : ZEROS, sums);

    const char *first_row = (const char *)opcov_floats_at(panel_type, block->panels, unit * block->terms);
    for (const opcov_run *run = tiling->runs; run < tiling->runs_end; run++) {
        const char *panel = first_row + run->panel;
        ptrdiff_t offset = run->x;
        while (offset < run->fours_end)
            opcov_tile_step(type, panel_type, pixels, vectors, 4, at, &offset, &panel, block->row_step, sums);
        while (offset < run->end)
            opcov_tile_step(type, panel_type, pixels, vectors, 1, at, &offset, &panel, block->row_step, sums);
    }

    const ptrdiff_t left = block->units - unit;
    if (__builtin_expect(!block->bias, 0)) {
        OPCOV_FOR (p, pixels) {
            const opcov_f32_group earlier =
                opcov_load_some_row(OPCOV_FLOAT_f32, opcov_floats_at(OPCOV_FLOAT_f32, at->y[p], unit), left);
            OPCOV_FOR (v, vectors)
                sums[p].val[v] = vaddq_f32(sums[p].val[v], earlier.val[v]);
        }
    }
    opcov_clamp_tile(pixels, vectors, sums, &block->clamp);
    if (__builtin_expect(left >= 4L * vectors, 1)) {
        OPCOV_FOR (p, pixels)
            opcov_store_row(OPCOV_FLOAT_f32, vectors, opcov_results_at(OPCOV_FLOAT_f32, at->y[p], unit),
                            sums[p]);
    } else {
        OPCOV_FOR (p, pixels)
            opcov_store_some_row(OPCOV_FLOAT_f32, opcov_results_at(OPCOV_FLOAT_f32, at->y[p], unit), sums[p],
                                 left);
    }
}

// One block, for all the pixels of a band.
OPCOV_INLINE void opcov_tile_band(opcov_float_type type, const opcov_part *band, const opcov_block *block,
                                  const void *x, float *y) {
    opcov_run runs[OPCOV_BLOCK_TERMS];
    for (opcov_region region = opcov_no_region(band); opcov_next_region(band, &region);) {
        const opcov_tiling tiling = {*block, runs,
                                     opcov_list_runs(band, &region, block, opcov_float_size(type), runs)};
        opcov_walk walk = opcov_walk_of(band, &region, x, opcov_float_size(type), y, sizeof *y);
        while (walk.left >= OPCOV_TILE_PIXELS) {
            const opcov_pixels at = opcov_take_pixels(&walk, OPCOV_TILE_PIXELS);
            ptrdiff_t unit = 0;
            for (; unit < tiling.block.units - OPCOV_TILE_UNITS / 2; unit += OPCOV_TILE_UNITS)
                opcov_tile(type, OPCOV_FLOAT_f32, OPCOV_TILE_PIXELS, 4, &tiling, &at, unit);
            if (unit < tiling.block.units)
                opcov_tile(type, OPCOV_FLOAT_f32, OPCOV_TILE_PIXELS, 2, &tiling, &at, unit);
        }
        while (walk.left > 0) {
            const opcov_pixels at = opcov_take_pixels(&walk, 1);
            for (ptrdiff_t unit = 0; unit < tiling.block.units; unit += OPCOV_TILE_UNITS)
                if (type == OPCOV_FLOAT_f32 || block->panel_type == OPCOV_FLOAT_f32)
                    opcov_tile(type, OPCOV_FLOAT_f32, 1, 4, &tiling, &at, unit);
                else
                    opcov_tile(type, type, 1, 4, &tiling, &at, unit);
        }
    }
}

OPCOV_TILED void opcov_tile_band_f32(const opcov_part *band, const opcov_block *block, const void *x,
                                     float *y) {
    opcov_tile_band(OPCOV_FLOAT_f32, band, block, x, y);
}

OPCOV_TILED void opcov_tile_band_f16(const opcov_part *band, const opcov_block *block, const void *x,
                                     float *y) {
    opcov_tile_band(OPCOV_FLOAT_f16, band, block, x, y);
}

OPCOV_TILED void opcov_tile_band_bf16(const opcov_part *band, const opcov_block *block, const void *x,
                                      float *y) {
    opcov_tile_band(OPCOV_FLOAT_bf16, band, block, x, y);
}

// `type` is that of x. Only the function that it names is compiled.
OPCOV_INLINE void opcov_multiply_block(opcov_float_type type, const opcov_part *band,
                                       const opcov_block *block, const void *x, float *y) {
    if (type == OPCOV_FLOAT_f32)
        opcov_tile_band_f32(band, block, x, y);
    else if (type == OPCOV_FLOAT_f16)
        opcov_tile_band_f16(band, block, x, y);
    else
        opcov_tile_band_bf16(band, block, x, y);
}

#endif
