#include "../../harness/family.h"

#include "../shapes/axis.h"

enum { OUTER, LENGTH, INNER };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, axis, sizes[OUTER], sizes[LENGTH], sizes[INNER]);
    return true;
}

const Family family = {
    build,
    {{"outer", 1, 3, 4, SWEPT | EMPTY, {1, 1, 8, 32}},
     {"length", 1, 20, 256, SWEPT, {49, 64, 196, 768, 1000, 3136, 4096}},
     {"inner", 1, 9, 1, SWEPT, {1, 1, 3, 16, 64, 256, 1024}}},
    SHAPES("length=49,inner=1024", "length=50176,inner=3", "outer=4,length=5000", "length=3136,inner=20"),
};
