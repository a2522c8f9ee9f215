#include "../../harness/family.h"

#include "../shapes/norm.h"

enum { ROWS, LENGTH, EPS };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, norm, sizes[ROWS], sizes[LENGTH], family_number(sizes, EPS));
    shape->terms = 4;
    return true;
}

const Family family = {
    build,
    {{"rows", 1, 3, 2, SWEPT | EMPTY, {1, 1, 8, 12, 64}},
     {"length", 1, 20, 256, SWEPT, {64, 128, 384, 768, 1024, 2048, 4096, 8192}},
     PICK("eps", "1e-5", "1e-12", "0.25", "1e-6")},
    SHAPES("rows=3,length=768", "length=4096", "length=12288", "rows=48,length=128"),
};
