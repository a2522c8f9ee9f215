// Walks a unit, and has each idiom find its facts.
#pragma once

#include "rules/fact.h"

// Whether to look into the body of the function of that name, which is given with its owner.
typedef gboolean (*BodyFilter)(const Node *function, Name name, const void *context);

// The facts (Fact) of a unit, in its order. A NULL filter takes every body. Safe on any thread.
GArray *facts_find(const Unit *unit, BodyFilter filter, const void *context);
