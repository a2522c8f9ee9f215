#include "../../harness/family.h"

#include "../shapes/table.h"

enum { ROWS, LENGTH, COUNT };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, table, sizes[ROWS], sizes[LENGTH], sizes[COUNT]);
    return true;
}

const Family family = {
    build,
    {{"rows", 1, 9, 64, SWEPT, {2, 512, 32000}},
     {"length", 1, 20, 64, SWEPT, {64, 768, 4096}},
     {"count", 1, 9, 8, SWEPT | EMPTY, {1, 16, 128, 512}}},
    SHAPES("rows=70000,length=2,count=300", "rows=128,length=768,count=16"),
};
