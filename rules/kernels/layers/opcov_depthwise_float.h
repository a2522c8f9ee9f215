// Depthwise convolution of floats: 4 pixels by 16 channels in sixteen registers, so that each load of weights
// serves four pixels. The weights need no packing.
#ifndef OPCOV_DEPTHWISE_FLOAT_H
#define OPCOV_DEPTHWISE_FLOAT_H

#include "opcov_floats.h"
#include "opcov_region.h"

// What the tiles of one region share. Steps count bytes.
typedef struct {
    const char *weights; // of the first tap inside x
    const void *bias;
    ptrdiff_t units, multiplier;
    opcov_taps taps;
    ptrdiff_t weight_step, weight_turn; // as those of the taps
    opcov_clamp clamp;
} opcov_depthwise;

// How a tile's units find their inputs.
typedef enum {
    OPCOV_OWN_CHANNELS, // each has one of its own
    OPCOV_ONE_CHANNEL,  // all share one
    OPCOV_ANY_CHANNELS  // any other way, or with fewer units left than a vector holds
} opcov_feed;

// The inputs of a tile's units from `unit` on, of which `left` exist. Moves `*tap` to the next.
OPCOV_INLINE opcov_f32_group opcov_take_inputs(opcov_float_type type, opcov_feed feed, int vectors,
                                               const opcov_depthwise *job, const char **tap, ptrdiff_t unit,
                                               ptrdiff_t left) {
    if (feed == OPCOV_OWN_CHANNELS)
        return opcov_take_row(type, vectors, 1, tap, job->taps.step);
    float32x4_t inputs = opcov_load_float(type, *tap);
    if (feed == OPCOV_ANY_CHANNELS && job->multiplier == 1) {
        inputs = opcov_load_some_floats(type, *tap, left);
    } else if (feed == OPCOV_ANY_CHANNELS) {
        float lanes[4];
        OPCOV_FOR (lane, 4) {
            const ptrdiff_t channel =
                (unit % job->multiplier + opcov_least(lane, left - 1)) / job->multiplier;
            lanes[lane] = vgetq_lane_f32(opcov_load_float(type, opcov_floats_at(type, *tap, channel)), 0);
        }
        inputs = vld1q_f32(lanes);
    }
    *tap += job->taps.step;
    const opcov_f32_group row = {{inputs, inputs, inputs, inputs}};
    return row;
}

OPCOV_INLINE void opcov_depthwise_tile(opcov_float_type type, opcov_feed feed, int pixels, int vectors,
                                       const opcov_depthwise *job, const opcov_pixels *at, ptrdiff_t unit) {
    static const float ZEROS[OPCOV_TILE_UNITS] = {0};
    OPCOV_KEEP(unit);
    const ptrdiff_t size = opcov_float_size(type), left = feed == OPCOV_ANY_CHANNELS ? job->units - unit : 4;
    const void *bias = job->bias ? opcov_floats_at(type, job->bias, unit) : ZEROS;
    opcov_f32_group sums[OPCOV_TILE_PIXELS];
    const char *filter = job->weights + unit * size, *x[OPCOV_TILE_PIXELS];
    if (feed != OPCOV_ANY_CHANNELS)
        opcov_start_tile(type, pixels, vectors, bias, sums);
    OPCOV_FOR (p, pixels) {
        x[p] = at->x[p] + (feed == OPCOV_OWN_CHANNELS ? unit : unit / job->multiplier) * size;
        if (feed == OPCOV_ANY_CHANNELS)
            sums[p].val[0] = opcov_load_some_floats(type, bias, left);
    }

    for (ptrdiff_t rows = job->taps.rows; rows > 0; rows--) {
        ptrdiff_t taps = job->taps.columns;
        do {
            opcov_f32_group weights;
            if (feed == OPCOV_ANY_CHANNELS) {
                weights.val[0] = opcov_load_some_floats(type, filter, left);
                filter += job->weight_step;
            } else {
                weights = opcov_take_row(type, vectors, 0, &filter, job->weight_step);
            }
            OPCOV_FOR (p, pixels) {
                const opcov_f32_group inputs = opcov_take_inputs(type, feed, vectors, job, &x[p], unit, left);
                OPCOV_FOR (v, vectors)
                    sums[p].val[v] = vfmaq_f32(sums[p].val[v], inputs.val[v], weights.val[v]);
            }
        } while (--taps != 0);
        filter += job->weight_turn;
        OPCOV_FOR (p, pixels) {
            x[p] += job->taps.turn;
            OPCOV_KEEP(x[p]);
        }
    }

    opcov_clamp_tile(pixels, vectors, sums, &job->clamp);
    OPCOV_FOR (p, pixels)
        if (feed == OPCOV_ANY_CHANNELS)
            opcov_store_some_floats(type, at->y[p] + unit * size, sums[p].val[0], left);
        else
            opcov_store_row(type, vectors, at->y[p] + unit * size, sums[p]);
}

