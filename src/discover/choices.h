// The matches and if-chains that complete a backend whose main idiom is another.
#pragma once

#include "discover/code.h"

// Adopts those of `groups` (Group) that open one of the leader's methods or variants, or that handle what its
// tables leave out. `covered` has the folded spellings of the adopted ops, and `families` (Name) their enums.
void choices_adopt(GPtrArray *groups, const Code *code, Group *leader, GHashTable *covered,
                   GHashTable *families);
