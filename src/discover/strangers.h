// Finds the names in a group of functions, classes or files that fit its template and are no ops: another
// version of one, as exec_abs_generic is, or a part of the interface around them.
#pragma once

#include "discover/group.h"

// Excepts them from its rule. `listed` holds the folded spellings of the project's op list, and may be empty.
void strangers_except(Group *group, GHashTable *listed);
