// Planned products and convolutions of qs8 and q8. A plan is its head, a record for each part, and room to
// stage a band. A record is its layout, the offsets of its runs, and its panels.
#ifndef OPCOV_PLAN_CODES_H
#define OPCOV_PLAN_CODES_H

#include "opcov_stage.h"
#include "opcov_tile_codes.h"

// The inputs of a band, and the panels that pass over them at a time. Both stay in the second cache.
enum { OPCOV_BAND_BYTES = 64 << 10, OPCOV_PANELS_BYTES = 128 << 10 };

typedef struct {
    ptrdiff_t images, x_image, y_image, parts;
    ptrdiff_t stage_at;
    opcov_coding coding;
} opcov_code_plan;

typedef struct {
    opcov_part part;
    ptrdiff_t band_pixels;
    ptrdiff_t stage_size;            // 0 if the tiles read x itself
    ptrdiff_t row_step, column_step; // between the inputs that they read
    ptrdiff_t runs, run_taps, padded_length;
    ptrdiff_t panels_at, panel_size, size;
} opcov_code_record;

// Taps share a run as far as their inputs are neighbours.
OPCOV_INLINE void opcov_lay_out_runs(opcov_code_record *record, ptrdiff_t row_step, ptrdiff_t column_step) {
    const opcov_slide *rows = &record->part.rows, *columns = &record->part.columns;
    const ptrdiff_t depth = record->part.depth, taps = rows->taps * columns->taps;
    const int joins_columns = columns->taps == 1 || columns->dilation * column_step == depth;
    const int joins_rows = joins_columns && rows->dilation * row_step == columns->taps * depth;
    record->row_step = row_step;
    record->column_step = column_step;
    record->run_taps = joins_rows ? taps : joins_columns ? columns->taps : 1;
    record->runs = taps * depth > 0 ? taps / record->run_taps : 0;
    record->padded_length = opcov_round_up(record->run_taps * depth, OPCOV_SHORT_STEP);
}

OPCOV_NOINLINE opcov_code_record opcov_code_record_of(opcov_code_type type, const opcov_layer *layer,
                                                      ptrdiff_t index) {
    opcov_code_record record;
    record.part = opcov_part_of(layer, index, 0);
    const opcov_part *part = &record.part;
    record.band_pixels = opcov_band_pixels(part, part->depth, OPCOV_BAND_BYTES);
    record.stage_size = 0;
    opcov_lay_out_runs(&record, part->rows.x_step, part->columns.x_step);
    const int reads_x = type == OPCOV_CODE_qs8 && record.padded_length == record.run_taps * part->depth &&
                        !opcov_has_padding(&part->rows) && !opcov_has_padding(&part->columns);
    if (!reads_x && record.runs > 0 && opcov_has_pixels(part)) {
        const opcov_part band = opcov_first_band(part, record.band_pixels);
        opcov_lay_out_runs(&record, opcov_reach(&band.columns) * part->depth, part->depth);
        record.stage_size = opcov_reach(&band.rows) * record.row_step + OPCOV_STAGE_SLACK;
    }
    record.panels_at =
        opcov_round_up((ptrdiff_t)sizeof record + record.runs * (ptrdiff_t)sizeof(ptrdiff_t), 64);
    record.panel_size =
        (ptrdiff_t)sizeof(opcov_scaling) + record.runs * record.padded_length * OPCOV_TILE_UNITS;
    record.size = record.panels_at + opcov_divide_up(part->units, OPCOV_TILE_UNITS) * record.panel_size;
    return record;
}

OPCOV_INLINE ptrdiff_t opcov_first_record_at(void) {
    return opcov_round_up(sizeof(opcov_code_plan), 64);
}

OPCOV_INLINE size_t opcov_code_plan_size(opcov_code_type type, const opcov_layer *layer) {
    ptrdiff_t size = opcov_first_record_at(), stage_size = 0;
    for (ptrdiff_t index = 0; index < opcov_part_count(layer); index++) {
        const opcov_code_record record = opcov_code_record_of(type, layer, index);
        size += record.size;
        stage_size = opcov_most(stage_size, record.stage_size);
    }
    return (size_t)(size + stage_size);
}

