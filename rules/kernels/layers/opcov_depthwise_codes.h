// Planned depthwise convolution of qs8 and q8, in tiles of 4 pixels by 16 channels. A band is staged and then
// spread, so that each step of a tile is one multiply-add for four channels:
// - For sdot, a channel's lane holds its codes from four rows of taps. A 3x3 window takes three steps.
// - Without sdot, or for q8, whose weights take nine bits, codes are widened, and a step is one tap.
// A plan is its head, the distance from each step to the next, the panels, and room for a staged and a spread
// band.
#ifndef OPCOV_DEPTHWISE_CODES_H
#define OPCOV_DEPTHWISE_CODES_H

#include "opcov_region.h"
#include "opcov_stage.h"

// A spread band stays in the first cache.
enum { OPCOV_SPREAD_BYTES = 24 << 10 };

OPCOV_INLINE int opcov_uses_sdot(opcov_code_type type) {
#ifdef __ARM_FEATURE_DOTPROD
    return type == OPCOV_CODE_qs8;
#else
    (void)type;
    return 0;
#endif
}

// The bytes of one channel in one step, and the rows of taps that they hold.
OPCOV_INLINE ptrdiff_t opcov_lane_size(opcov_code_type type) {
    return opcov_uses_sdot(type) ? 4 : 2;
}

OPCOV_INLINE ptrdiff_t opcov_lane_rows(opcov_code_type type) {
    return opcov_uses_sdot(type) ? 4 : 1;
}

typedef struct {
    opcov_part part;
    ptrdiff_t images, band_pixels;
    ptrdiff_t pitch;     // channels in a staged row
    ptrdiff_t step_rows; // the steps down a window
    ptrdiff_t panels_at, panel_size, staged_at, spread_at, size;
    opcov_coding coding;
} opcov_depthwise_code_plan;

// All of the head but its coding.
OPCOV_INLINE opcov_depthwise_code_plan opcov_lay_out_depthwise(opcov_code_type type,
                                                               const opcov_layer *layer) {
    opcov_depthwise_code_plan head;
    memset(&head, 0, sizeof head);
    const opcov_part *part = &layer->whole;
    const ptrdiff_t lane = opcov_lane_size(type);
    head.part = *part;
    head.images = part->units > 0 ? layer->images : 0;
    head.step_rows = opcov_divide_up(part->rows.taps, opcov_lane_rows(type));
    head.band_pixels = opcov_most(opcov_band_pixels(part, part->units * lane, OPCOV_SPREAD_BYTES), 0);
    const opcov_part band = opcov_first_band(part, head.band_pixels);
    const ptrdiff_t steps = head.step_rows * part->columns.taps,
                    rows = opcov_most(opcov_reach(&band.rows), 0);
    const ptrdiff_t spread_rows = opcov_uses_sdot(type) ? band.rows.outputs * head.step_rows : rows;
    head.pitch = opcov_most(opcov_reach(&band.columns), 0) * part->units;
    head.panels_at = opcov_round_up((ptrdiff_t)sizeof head + steps * (ptrdiff_t)sizeof(ptrdiff_t), 64);
    head.panel_size = (ptrdiff_t)sizeof(opcov_scaling) + steps * OPCOV_TILE_UNITS * lane;
    head.staged_at = head.panels_at + opcov_divide_up(part->units, OPCOV_TILE_UNITS) * head.panel_size;
    head.spread_at = opcov_round_up(head.staged_at + rows * head.pitch + OPCOV_STAGE_SLACK, 64);
    head.size = head.spread_at + (spread_rows * head.pitch + OPCOV_STAGE_SLACK) * lane;
    return head;
}

OPCOV_INLINE size_t opcov_depthwise_code_plan_size(opcov_code_type type, const opcov_layer *layer) {
    return (size_t)opcov_lay_out_depthwise(type, layer).size;
}

OPCOV_INLINE void opcov_pack_depthwise(opcov_code_type type, const opcov_depthwise_code_plan *head,
                                       const void *weights, ptrdiff_t first_unit, opcov_scaling *scaling) {
    const opcov_part *part = &head->part;
    const ptrdiff_t rows = opcov_lane_rows(type);
    int8_t *panel = (int8_t *)(scaling + 1);
    memset(panel, 0, (size_t)head->panel_size - sizeof *scaling);
    for (ptrdiff_t unit = 0; unit < opcov_least(part->units - first_unit, OPCOV_TILE_UNITS); unit++)
        for (ptrdiff_t i = 0; i < part->rows.taps; i++)
            for (ptrdiff_t j = 0; j < part->columns.taps; j++) {
                const int32_t weight =
                    opcov_signed_code(type, weights, opcov_weight_at(part, first_unit + unit, i, j));
                const ptrdiff_t step = i / rows * part->columns.taps + j;
                int8_t *lane = panel + (step * OPCOV_TILE_UNITS + unit) * opcov_lane_size(type);
                const int16_t wide = (int16_t)(weight - head->coding.weight_zero);
                if (opcov_uses_sdot(type))
                    lane[i % rows] = (int8_t)weight;
                else
                    memcpy(lane, &wide, sizeof wide);
                opcov_fold_zero_point(&scaling->bias[unit], &head->coding, weight);
            }
}

