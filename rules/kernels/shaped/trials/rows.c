#include "../../harness/family.h"

#include "../shapes/rows.h"

enum { ROWS, LENGTH };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, rows, sizes[ROWS], sizes[LENGTH]);
    shape->terms = 4;
    return true;
}

const Family family = {
    build,
    {{"rows", 1, 3, 2, SWEPT | EMPTY, {1, 1, 8, 12, 64}},
     {"length", 1, 20, 256, SWEPT, {10, 64, 128, 197, 512, 1000, 2048, 8192}}},
    SHAPES("length=1001", "length=2048", "rows=2,length=4099", "length=32000", "rows=48,length=128"),
};
