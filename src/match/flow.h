// Follows the paths through a body, to learn for which types it works and under what conditions it refuses.
// The caller owns each result.
#pragma once

#include "match/judge.h"

// Code that should do an op's work. `chosen` is the case or comparison that leads to it, or NULL.
Summary *flow_of_kernel(Judge *judge, const Unit *unit, TokenRange body, const Fact *chosen);

// `calls` were followed to reach the function. The judge owns the result.
const Summary *flow_of_function(Judge *judge, const Function *function, int calls);

// The answer of a function that says whether an op is supported, from a case or comparison in it.
Summary *flow_of_answer(Judge *judge, const Fact *chosen);

// Its answer for an op that the switch of `sibling` does not name.
Summary *flow_of_default_answer(Judge *judge, const Fact *sibling);
