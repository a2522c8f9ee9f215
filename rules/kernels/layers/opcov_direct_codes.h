// Layers of qs8 and q8 in one call. With no memory to pack into, they read the operands where they lie, and
// widen them less their zero points.
#ifndef OPCOV_DIRECT_CODES_H
#define OPCOV_DIRECT_CODES_H

#include "opcov_region.h"
#include "opcov_rescale.h"

// Reads min(left, 8) codes, less `zero`. Spare lanes are 0.
OPCOV_INLINE int16x8_t opcov_load_centred(opcov_code_type type, const int8_t *codes, int zero,
                                          ptrdiff_t left) {
    const uint8x8_t stored_zero = vdup_n_u8((uint8_t)(zero ^ (int)type));
    uint8x8_t stored;
    if (left >= 8) {
        stored = vld1_u8((const uint8_t *)codes);
    } else {
        uint64_t bytes = vget_lane_u64(vreinterpret_u64_u8(stored_zero), 0);
        for (ptrdiff_t i = left - 1; i >= 0; i--)
            bytes = bytes << 8 | (uint8_t)codes[i];
        stored = vcreate_u8(bytes);
    }
    return type == OPCOV_CODE_q8 ? vreinterpretq_s16_u16(vsubl_u8(stored, stored_zero))
                                 : vsubl_s8(vreinterpret_s8_u8(stored), vreinterpret_s8_u8(stored_zero));
}

// Whether a unit sums all the channels under a tap, or takes one.
typedef enum { OPCOV_DENSE, OPCOV_DEPTHWISE } opcov_fan_in;

// Up to sixteen units of a part, in one region.
typedef struct {
    const opcov_part *part;
    opcov_region region;
    const int8_t *weights;
    ptrdiff_t unit, units;
    opcov_coding coding;
} opcov_direct;

OPCOV_INLINE void opcov_add_dots(opcov_code_type type, const opcov_direct *job, const int8_t *x,
                                 const int8_t *const *filters, ptrdiff_t at, ptrdiff_t left,
                                 opcov_sums *sums) {
    const int16x8_t inputs = opcov_load_centred(type, x, job->coding.x_zero, left);
    OPCOV_FOR (u, 4) {
        const int16x8_t weights = opcov_load_centred(type, filters[u] + at, job->coding.weight_zero, left);
        sums->val[u] = vmlal_high_s16(vmlal_s16(sums->val[u], vget_low_s16(inputs), vget_low_s16(weights)),
                                      inputs, weights);
    }
}

// The sums of four units from `first` on, for the pixel whose first tap is at `x`. Spare units repeat the
// last.
OPCOV_INLINE int32x4_t opcov_dot_units(opcov_code_type type, const opcov_direct *job, const int8_t *x,
                                       ptrdiff_t first) {
    const opcov_part *part = job->part;
    const opcov_span *rows = &job->region.rows, *columns = &job->region.columns;
    const ptrdiff_t gap = part->columns.dilation * part->columns.x_step,
                    taps = columns->end_tap - columns->first_tap;
    const ptrdiff_t run_taps = gap == part->depth && part->columns.weight_step == gap ? taps : 1;
    const ptrdiff_t length = run_taps * part->depth;
    const int8_t *filters[4];
    opcov_sums sums;
    OPCOV_FOR (u, 4) {
        filters[u] = job->weights + (job->unit + opcov_least(first + u, job->units - 1)) * part->unit_step;
        sums.val[u] = vdupq_n_s32(0);
    }
    for (ptrdiff_t i = 0; i < rows->end_tap - rows->first_tap; i++)
        for (ptrdiff_t j = 0; j < taps; j += run_taps) {
            const int8_t *run = x + i * part->rows.dilation * part->rows.x_step + j * gap;
            const ptrdiff_t at = opcov_weight_at(part, 0, rows->first_tap + i, columns->first_tap + j);
            ptrdiff_t term = 0;
            for (; term + 8 <= length; term += 8)
                opcov_add_dots(type, job, run + term, filters, at + term, 8, &sums);
            if (term < length)
                opcov_add_dots(type, job, run + term, filters, at + term, length - term, &sums);
        }
    return vpaddq_s32(vpaddq_s32(sums.val[0], sums.val[1]), vpaddq_s32(sums.val[2], sums.val[3]));
}

