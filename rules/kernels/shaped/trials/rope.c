#include "../../harness/family.h"

#include "../shapes/rope.h"

enum { TOKENS, HEADS, PAIRS, COPIED, INTERLEAVED, LENGTH };

static bool build(size_t *s, Shape *shape) {
    s[LENGTH] = 2 * s[PAIRS] + s[COPIED];
    RECORD(&shape->record, rope, s[TOKENS], s[HEADS], s[LENGTH], s[PAIRS], (int)s[INTERLEAVED]);
    shape->terms = 2;
    return true;
}

const Family family = {
    build,
    {{"tokens", 1, 3, 2, SWEPT | EMPTY, {1, 1, 16, 128}},
     {"heads", 1, 3, 4, SWEPT, {1, 8, 12, 32}},
     {"pairs", 1, 9, 32, SWEPT, {16, 32, 40, 64}},
     {"copied", 0, 3, 0, SWEPT, {48, 64}},
     PICK("interleaved", "0", "1"),
     {"length", .flags = DERIVED}},
    SHAPES("tokens=3,heads=32,pairs=64,interleaved=0", "tokens=3,heads=32,pairs=64,interleaved=1"),
};
