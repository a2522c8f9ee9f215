#include "../../harness/family.h"

#include "../shapes/slice.h"

// Along each axis, `before` and `after` elements are left out. A bit of `backward` turns an axis round.
enum {
    RANK,
    COUNTS,
    BEFORE = COUNTS + MOST_AXES,
    AFTER = BEFORE + MOST_AXES,
    STEPS = AFTER + MOST_AXES,
    BACKWARD = STEPS + MOST_AXES,
    WHOLE
};

static bool build(size_t *sizes, Shape *shape) {
    struct opcov_slice *slice = RECORD(&shape->record, slice, .rank = sizes[RANK]);
    double whole = 1;
    for (size_t axis = 0, at = MOST_AXES - slice->rank; axis < slice->rank; axis++, at++) {
        const size_t count = sizes[COUNTS + at], span = count > 0 ? (count - 1) * sizes[STEPS + at] : 0;
        const bool backward = sizes[BACKWARD] < 1 << MOST_AXES && sizes[BACKWARD] >> at & 1;
        slice->sizes[axis] = sizes[BEFORE + at] + span + 1 + sizes[AFTER + at];
        slice->starts[axis] = sizes[BEFORE + at] + (backward ? span : 0);
        slice->counts[axis] = count;
        slice->steps[axis] = (backward ? -1 : 1) * (ptrdiff_t)sizes[STEPS + at];
        whole *= (double)slice->sizes[axis];
    }
    sizes[WHOLE] = whole < UINT32_MAX ? (size_t)whole : UINT32_MAX;
    shape->terms = slice->rank;
    return true;
}

// clang-format off
#define SMALL(name, low) {name, low, (low) + 1, low, CHOSEN, .count = "rank"}
#define AXES(name, low) SMALL(name, low), SMALL(name, low), SMALL(name, low), SMALL(name, low), \
    {name, low, 2, low, 0, .count = "rank"}, {name, low, 3, low, 0, .count = "rank"}

const Family family = {
    build,
    {{"rank", 1, MOST_AXES, 2, CHOICE},
     SMALL("counts", 1), SMALL("counts", 1), SMALL("counts", 1),
     {"counts", 1, 3, 1, 0, {7, 14}, "rank"},
     {"counts", 1, 4, 8, SWEPT | EMPTY, {7, 14, 28}, "rank"},
     {"counts", 1, 9, 64, SWEPT | EMPTY, {3, 16, 64, 256}, "rank"},
     AXES("before", 0), AXES("after", 0), AXES("steps", 1),
     {"backward", 0, 255, 0, CHOICE},
     {"whole", .flags = DERIVED}},
    SHAPES("before=0x0x0x58,counts=1x14x14x58,backward=0", "steps=1x2x2x1,counts=1x32x32x3,backward=0"),
};
// clang-format on
