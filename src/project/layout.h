// What the names of folders tell: where the tests are, and what is no part of a backend.
#pragma once

#include "rules/plan.h"

// Fills the plan's test paths.
void layout_find_tests(ScanPlan *plan);

// Fills the files of a C-family backend that the user did not name. It first adds exclusions for the scripts,
// vendored code and scaffolds among them.
void layout_fill_found(const ScanPlan *plan, BackendPlan *backend);

// Fills its files again, now with those in other languages that lie under `paths` (strings).
void layout_refill_with_scripts(const ScanPlan *plan, BackendPlan *backend, const GPtrArray *paths);

// Adds all under `path` as one such backend, without its examples and tools too.
void layout_add_whole(ScanPlan *plan, const char *path);

#define LONE_NAME "backend"

// A name for a lone backend whose kernels are under `folder`, which is empty or ends in a slash. Free with
// g_free.
char *layout_name(const char *folder);
