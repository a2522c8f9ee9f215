// Small questions about how a piece of the IR is written.
#pragma once

#include "ir/ir.h"

// The NAME, MEMBER or STRING that an expression is, through `&`; or NULL. A field of an object is none.
const Node *lone_name(const Node *expression);

// How much of a string is a name: all of one word, or the head of a schema such as "abs(Tensor x) -> Tensor".
gsize string_name_length(const char *text);

// lone_name(), where it is written as a constant is, and not as a variable; or NULL.
const Node *lone_constant(const Node *expression);

// Whether it has no small letter, as the names of macros have none.
gboolean name_is_capitals(const char *name);

// What follows the last `::`.
const char *name_unqualified(const char *name);

// Owner::function, for an IR_FUNCTION.
Name function_name(const Node *function);

// Whether it stands in a class, or is declared with an owner.
gboolean function_is_method(const Node *function);

// Whether its name says that it runs an op, and does not set it up.
gboolean function_runs(const Node *function);

// Whether `test` holds for the node or one under it.
gboolean node_holds(const Node *node, gboolean (*test)(const Node *node, const void *context),
                    const void *context);

// Statements that follow each other.
typedef struct {
    const Node *const *nodes;
    guint count;
} Arm;

// The statements that a label or a compared constant leads to, after any labels that are stacked on it and
// up to the next. None for a comparison outside an `if`.
Arm arm_of(const Node *choice);

gboolean arm_holds(Arm arm, gboolean (*test)(const Node *node, const void *context), const void *context);
