#include "../../harness/family.h"

#include "../shapes/gather.h"

enum { OUTER, LENGTH, INNER, COUNT };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, gather, sizes[OUTER], sizes[LENGTH], sizes[INNER], sizes[COUNT]);
    return true;
}

const Family family = {
    build,
    {{"outer", 1, 3, 1, SWEPT | EMPTY, {1, 1, 8, 196}},
     {"length", 1, 9, 64, SWEPT, {3, 128, 1000, 8400}},
     {"inner", 1, 20, 64, SWEPT, {1, 4, 64, 768}},
     {"count", 1, 9, 8, SWEPT | EMPTY, {1, 16, 100, 512}}},
    SHAPES("length=70000,count=300", "length=128,inner=768,count=16"),
};
