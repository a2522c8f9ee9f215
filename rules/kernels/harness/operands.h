// The operands of one call of a shaped op, laid out and filled as its ports describe.
#pragma once

#include "call.h"
#include "patterns.h"
#include "sizes.h"

enum { MOST_ELEMENTS = 1 << 26 }; // of one array

// All that decides a call.
typedef struct {
    Sizes sizes;
    int pattern;
    int port;     // the input that has the pattern; the others are ordinary
    size_t place; // of the element that stands out
    int layout;
    uint64_t seed; // of the data, the settings, and which optional operands are left out
} Trial;

typedef struct {
    Call call;                        // of the one-call form
    const Port *ports[MOST_OPERANDS]; // that each operand belongs to; NULL for the shape and its array
    Type types[MOST_OPERANDS];
    size_t row_lengths[MOST_OPERANDS];
    Sizes sizes; // with the derived ones
    Shape shape;
    size_t work;    // about how many operations a trial takes
    double zero;    // the output code that stands for 0, if it is known
    char text[200]; // the settings, in words
    Record records[MOST_OPERANDS];
    void *buffers[MOST_OPERANDS];
    size_t capacities[MOST_OPERANDS];
} Operands;

// Sets the operands' sizes. False where they make no shape, or too large a one. `operands` starts zeroed.
bool operands_measure(Operands *operands, const Sizes *sizes);

// Gives measured operands their data.
void operands_fill(Operands *operands, const Trial *trial);

// Whether the operand holds elements of a port in that role, and not pointers to its parts.
bool operands_hold(const Operands *operands, int index, Role role);

// The calls of the planned form. A plan is aligned as by malloc.
Call operands_size_call(const Operands *operands);
Call operands_plan_call(const Operands *operands, size_t plan_size);
Call operands_run_call(const Operands *operands);
