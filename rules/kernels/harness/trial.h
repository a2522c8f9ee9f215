// One trial of a shaped op: each of its forms is called on one shape and one pattern of data, and each output
// is judged by the bound that the reference gives for it.
#pragma once

#include "operands.h"

enum { MOST_FAILURES = 6 };

typedef struct {
    Trial trial;
    Fault fault;
    bool planned; // it is the planned form's
} Failure;

typedef struct {
    Operands operands;
    Entry entry;
    size_t work; // done so far
    Tally tally;
    Trial worst;
    Leaning leanings[2];             // of the one-call form and the planned one
    Failure failures[MOST_FAILURES]; // one of each kind, in the order found
    int failure_count;
    Failure *sought; // while one is narrowed down, only its kind counts
    bool stopped;    // more calls would only mislead
    void *exact[MOST_OPERANDS];
    size_t capacities[MOST_OPERANDS];
} Trials;

// Returns whether the trial showed a fault: a new kind, or the one sought. Sizes that make no shape, or one
// of more than `most_work`, show none. With `both_ends`, each form is also called at the other guard page.
bool trial_fails(Trials *trials, Trial trial, size_t most_work, bool both_ends);

// Records a failure for outputs that lean one way.
void trials_judge_leaning(Trials *trials);

// The shape, settings and pattern, in words.
void trial_describe(Trials *trials, const Trial *trial, char *text, size_t size);

void trials_report(Trials *trials, const Failure *failure);
