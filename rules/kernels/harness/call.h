// One guarded call of the kernel: whatever it does, besides writing its output, is a fault.
#pragma once

#include "verdict.h"

enum { LONGEST_ARRAY = 1 << 19 }; // in elements

typedef enum {
    AT_END,    // each array ends at a guard page, and inputs are read-only
    AT_START,  // each starts at one, likewise
    STAGGERED, // each has the alignment that the call's `stagger` gives it
    PLAIN,     // aligned, and quickest to set up
    IN_PLACE,  // IN_PLACE + k: the output is input k
} Layout;

enum { PARAMS = MOST_INPUTS, OUTPUT, OPERANDS };

typedef struct {
    const void *data; // copied in; NULL for an operand that the call lacks, and for the output
    size_t count;
    size_t size; // of an element
} Operand;

typedef struct {
    Entry entry;
    Arguments arguments; // its pointers are set by call_run
    Operand operands[OPERANDS];
    int layout;
    uint32_t stagger; // four bits for each operand: how many elements past a cache line it starts
} Call;

// Maps the buffers and installs the signal handlers. A call that takes `timeout` seconds is a hang.
void call_set_up(int timeout);

// A forked process has no timer until it calls this.
void call_start_timer(void);

// On success the results are at call->arguments.out, until the next call.
bool call_run(Call *call, Fault *fault);

// Whether the bits are what the output held before the call.
bool call_is_poison(const Call *call, uint32_t bits);

// After a hang, an exit or a change of state, more calls would only mislead.
bool call_can_repeat(const Fault *fault);

// Adds the layout to the text of a setting, unless it is the plain one.
void layout_describe(int layout, char *text, size_t size);
