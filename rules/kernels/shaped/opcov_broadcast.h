// Walks the output of a broadcast in runs: as many of the last axes as repeat the same operand, or neither.
#ifndef OPCOV_BROADCAST_H
#define OPCOV_BROADCAST_H

#include "opcov_kernels.h"

typedef struct {
    size_t length; // 0 after the last
    size_t a, b;   // where it starts in each
    int a_repeats, b_repeats;
    size_t outer_axes, places[6];
} opcov_run;

static inline opcov_run opcov_first_run(const struct opcov_broadcast *shape) {
    opcov_run run = {1, 0, 0, 0, 0, shape->rank, {0}};
    for (; run.outer_axes > 0; run.outer_axes--) {
        const size_t a = shape->a[run.outer_axes - 1], b = shape->b[run.outer_axes - 1];
        if (a == 1 && b == 1)
            continue;
        if (run.length != 1 && (run.a_repeats != (a == 1) || run.b_repeats != (b == 1)))
            break;
        run.a_repeats = a == 1;
        run.b_repeats = b == 1;
        run.length *= a * (a == 1 ? b : 1);
    }
    for (size_t axis = 0; axis < run.outer_axes; axis++)
        run.length *= shape->a[axis] != 0 && shape->b[axis] != 0;
    return run;
}

static inline void opcov_next_run(const struct opcov_broadcast *shape, opcov_run *run) {
    size_t a_stride = run->a_repeats ? 1 : run->length, b_stride = run->b_repeats ? 1 : run->length;
    for (size_t axis = run->outer_axes; axis-- > 0;) {
        const size_t a = shape->a[axis], b = shape->b[axis];
        if (++run->places[axis] < (a == 1 ? b : a)) {
            run->a += a == 1 ? 0 : a_stride;
            run->b += b == 1 ? 0 : b_stride;
            return;
        }
        run->places[axis] = 0;
        run->a -= (a - 1) * a_stride;
        run->b -= (b - 1) * b_stride;
        a_stride *= a;
        b_stride *= b;
    }
    run->length = 0;
}

#endif
