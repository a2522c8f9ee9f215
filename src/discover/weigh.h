// Tells the groups that mark kernels from their look-alikes: declarations, checkers, printers, shape code.
// What a group's code does decides its nature. Names only order the groups that the code leaves alike.
#pragma once

#include "discover/code.h"

// Sets its weight, and its nature where that can be seen without running anything.
void group_weigh(Group *group, const Code *code);

// Code that uses the constants of the project's own op list is about its ops, and not some library's.
void group_weigh_by_list(Group *group, const Rule *list);

// Runs a sample of its code, unless that has been done, and corrects both.
void group_examine(Group *group, const Code *code);

// Puts the best first, and examines those that come out on top.
void groups_rank(GPtrArray *groups, const Code *code);

double group_score(const Group *group);

// Its weight, apart from what its neighbours add.
double group_own_weight(const Group *group);
void group_favour(Group *group);
