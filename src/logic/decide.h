// Decides a condition for a node of which only some things are known.
#pragma once

#include "logic/logic.h"

typedef enum {
    KNOWN_NOTHING,
    KNOWN_NUMBERS, // it lies from `least` to `most`; a truth is 0 or 1
    KNOWN_WORDS,   // it is one of `words`
    KNOWN_ABSENT,  // the node has no such thing, so no test of it can turn the node away
} KnownKind;

typedef struct {
    KnownKind kind;
    gint64 least, most;
    const char *const *words; // needed only until the oracle is asked again
    guint word_count;
} Known;

// Says what is known of a subject of the node. An answer of another sort than was asked for counts as
// nothing, but that a number is a truth. It is asked for ABOUT_PRESENCE before all else of an operand, and
// for nothing more of one that is absent. It is never asked with a modulus, and need answer ABOUT_SAME_DTYPE
// only where it knows more than the two dtypes tell. It must not use the logic.
typedef Known (*Oracle)(const Subject *subject, Sort sort, void *node);

// COND_TRUE where `a` holds for every node that fits what is known, and COND_FALSE where for none. Otherwise
// what is left to hold: logic_subjects() of that is what the answer depends on. It has a budget of its own,
// and past that leaves more open.
Cond logic_decide(Logic *logic, Cond a, Oracle oracle, void *node);

// Where logic_decide() gives COND_FALSE: the phrase of `a` that fails, or the few that cannot hold together,
// as a condition for logic_sentence() and logic_subjects().
Cond logic_failing(Logic *logic, Cond a, Oracle oracle, void *node);
