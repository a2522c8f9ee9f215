// Tells the groups that mark kernels from their look-alikes: declarations, checkers, printers, shape code.
#pragma once

#include "discover/group.h"
#include "match/judge.h"

// Sets each group's nature, weight and why.
void groups_weigh(GPtrArray *groups, Judge *judge);

double group_score(const Group *group);

// The best first.
void groups_sort(GPtrArray *groups);

// The share of its spellings that the catalogue knows.
double group_purity(const Group *group);

// The share of its rows or calls that name one of `functions` (a set of Function), or any function for NULL.
double group_share_linked(const Group *group, const Index *index, GHashTable *functions);