OPCOV_INLINE void opcov_depthwise_pixels(opcov_float_type type, int pixels, const opcov_depthwise *job,
                                         opcov_walk *walk) {
    const opcov_pixels at = opcov_take_pixels(walk, pixels);
    ptrdiff_t unit = 0;
    if (job->multiplier == 1) {
        for (; unit <= job->units - OPCOV_TILE_UNITS; unit += OPCOV_TILE_UNITS)
            opcov_depthwise_tile(type, OPCOV_OWN_CHANNELS, pixels, 4, job, &at, unit);
        if (unit + 8 <= job->units) {
            opcov_depthwise_tile(type, OPCOV_OWN_CHANNELS, pixels, 2, job, &at, unit);
            unit += 8;
        }
    } else if (job->multiplier % 8 == 0) {
        for (; unit < job->units; unit += 8)
            opcov_depthwise_tile(type, OPCOV_ONE_CHANNEL, pixels, 2, job, &at, unit);
    }
    for (; unit < job->units; unit += 4)
        opcov_depthwise_tile(type, OPCOV_ANY_CHANNELS, pixels, 1, job, &at, unit);
}

OPCOV_INLINE void opcov_depthwise_region(opcov_float_type type, opcov_depthwise job, opcov_walk walk) {
    while (walk.left >= OPCOV_TILE_PIXELS)
        opcov_depthwise_pixels(type, OPCOV_TILE_PIXELS, &job, &walk);
    while (walk.left > 0)
        opcov_depthwise_pixels(type, 1, &job, &walk);
}

OPCOV_TILED void opcov_depthwise_region_f32(const opcov_depthwise *job, const opcov_walk *walk) {
    opcov_depthwise_region(OPCOV_FLOAT_f32, *job, *walk);
}

OPCOV_TILED void opcov_depthwise_region_f16(const opcov_depthwise *job, const opcov_walk *walk) {
    opcov_depthwise_region(OPCOV_FLOAT_f16, *job, *walk);
}

OPCOV_TILED void opcov_depthwise_region_bf16(const opcov_depthwise *job, const opcov_walk *walk) {
    opcov_depthwise_region(OPCOV_FLOAT_bf16, *job, *walk);
}

// `bias` may be null.
OPCOV_INLINE void opcov_depthwise_floats(opcov_float_type type, const opcov_layer *layer, const void *x,
                                         const void *weights, const void *bias, opcov_clamp clamp, void *y) {
    const ptrdiff_t size = opcov_float_size(type);
    for (ptrdiff_t image = 0; image < layer->images && layer->whole.units > 0; image++) {
        const opcov_part part = opcov_part_of(layer, 0, image);
        for (opcov_region region = opcov_no_region(&part); opcov_next_region(&part, &region);) {
            opcov_depthwise job;
            job.weights = (const char *)weights +
                          opcov_weight_at(&part, 0, region.rows.first_tap, region.columns.first_tap) * size;
            job.bias = bias;
            job.units = part.units;
            job.multiplier = part.units / part.depth;
            job.taps = opcov_taps_in(&part, &region, size);
            job.weight_step = part.columns.weight_step * size;
            job.weight_turn = part.rows.weight_step * size - job.taps.columns * job.weight_step;
            job.clamp = clamp;
            const opcov_walk walk = opcov_walk_of(&part, &region, x, size, y, size);
            if (type == OPCOV_FLOAT_f32)
                opcov_depthwise_region_f32(&job, &walk);
            else if (type == OPCOV_FLOAT_f16)
                opcov_depthwise_region_f16(&job, &walk);
            else
                opcov_depthwise_region_bf16(&job, &walk);
        }
    }
}

// A plan is its head, the weights and the bias.
typedef struct {
    opcov_layer layer;
    opcov_clamp clamp;
} opcov_depthwise_plan;

OPCOV_INLINE ptrdiff_t opcov_depthwise_weight_count(const opcov_layer *layer) {
    return layer->whole.rows.taps * layer->whole.rows.weight_step;
}

OPCOV_INLINE void *opcov_depthwise_plan_data(void *plan) {
    return (char *)plan + opcov_round_up(sizeof(opcov_depthwise_plan), 64);
}

OPCOV_INLINE size_t opcov_depthwise_float_plan_size(opcov_float_type type, const opcov_layer *layer) {
    return (size_t)(opcov_round_up(sizeof(opcov_depthwise_plan), 64) +
                    (opcov_depthwise_weight_count(layer) + layer->whole.units) * opcov_float_size(type));
}

OPCOV_INLINE void opcov_plan_depthwise_floats(opcov_float_type type, const opcov_layer *layer,
                                              const void *weights, const void *bias, opcov_clamp clamp,
                                              void *plan) {
    opcov_depthwise_plan *head = (opcov_depthwise_plan *)plan;
    head->layer = *layer;
    head->clamp = clamp;
    const size_t weight_size = (size_t)(opcov_depthwise_weight_count(layer) * opcov_float_size(type));
    const size_t bias_size = (size_t)(layer->whole.units * opcov_float_size(type));
    char *data = (char *)opcov_depthwise_plan_data(plan);
    memcpy(data, weights, weight_size);
    if (bias)
        memcpy(data + weight_size, bias, bias_size);
    else
        memset(data + weight_size, 0, bias_size);
}

OPCOV_INLINE void opcov_run_depthwise_floats(opcov_float_type type, void *plan, const void *x, void *y) {
    const opcov_depthwise_plan *head = (const opcov_depthwise_plan *)plan;
    const void *weights = opcov_depthwise_plan_data(plan);
    const void *bias = opcov_floats_at(type, weights, opcov_depthwise_weight_count(&head->layer));
    opcov_depthwise_floats(type, &head->layer, x, weights, bias, head->clamp, y);
}

#endif