OPCOV_INLINE void opcov_plan_depthwise_codes(opcov_code_type type, const opcov_layer *layer,
                                             const void *weights, const int32_t *bias,
                                             const struct opcov_requantization *requantization, void *plan) {
    opcov_depthwise_code_plan *head = (opcov_depthwise_code_plan *)plan;
    *head = opcov_lay_out_depthwise(type, layer);
    head->coding = opcov_coding_of(type, requantization);
    const opcov_part *part = &head->part;
    const ptrdiff_t down = head->pitch * (opcov_uses_sdot(type) ? 1 : part->rows.dilation);
    const ptrdiff_t across = part->columns.dilation * part->units;
    ptrdiff_t *steps = (ptrdiff_t *)(head + 1);
    for (ptrdiff_t i = 0; i < head->step_rows; i++)
        for (ptrdiff_t j = 0; j < part->columns.taps; j++)
            *steps++ = (j + 1 < part->columns.taps ? across : down - j * across) * opcov_lane_size(type);
    char *at = (char *)plan + head->panels_at;
    for (ptrdiff_t unit = 0; unit < part->units; unit += OPCOV_TILE_UNITS, at += head->panel_size) {
        opcov_scaling *scaling = (opcov_scaling *)(void *)at;
        opcov_set_scaling(type, requantization, bias, unit, part->units - unit, scaling, &head->coding);
        opcov_pack_depthwise(type, head, weights, unit, scaling);
    }
}

// Writes a row of lanes for each output row and step down its window. Spare rows of taps repeat the last.
OPCOV_INLINE void opcov_interleave_band(const opcov_depthwise_code_plan *head, const opcov_slide *rows,
                                        const int8_t *staged, int8_t *spread) {
    const ptrdiff_t pitch = head->pitch;
    for (ptrdiff_t row = 0; row < rows->outputs; row++)
        for (ptrdiff_t tap = 0; tap < rows->taps; tap += 4, spread += 4 * pitch) {
            const int8_t *from[4];
            OPCOV_FOR (i, 4)
                from[i] =
                    staged +
                    (row * rows->stride + opcov_least(tap + i, rows->taps - 1) * rows->dilation) * pitch;
            for (ptrdiff_t at = 0; at < pitch; at += 16) {
                const int8x16x4_t codes = {{vld1q_s8(from[0] + at), vld1q_s8(from[1] + at),
                                            vld1q_s8(from[2] + at), vld1q_s8(from[3] + at)}};
                vst4q_s8(spread + 4 * at, codes);
            }
        }
}

OPCOV_INLINE void opcov_widen_band(ptrdiff_t count, const int8_t *staged, int8_t *spread) {
    for (const int8_t *end = staged + count; staged < end; staged += 32, spread += 64) {
        const int8x16_t codes[2] = {vld1q_s8(staged), vld1q_s8(staged + 16)};
        OPCOV_FOR (i, 2) {
            vst1q_s8(spread + 32 * i, vreinterpretq_s8_s16(vmovl_s8(vget_low_s8(codes[i]))));
            vst1q_s8(spread + 32 * i + 16, vreinterpretq_s8_s16(vmovl_high_s8(codes[i])));
        }
    }
}

// The lanes of 4 * `vectors` channels. Moves `*lanes` on by `step`.
OPCOV_INLINE opcov_bytes opcov_take_lanes(opcov_code_type type, int vectors, int bank, const char **lanes,
                                          ptrdiff_t step) {
    if (vectors * opcov_lane_size(type) == 16)
        return opcov_load_and_step(bank, lanes, step);
    const int8_t *from = (const int8_t *)*lanes;
    const opcov_bytes some = {{vld1q_s8(from), vld1q_s8(from + 16), vdupq_n_s8(0), vdupq_n_s8(0)}};
    *lanes += step;
    return some;
}

// Adds the products of the channels 4 * v and the next three.
OPCOV_INLINE int32x4_t opcov_add_lanes(opcov_code_type type, int32x4_t sum, const opcov_bytes *inputs,
                                       const opcov_bytes *weights, int v) {
#ifdef __ARM_FEATURE_DOTPROD
    if (opcov_uses_sdot(type))
        return vdotq_s32(sum, inputs->val[v], weights->val[v]);
#endif
    (void)type;
    const int16x8_t a = vreinterpretq_s16_s8(inputs->val[v / 2]),
                    b = vreinterpretq_s16_s8(weights->val[v / 2]);
    return v % 2 ? vmlal_high_s16(sum, a, b) : vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b));
}

// What the tiles of a band share.
typedef struct {
    const ptrdiff_t *steps, *steps_end;
    const char *panels;
    ptrdiff_t units;
    opcov_coding coding;
} opcov_depthwise_tiling;

