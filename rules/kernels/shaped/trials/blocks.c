#include "../../harness/family.h"

#include "../shapes/blocks.h"

enum { BATCH, HEIGHT, WIDTH, CHANNELS, BLOCK };

static bool build(size_t *s, Shape *shape) {
    RECORD(&shape->record, blocks, s[BATCH], s[HEIGHT], s[WIDTH], s[CHANNELS], s[BLOCK]);
    return true;
}

const Family family = {
    build,
    {{"batch", 1, 2, 1, EMPTY},
     {"height", 1, 4, 4, SWEPT, {7, 13, 16, 32}},
     {"width", 1, 4, 4, SWEPT | TWIN, {7, 13, 16, 32}},
     {"channels", 1, 9, 16, SWEPT, {1, 3, 16, 64}},
     {"block", 1, 3, 2, 0, {2, 2, 3, 4, 8}}},
    SHAPES("height=13,width=13,channels=32,block=2", "height=16,width=16,channels=3,block=4"),
};
