// Guesses from the folders' names where the backends and the tests are.
#pragma once

#include "rules/plan.h"

// Fills the plan's test paths.
void layout_find_tests(ScanPlan *plan);

// Adds a backend, with its paths, for each folder that may hold one.
void layout_find_candidates(ScanPlan *plan);

// Whether its name or its parent's says that the folder is a backend's.
gboolean layout_is_likely(const BackendPlan *candidate);

// Adds the whole tree as one backend, without its examples and other people's code.
BackendPlan *layout_add_whole(ScanPlan *plan);

// A name for the backend that has most of its evidence in the folder `path`. Free with g_free.
char *layout_name(const Sources *sources, const char *path);
