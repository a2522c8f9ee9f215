#include "../../harness/family.h"

#include "../shapes/groups.h"

enum { BATCH, PIXELS, GROUPS, GROUP_SIZE, EPS, CHANNELS };

static bool build(size_t *s, Shape *shape) {
    s[CHANNELS] = s[GROUPS] * s[GROUP_SIZE];
    RECORD(&shape->record, groups, s[BATCH], s[PIXELS], s[CHANNELS], s[GROUPS], family_number(s, EPS));
    shape->terms = 6;
    return true;
}

const Family family = {
    build,
    {{"batch", 1, 2, 1, EMPTY},
     {"pixels", 1, 9, 49, SWEPT, {49, 64, 256, 1024, 4096}},
     {"groups", 1, 5, 4, SWEPT, {1, 8, 32, 32}},
     {"group_size", 1, 6, 8, SWEPT, {1, 2, 4, 10, 20}},
     PICK("eps", "1e-5", "1e-12", "0.25", "1e-6"),
     {"channels", .flags = DERIVED}},
    SHAPES("pixels=64,groups=32,group_size=10", "pixels=4096,groups=3", "pixels=2048,group_size=4"),
};
