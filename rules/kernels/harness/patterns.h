// The data that a shaped op is tried on. Whole rows matter here, where single values do to an elementwise op.
#pragma once

#include "number.h"

// A pattern is a number below PATTERNS. From FIRST_PLANTED on, one element stands out from the rest.
enum { ORDINARY, NEAR_ONE, ONES, FIRST_PLANTED = 24, ONE_AMONG_ZEROS = FIRST_PLANTED, PATTERNS = 33 };

// `place` is the index of the element that stands out, if any does.
void pattern_fill(int pattern, size_t place, Type type, void *array, size_t count, Random *random);

const char *pattern_name(int pattern);