// The inputs that feed min(left, 8) units of a depthwise layer, from `unit` on.
OPCOV_INLINE int16x8_t opcov_load_channels(opcov_code_type type, const opcov_direct *job, const int8_t *tap,
                                           ptrdiff_t unit, ptrdiff_t left) {
    if (job->part->units == job->part->depth)
        return opcov_load_centred(type, tap + unit, job->coding.x_zero, left);
    const ptrdiff_t multiplier = job->part->units / job->part->depth;
    int8_t lanes[8];
    for (ptrdiff_t lane = 0; lane < 8; lane++)
        lanes[lane] = tap[(unit + opcov_least(lane, left - 1)) / multiplier];
    return opcov_load_centred(type, lanes, job->coding.x_zero, 8);
}

// Adds the products of eight units of a depthwise layer, from `first` on, to two vectors.
OPCOV_INLINE void opcov_add_channels(opcov_code_type type, const opcov_direct *job, const int8_t *x,
                                     ptrdiff_t first, int32x4_t *sums) {
    const opcov_part *part = job->part;
    const opcov_span *rows = &job->region.rows, *columns = &job->region.columns;
    const ptrdiff_t unit = job->unit + first, left = job->units - first;
    for (ptrdiff_t i = 0; i < rows->end_tap - rows->first_tap; i++)
        for (ptrdiff_t j = 0; j < columns->end_tap - columns->first_tap; j++) {
            const int8_t *tap = x + i * part->rows.dilation * part->rows.x_step +
                                j * part->columns.dilation * part->columns.x_step;
            const int8_t *filter =
                job->weights + opcov_weight_at(part, unit, rows->first_tap + i, columns->first_tap + j);
            const int16x8_t inputs = opcov_load_channels(type, job, tap, unit, left);
            const int16x8_t weights = opcov_load_centred(type, filter, job->coding.weight_zero, left);
            sums[0] = vmlal_s16(sums[0], vget_low_s16(inputs), vget_low_s16(weights));
            sums[1] = vmlal_high_s16(sums[1], inputs, weights);
        }
}

OPCOV_INLINE void opcov_direct_region(opcov_code_type type, opcov_fan_in fan_in, const opcov_direct *job,
                                      const opcov_scaling *scaling, const int8_t *x, int8_t *y) {
    for (opcov_walk walk = opcov_walk_of(job->part, &job->region, x, 1, y, 1); walk.left > 0;) {
        const opcov_pixels at = opcov_take_pixels(&walk, 1);
        opcov_sums sums = opcov_load_sums(scaling->bias);
        for (ptrdiff_t first = 0; first < job->units; first += fan_in == OPCOV_DEPTHWISE ? 8 : 4)
            if (fan_in == OPCOV_DEPTHWISE)
                opcov_add_channels(type, job, (const int8_t *)at.x[0], first, &sums.val[first / 4]);
            else
                sums.val[first / 4] = vaddq_s32(sums.val[first / 4],
                                                opcov_dot_units(type, job, (const int8_t *)at.x[0], first));
        opcov_store_tile(type, 1, 4, &sums, scaling, &job->coding, at.y, job->unit, job->units);
    }
}

// `bias` may be null.
OPCOV_INLINE void opcov_direct_codes(opcov_code_type type, opcov_fan_in fan_in, const opcov_layer *layer,
                                     const void *x, const void *weights, const int32_t *bias,
                                     const struct opcov_requantization *requantization, void *y) {
    for (ptrdiff_t image = 0; image < layer->images; image++)
        for (ptrdiff_t index = 0; index < opcov_part_count(layer); index++) {
            const opcov_part part = opcov_part_of(layer, index, image);
            for (ptrdiff_t unit = 0; unit < part.units; unit += OPCOV_TILE_UNITS) {
                opcov_direct job = {&part,
                                    opcov_no_region(&part),
                                    (const int8_t *)weights,
                                    unit,
                                    opcov_least(part.units - unit, OPCOV_TILE_UNITS),
                                    opcov_coding_of(type, requantization)};
                opcov_scaling scaling;
                opcov_set_scaling(type, requantization, bias, part.first_unit + unit, job.units, &scaling,
                                  &job.coding);
                while (opcov_next_region(&part, &job.region))
                    opcov_direct_region(type, fan_in, &job, &scaling, (const int8_t *)x, (int8_t *)y);
            }
        }
}

#endif