// The weights of the panel that starts at `first_unit`. Where a run or the panel has room left, they are nil.
OPCOV_INLINE void opcov_pack_codes(opcov_code_type type, const opcov_code_record *record, const void *weights,
                                   const opcov_coding *coding, ptrdiff_t first_unit, opcov_scaling *scaling) {
    const opcov_part *part = &record->part;
    int8_t *panel = (int8_t *)(scaling + 1);
    memset(panel, OPCOV_WIDENS ? coding->weight_zero : 0, (size_t)record->panel_size - sizeof *scaling);
    for (ptrdiff_t unit = 0; unit < opcov_least(part->units - first_unit, OPCOV_TILE_UNITS); unit++)
        for (ptrdiff_t tap = 0; tap < part->rows.taps * part->columns.taps; tap++) {
            const ptrdiff_t from =
                opcov_weight_at(part, first_unit + unit, tap / part->columns.taps, tap % part->columns.taps);
            ptrdiff_t term =
                tap / record->run_taps * record->padded_length + tap % record->run_taps * part->depth;
            for (ptrdiff_t channel = 0; channel < part->depth; channel++, term++) {
                const int32_t weight = opcov_signed_code(type, weights, from + channel);
                const ptrdiff_t lane = term % OPCOV_LANE_TERMS;
                panel[(term - lane) * OPCOV_TILE_UNITS + unit * OPCOV_LANE_TERMS + lane] = (int8_t)weight;
                opcov_fold_zero_point(&scaling->bias[unit], coding, weight);
            }
        }
}

OPCOV_INLINE void opcov_plan_codes(opcov_code_type type, const opcov_layer *layer, const void *weights,
                                   const int32_t *bias, const struct opcov_requantization *requantization,
                                   void *plan) {
    opcov_code_plan *head = (opcov_code_plan *)plan;
    head->images = layer->images;
    head->x_image = layer->whole.rows.inputs * layer->whole.rows.x_step;
    head->y_image = layer->whole.rows.outputs * layer->whole.rows.y_step;
    head->parts = opcov_part_count(layer);
    head->coding = opcov_coding_of(type, requantization);
    char *at = (char *)plan + opcov_first_record_at();
    for (ptrdiff_t index = 0; index < head->parts; index++) {
        opcov_code_record *record = (opcov_code_record *)(void *)at;
        *record = opcov_code_record_of(type, layer, index);
        const opcov_part *part = &record->part;
        ptrdiff_t *runs = (ptrdiff_t *)(record + 1);
        for (ptrdiff_t run = 0, tap = 0; run < record->runs; run++, tap += record->run_taps)
            runs[run] = tap / part->columns.taps * part->rows.dilation * record->row_step +
                        tap % part->columns.taps * part->columns.dilation * record->column_step;
        at += record->panels_at;
        for (ptrdiff_t unit = 0; unit < part->units; unit += OPCOV_TILE_UNITS, at += record->panel_size) {
            opcov_scaling *scaling = (opcov_scaling *)(void *)at;
            opcov_set_scaling(type, requantization, bias, part->first_unit + unit, part->units - unit,
                              scaling, &head->coding);
            opcov_pack_codes(type, record, weights, &head->coding, unit, scaling);
        }
    }
    head->stage_at = at - (char *)plan;
}

OPCOV_INLINE void opcov_run_code_band(opcov_code_type type, opcov_code_plan *head,
                                      const opcov_code_record *record, opcov_part band, const int8_t *x,
                                      int8_t *y) {
    if (record->stage_size > 0) {
        int8_t *staged = (int8_t *)head + head->stage_at;
        opcov_stage(type, &band, 1, head->coding.x_zero, x, record->row_step, staged);
        band = opcov_staged_band(band, record->row_step, record->column_step);
        x = staged;
    }
    const ptrdiff_t *runs = (const ptrdiff_t *)(record + 1);
    const ptrdiff_t panel_count = opcov_most(OPCOV_PANELS_BYTES / record->panel_size, 1);
    const char *panels = (const char *)record + record->panels_at;
    for (ptrdiff_t unit = 0, units = panel_count * OPCOV_TILE_UNITS; unit < band.units; unit += units) {
        const opcov_code_tiling tiling = {runs,
                                          runs + record->runs,
                                          record->run_taps * band.depth,
                                          record->padded_length,
                                          panels + unit / OPCOV_TILE_UNITS * record->panel_size,
                                          opcov_least(units, band.units - unit),
                                          head->coding};
        opcov_multiply_codes(type, &band, &tiling, x, y + unit);
    }
}

OPCOV_INLINE void opcov_run_codes(opcov_code_type type, void *plan, const void *x, void *y) {
    opcov_code_plan *head = (opcov_code_plan *)plan;
    for (ptrdiff_t image = 0; image < head->images; image++) {
        const char *at = (const char *)plan + opcov_first_record_at();
        for (ptrdiff_t index = 0; index < head->parts; index++) {
            const opcov_code_record *record = (const opcov_code_record *)(const void *)at;
            for (opcov_part band = opcov_first_band(&record->part, record->band_pixels);
                 opcov_has_pixels(&band); opcov_next_band(&record->part, record->band_pixels, &band))
                opcov_run_code_band(type, head, record, band, (const int8_t *)x + image * head->x_image,
                                    (int8_t *)y + image * head->y_image);
            at += record->size;
        }
    }
}

#endif
