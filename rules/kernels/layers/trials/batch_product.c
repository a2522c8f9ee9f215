#include "../../harness/family.h"

#include "../shapes/batch_product.h"

enum { BATCH, M, N, K, B_IS_TRANSPOSED };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, batch_product, sizes[BATCH], sizes[M], sizes[N], sizes[K],
           (int)sizes[B_IS_TRANSPOSED]);
    shape->terms = sizes[K];
    return true;
}

const Family family = {
    build,
    {{"batch", 1, 3, 2, EMPTY, {1, 4, 8, 12}},
     {"m", 1, 9, 2, SWEPT | EMPTY, {1, 1, 8, 16, 49, 128}},
     {"n", 1, 20, 32, SWEPT, {32, 49, 64, 128, 197}},
     {"k", 1, 20, 64, SWEPT | EMPTY, {32, 64, 128, 197, 1024}},
     PICK("b_is_transposed", "0", "1")},
    SHAPES("batch=3,m=49,n=49,k=32,b_is_transposed=1", "batch=3,m=49,n=32,k=49",
           "batch=4,m=1,n=300,k=64,b_is_transposed=1", "batch=2,m=1,n=64,k=1500",
           "batch=2,m=5,n=18,k=1100,b_is_transposed=1"),
};
