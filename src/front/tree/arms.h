// Lowers a `match`, in any language, to a switch or a chain of ifs.
//
// A front end gives each pattern as a tree of these:
//   NULL                          anything
//   VARIABLE: name; -, pattern?   binds the name
//   LIST: patterns...             a tuple
//   CALL: variant, patterns...    a variant or a class; a named field is a PAIR
//   BINARY: OP_OR or OP_AND       either, or both
//   UNARY: OP_DEREFERENCE         a value that is not null, and fits the pattern
//   UNARY: a comparison           a bound of a range
//   any other expression          equal to it
#pragma once

#include "ir/build.h"

typedef struct {
    const Node *pattern;
    const Node *guard; // or NULL
    const Node *body;  // a statement
    Place place;
} Arm;

// `arms` holds Arm. The subject is copied as needed.
Node *arms_lower(Unit *unit, const Node *subject, const GArray *arms, Place place);

// The condition under which the subject fits, or NULL where it always does.
Node *pattern_test(Unit *unit, const Node *pattern, const Node *subject);

// Pushes an IR_VARIABLE for each name that the pattern binds.
void pattern_bind(Unit *unit, const Node *pattern, const Node *subject);
