#include "../../harness/family.h"

#include "../shapes/codes.h"

enum { COUNT, SCALE, ZERO };

static bool build(size_t *sizes, Shape *shape) {
    const int lowest = lowest_code(subject.ports[0].type) + lowest_code(subject.ports[1].type);
    RECORD(&shape->record, codes, sizes[COUNT], family_number(sizes, SCALE),
           lowest + (int)family_number(sizes, ZERO));
    shape->step = family_number(sizes, SCALE);
    return true;
}

const Family family = {
    build,
    {{"count", 1, 300, 1024, SWEPT | EMPTY, {1001, 4096, 12544}},
     PICK("scale", "0.03125", "1", "0.1", "0.0037", "3"),
     PICK("zero_from_lowest", "128", "0", "255", "3", "127", "200")},
    NULL,
};
