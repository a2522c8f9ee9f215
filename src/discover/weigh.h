// Tells the groups that mark kernels from their look-alikes: declarations, checkers, printers, shape code.
#pragma once

#include "discover/group.h"

// Sets each group's nature, weight and why.
void groups_weigh(GPtrArray *groups, Evaluator *evaluator);

double group_score(const Group *group);

// The best first.
void groups_sort(GPtrArray *groups);

// The share of its spellings that the catalogue knows.
double group_purity(const Group *group);

// The share of its rows or calls that name one of `functions` (a set of IR_FUNCTION), or any function for NULL.
double group_share_linked(const Group *group, Evaluator *evaluator, GHashTable *functions);