// Returns the next panel.
OPCOV_INLINE const char *opcov_depthwise_code_tile(opcov_code_type type, int pixels, int vectors,
                                                   const opcov_depthwise_tiling *tiling,
                                                   const opcov_pixels *at, const char *panel,
                                                   ptrdiff_t unit) {
    const opcov_scaling *scaling = (const opcov_scaling *)(const void *)panel;
    OPCOV_KEEP(unit);
    opcov_sums sums[OPCOV_TILE_PIXELS];
    opcov_start_from_bias(pixels, scaling->bias, sums);
    panel += sizeof *scaling;
    const char *x[OPCOV_TILE_PIXELS];
    OPCOV_FOR (p, pixels)
        x[p] = at->x[p] + unit * opcov_lane_size(type);
    for (const ptrdiff_t *step = tiling->steps; step < tiling->steps_end; step++) {
        const opcov_bytes weights =
            opcov_take_lanes(type, vectors, 0, &panel, OPCOV_TILE_UNITS * opcov_lane_size(type));
        OPCOV_FOR (p, pixels) {
            const opcov_bytes inputs = opcov_take_lanes(type, vectors, 1, &x[p], *step);
            OPCOV_FOR (v, vectors)
                sums[p].val[v] = opcov_add_lanes(type, sums[p].val[v], &inputs, &weights, v);
        }
    }
    opcov_store_tile(type, pixels, vectors, sums, scaling, &tiling->coding, at->y, unit,
                     tiling->units - unit);
    return panel;
}

OPCOV_INLINE void opcov_depthwise_code_tiles(opcov_code_type type, int pixels,
                                             const opcov_depthwise_tiling *tiling, opcov_walk *walk) {
    const opcov_pixels at = opcov_take_pixels(walk, pixels);
    const char *panel = tiling->panels;
    ptrdiff_t unit = 0;
    for (; unit < tiling->units - (pixels > 1 ? OPCOV_TILE_UNITS / 2 : 0); unit += OPCOV_TILE_UNITS)
        panel = opcov_depthwise_code_tile(type, pixels, 4, tiling, &at, panel, unit);
    if (pixels > 1 && unit < tiling->units)
        opcov_depthwise_code_tile(type, pixels, 2, tiling, &at, panel, unit);
}

OPCOV_INLINE void opcov_tile_depthwise(opcov_code_type type, opcov_depthwise_tiling tiling, opcov_walk walk) {
    while (walk.left >= OPCOV_TILE_PIXELS)
        opcov_depthwise_code_tiles(type, OPCOV_TILE_PIXELS, &tiling, &walk);
    while (walk.left > 0)
        opcov_depthwise_code_tiles(type, 1, &tiling, &walk);
}

OPCOV_TILED void opcov_tile_depthwise_qs8(const opcov_depthwise_tiling *tiling, const opcov_walk *walk) {
    opcov_tile_depthwise(OPCOV_CODE_qs8, *tiling, *walk);
}

OPCOV_TILED void opcov_tile_depthwise_q8(const opcov_depthwise_tiling *tiling, const opcov_walk *walk) {
    opcov_tile_depthwise(OPCOV_CODE_q8, *tiling, *walk);
}

OPCOV_INLINE void opcov_run_depthwise_band(opcov_code_type type, opcov_depthwise_code_plan *head,
                                           opcov_part band, const int8_t *x, int8_t *y) {
    int8_t *staged = (int8_t *)head + head->staged_at, *spread = (int8_t *)head + head->spread_at;
    const ptrdiff_t lane = opcov_lane_size(type);
    opcov_stage(type, &band, band.units / band.depth, head->coding.x_zero, x, head->pitch, staged);
    if (opcov_uses_sdot(type)) {
        opcov_interleave_band(head, &band.rows, staged, spread);
        band.rows.stride = head->step_rows;
    } else {
        opcov_widen_band(opcov_reach(&band.rows) * head->pitch, staged, spread);
    }
    band = opcov_staged_band(band, head->pitch * lane, band.units * lane);

    const ptrdiff_t *steps = (const ptrdiff_t *)(head + 1);
    const opcov_depthwise_tiling tiling = {steps, steps + head->step_rows * band.columns.taps,
                                           (const char *)head + head->panels_at, band.units, head->coding};
    const opcov_region region = opcov_whole_region(&band);
    const opcov_walk walk = opcov_walk_of(&band, &region, spread, 1, y, 1);
    if (type == OPCOV_CODE_qs8)
        opcov_tile_depthwise_qs8(&tiling, &walk);
    else
        opcov_tile_depthwise_q8(&tiling, &walk);
}

OPCOV_INLINE void opcov_run_depthwise_codes(opcov_code_type type, void *plan, const void *x, void *y) {
    opcov_depthwise_code_plan *head = (opcov_depthwise_code_plan *)plan;
    const opcov_part *part = &head->part;
    for (ptrdiff_t image = 0; image < head->images; image++)
        for (opcov_part band = opcov_first_band(part, head->band_pixels); opcov_has_pixels(&band);
             opcov_next_band(part, head->band_pixels, &band))
            opcov_run_depthwise_band(type, head, band,
                                     (const int8_t *)x + image * part->rows.inputs * part->rows.x_step,
                                     (int8_t *)y + image * part->rows.outputs * part->rows.y_step);
}

#endif
