// One guarded call of the kernel: whatever it does, besides writing its output, is a fault.
#pragma once

#include "verdict.h"

enum { LONGEST_ARRAY = 1 << 19 }; // of an elementwise kernel, in elements

typedef enum {
    AT_END,    // each array ends at a guard page, and inputs are read-only
    AT_START,  // each starts at one, likewise
    STAGGERED, // each has the alignment that the call's `stagger` gives it
    PLAIN,     // aligned, and quickest to set up
    IN_PLACE,  // IN_PLACE + k: the output is operand k
} Layout;

typedef enum {
    ABSENT,  // passed as a null pointer
    READ,    // copied in, and not to be changed
    WRITTEN, // poisoned beforehand
    KEPT,    // the kernel's own memory, as the last call left it
} Use;

typedef struct {
    const char *name;
    Use use;
    void *data;
    size_t count;
    size_t size; // of an element
    // Where an earlier operand points to this one: the place of that pointer in its `data`. Else NULL.
    void *pointer;
} Operand;

typedef struct {
    Entry entry;
    Arguments arguments; // its pointers are set by call_run
    Operand operands[MOST_OPERANDS];
    int output; // the operand that may be in place
    int layout;
    uint32_t stagger; // four bits for each operand: how many elements past a cache line it starts
    size_t work;      // about how many operations it takes; a long call is given more time
} Call;

// Installs the signal handlers. A call that takes `timeout` seconds is a hang.
void call_set_up(int timeout);

// A forked process has no timer until it calls this.
void call_start_timer(void);

// On success the results are at call->arguments.at, until the next call.
bool call_run(Call *call, Fault *fault);

// Whether the bits are what an output of that element size held before the call.
bool call_is_poison(const Call *call, size_t size, uint32_t bits);

// Overwrites the copies that the last call read, as a caller may once it has a plan.
void call_spoil_inputs(const Call *call);

// After a hang, an exit or a change of state, more calls would only mislead.
bool call_can_repeat(const Fault *fault);

// Adds the layout to the text of a setting, unless it is the plain one.
void layout_describe(const Call *call, char *text, size_t size);
