#include "../../harness/family.h"

#include "../shapes/casting.h"

enum { COUNT, TO };

static bool build(size_t *sizes, Shape *shape) {
    RECORD(&shape->record, casting, sizes[COUNT], (enum opcov_type)sizes[TO]);
    return true;
}

const Family family = {
    build,
    {{"count", 1, 300, 1024, SWEPT | EMPTY, {1001, 4096, 12544}},
     PICK("to", "f32", "f16", "bf16", "i32", "bool", "u8", "i8")},
    NULL,
};
