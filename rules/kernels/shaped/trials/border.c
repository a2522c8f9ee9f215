#include "../../harness/family.h"

#include "../shapes/border.h"

enum {
    RANK,
    SIZES,
    BEFORE = SIZES + MOST_AXES,
    AFTER = BEFORE + MOST_AXES,
    VALUE = AFTER + MOST_AXES,
    PADDED
};

static bool build(size_t *sizes, Shape *shape) {
    struct opcov_border *border =
        RECORD(&shape->record, border, .rank = sizes[RANK], .value = family_number(sizes, VALUE));
    double padded = 1;
    for (size_t axis = 0, at = MOST_AXES - border->rank; axis < border->rank; axis++, at++) {
        border->sizes[axis] = sizes[SIZES + at];
        border->before[axis] = sizes[BEFORE + at];
        border->after[axis] = sizes[AFTER + at];
        padded *= (double)(border->before[axis] + border->sizes[axis] + border->after[axis]);
    }
    sizes[PADDED] = padded < UINT32_MAX ? (size_t)padded : UINT32_MAX;
    shape->terms = border->rank;
    return true;
}

// clang-format off
#define WIDTHS(name) {name, 0, 1, 0, CHOSEN, .count = "rank"}, {name, 0, 1, 0, CHOSEN, .count = "rank"}, \
    {name, 0, 1, 0, 0, .count = "rank"}, {name, 0, 2, 1, 0, {1, 3}, "rank"}, {name, 0, 2, 1, 0, {1, 3}, "rank"}, \
    {name, 0, 5, 0, SWEPT, .count = "rank"}

const Family family = {
    build,
    {{"rank", 1, MOST_AXES, 3, CHOICE},
     {"sizes", 1, 2, 1, CHOSEN, .count = "rank"},
     {"sizes", 1, 2, 1, CHOSEN, .count = "rank"},
     {"sizes", 1, 2, 1, 0, .count = "rank"},
     {"sizes", 1, 3, 4, 0, {7, 14, 28}, "rank"},
     {"sizes", 1, 4, 4, SWEPT, {7, 14, 28}, "rank"},
     {"sizes", 1, 9, 32, SWEPT | EMPTY, {3, 16, 64}, "rank"},
     WIDTHS("before"),
     WIDTHS("after"),
     PICK("value", "0", "-1.5", "-inf", "-0", "101"),
     {"padded", .flags = DERIVED}},
    SHAPES("sizes=1x32x32x3,before=0x3x3x0,after=0x3x3x0", "sizes=1x14x14x64,before=0x0x0x0,after=0x1x1x0"),
};
// clang-format on
