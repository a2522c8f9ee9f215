// The inputs that an elementwise kernel is tried on.
#pragma once

#include "setting.h"

enum { ORDINARY_SAMPLES = 512 };

typedef struct {
    uint32_t in[MOST_INPUTS];
    uint32_t first_result;
    bool seen; // it has a first result, and that was right
} Sample;

// Ordinary values come first, then special ones, then the rest with like values together.
typedef struct {
    Sample *items;
    size_t count;
    size_t special_end;
} Samples;

// Refills `samples`, which starts zeroed. Without `thorough` there are about a sixteenth as many.
void samples_fill(Samples *samples, const Setting *setting, bool thorough, Random *random);

// The special values of a type, as bits, and after them the first constants of an edited kernel; returns how
// many.
enum { MOST_SPECIALS = 144 };
size_t special_values(Type type, uint32_t values[MOST_SPECIALS]);
