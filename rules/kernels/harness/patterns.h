// The data that a shaped op is tried on. Whole rows matter here, where single values do to an elementwise op.
#pragma once

#include "number.h"

// A pattern is a number below PATTERNS. From FIRST_PLANTED on, one element stands out from the rest.
enum {
    ORDINARY,
    NEAR_ONE,
    ONES,
    // These tell most on long rows.
    TENTHS,
    LARGE_MEAN,
    MASKED_START,
    MASKED_END,
    MASKED_BLOCKS,
    RISING,
    POSITIVE,
    // These go into all the operands of a kernel on codes at once.
    LOWEST,
    LARGEST,
    TIES,
    SOME_ZEROS, // and in the weights too
    FIRST_PLANTED = 29,
    ONE_AMONG_ZEROS = FIRST_PLANTED,
    PATTERNS = 38,
};

typedef struct {
    Type type;
    void *elements;
    size_t count, row_length;
} Array;

// `place` is the index of the element that stands out, if any does.
void pattern_fill(int pattern, size_t place, const Array *array, Random *random);

const char *pattern_name(int pattern);
