// A preprocessor that needs no build: it keeps every branch of an #if that it cannot decide, marked with
// the condition, and expands only the macros that stand where a declaration, statement or table row can.
#pragma once

#include "parse/unit.h"

// Fills the unit's tokens, calls, expansions, guards and includes.
void preprocess(Unit *unit, const Sources *sources);
