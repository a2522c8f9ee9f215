// Chooses a backend's rules among its weighed groups.
#pragma once

#include "discover/weigh.h"

// Favours, in each array of groups, the templates that lead in the others: a small backend names few ops,
// but in the way that its neighbours do.
void discover_compare_backends(GPtrArray *const *groups, guint count);

// The group that most likely marks the kernels, or NULL. The groups are sorted.
Group *discover_leader(const GPtrArray *groups);

// Marks groups as adopted, and gives their rules a role. `listed` holds the folded spellings of the
// project's op list, and may be empty.
void discover_adopt(GPtrArray *groups, Evaluator *evaluator, GHashTable *listed);
