#include "../../harness/family.h"

#include "../shapes/parts.h"

enum { MOST_PARTS = 12, ROWS = 0, COUNT, TOTAL, LENGTHS };

static bool build(size_t *sizes, Shape *shape) {
    const size_t count = sizes[COUNT];
    struct opcov_parts *parts = RECORD(&shape->record, parts, sizes[ROWS], count, NULL);
    size_t *lengths = RECORD_ARRAY(&shape->record, parts, lengths, count);
    sizes[TOTAL] = 0;
    for (size_t i = 0; i < count; i++)
        sizes[TOTAL] += lengths[i] = sizes[LENGTHS + MOST_PARTS - count + i];
    return true;
}

// clang-format off
#define PART(flags) {"lengths", 1, 20, 128, flags, {16, 32, 64, 96, 192, 384}, "count"}
// clang-format on

const Family family = {
    build,
    {{"rows", 1, 3, 4, SWEPT | EMPTY, {1, 49, 196}},
     {"count", 1, MOST_PARTS, 2, CHOICE},
     {"total", .flags = DERIVED},
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(CHOSEN),
     PART(EMPTY),
     PART(SWEPT | EMPTY),
     PART(SWEPT | EMPTY)},
    SHAPES("rows=64,lengths=64x64x96x32", "lengths=12544x12544"),
};
