#include "../../harness/family.h"

#include "../shapes/neighbourhood.h"

enum { ROWS, CHANNELS, SIZE, ALPHA, BETA, K };

static bool build(size_t *s, Shape *shape) {
    RECORD(&shape->record, neighbourhood, s[ROWS], s[CHANNELS], s[SIZE], family_number(s, ALPHA),
           family_number(s, BETA), family_number(s, K));
    shape->terms = s[SIZE] + 12;
    return true;
}

const Family family = {
    build,
    {{"rows", 1, 3, 4, SWEPT | EMPTY, {1, 49, 169}},
     {"channels", 1, 20, 64, SWEPT, {64, 96, 192, 256}},
     {"size", 1, 9, 5, 0, {3, 5, 5, 9, 11}},
     PICK("alpha", "1e-4", "0.5", "2", "0.03"),
     PICK("beta", "0.75", "0.5", "1", "1.7"),
     PICK("k", "1", "2", "0.25", "9")},
    SHAPES("rows=81,channels=96,size=5,alpha=1e-4,beta=0.75"),
};
