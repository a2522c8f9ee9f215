// Classes with a method for each op.
#pragma once

#include "rules/clue.h"
#include "rules/lookup.h"

// Makes registrations of the methods among one unit's facts (Fact) that implement an interface, which becomes
// their context. Adds those that such a class inherits, and the other names that it gives them.
void methods_complete(Lookup *lookup, Vocabulary vocabulary, GArray *facts);
