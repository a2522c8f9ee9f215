// Covers: a condition as a few terms, each a conjunction of literals. For this folder alone.
#pragma once

#include "logic/diagram.h"

// Terms (GArray of Cond, in the order of variable_compare()) that together hold wherever `must` does, and
// nowhere that `avoid` does. No term can lose a literal, and none can be left out. They follow from what the
// two conditions mean, whatever the diagrams' order. NULL where it takes more terms or literals than those
// given, or the budget.
GPtrArray *cover_find(Logic *logic, Cond must, Cond avoid, guint most_terms, guint most_literals);

guint count_literals(const GPtrArray *terms);

Cond term_holds(Logic *logic, const GArray *term);
