#include "../../harness/family.h"

#include "../shapes/permutation.h"

enum { RANK, SIZES, ORDER = SIZES + MOST_AXES };

// The drawn order is any numbers. Their places when sorted are a permutation, and the same one if they were.
static bool build(size_t *sizes, Shape *shape) {
    const size_t rank = sizes[RANK];
    struct opcov_permutation *permutation = RECORD(&shape->record, permutation, .rank = rank);
    size_t *keys = sizes + ORDER + MOST_AXES - rank;
    for (size_t axis = 0; axis < rank; axis++) {
        permutation->sizes[axis] = sizes[SIZES + MOST_AXES - rank + axis];
        for (size_t other = 0; other < rank; other++)
            permutation->order[axis] +=
                keys[other] < keys[axis] || (keys[other] == keys[axis] && other > axis);
    }
    memcpy(keys, permutation->order, rank * sizeof *keys);
    shape->terms = rank;
    return true;
}

// clang-format off
#define KEY {"order", 0, MOST_AXES - 1, 0, CHOICE, .count = "rank"}

const Family family = {
    build,
    {{"rank", 1, MOST_AXES, 2, CHOICE},
     {"sizes", 1, 3, 1, 0, .count = "rank"},
     {"sizes", 1, 3, 1, 0, .count = "rank"},
     {"sizes", 1, 4, 1, 0, .count = "rank"},
     {"sizes", 1, 5, 1, SWEPT | EMPTY, {3, 14, 64}, "rank"},
     {"sizes", 1, 9, 32, SWEPT, {12, 14, 64, 256}, "rank"},
     {"sizes", 1, 9, 32, SWEPT | TWIN, {3, 14, 64, 256}, "rank"},
     KEY, KEY, KEY, KEY, KEY, KEY},
    SHAPES("sizes=1x3x64x64,order=0x2x3x1", "sizes=1x14x14x64,order=0x3x1x2", "sizes=1x32x8x64,order=0x2x1x3",
           "sizes=130x260,order=1x0"),
};
// clang-format on
