#include "../../harness/family.h"

#include "../shapes/attention.h"

#include <math.h>

enum { BATCH, KEY_HEADS, SHARING, QUERIES, KEYS, DEPTH, VALUE_DEPTH, SHARPNESS, CAUSAL, HEADS };

// The scale is the usual one times `sharpness`. Ordinary inputs make scores that are about 8 apart.
static bool build(size_t *s, Shape *shape) {
    s[HEADS] = s[KEY_HEADS] * s[SHARING];
    RECORD(&shape->record, attention, s[BATCH], s[HEADS], s[KEY_HEADS], s[QUERIES], s[KEYS], s[DEPTH],
           s[VALUE_DEPTH], family_number(s, SHARPNESS) / sqrtf((float)s[DEPTH]), (int)s[CAUSAL]);
    shape->terms = s[KEYS] * (2 + (2 * s[DEPTH] + 10) / s[VALUE_DEPTH]);
    return true;
}

const Family family = {
    build,
    {{"batch", 1, 2, 1, EMPTY},
     {"key_heads", 1, 2, 1, 0, {1, 2, 4}},
     {"sharing", 1, 3, 2, 0, {1, 1, 4}},
     {"queries", 1, 5, 2, SWEPT | EMPTY, {1, 1, 16, 64}},
     {"keys", 1, 9, 16, SWEPT, {16, 77, 128, 197, 1024}},
     {"depth", 1, 9, 32, SWEPT, {32, 64, 80, 128}},
     {"value_depth", 1, 9, 32, SWEPT | TWIN, {32, 64, 80, 128}},
     PICK("sharpness", "1", "0.125", "0.01"),
     PICK("causal", "0", "1"),
     {"heads", .flags = DERIVED}},
    SHAPES("queries=33,keys=33,depth=64,value_depth=64,causal=1",
           "sharing=2,keys=300,depth=128,value_depth=128,causal=0",
           "queries=2,keys=4100,depth=8,value_depth=8,causal=0"),
};
