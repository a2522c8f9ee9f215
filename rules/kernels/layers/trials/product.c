#include "../../harness/family.h"

#include "../../shaped/shapes/product.h"

enum { M, N, K };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, product, sizes[M], sizes[N], sizes[K]);
    shape->terms = sizes[K];
    return true;
}

const Family family = {
    build,
    {{"m", 1, 9, 2, SWEPT | EMPTY, {1, 1, 8, 16, 49, 128, 197}},
     {"n", 1, 20, 32, SWEPT, {10, 32, 64, 128, 768, 1000}},
     {"k", 1, 20, 64, SWEPT | EMPTY, {64, 128, 384, 768, 1024, 4096}}},
    SHAPES("m=17,n=35,k=768", "m=65,n=66,k=130", "m=1,n=1001,k=256", "m=9,n=18,k=4099", "m=1,n=17,k=25088"),
};
