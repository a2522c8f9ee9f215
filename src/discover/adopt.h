// Chooses a backend's rules among its weighed groups.
#pragma once

#include "discover/weigh.h"

// The group that most likely marks the kernels, or NULL. The groups are ranked.
Group *discover_leader(const GPtrArray *groups);

// Marks groups as adopted, and gives their rules a role. `listed` holds the folded spellings of the
// project's op list, and may be empty.
void discover_adopt(GPtrArray *groups, const Code *code, GHashTable *listed);
