// Which files belong to which backend, and which are tests.
#pragma once

#include "rules/plan.h"

// The length of the shortest start of `path` that is a folder of tests or a test's file; or 0.
gsize path_test_part(const char *path);

// Whether it lies in a folder of other people's code, or of examples, tools and the like.
gboolean path_is_aside(const char *path);

// Fills the backend's files from its paths.
void membership_fill_backend(const ScanPlan *plan, BackendPlan *backend);

// Fills the plan's tests from its test paths.
void membership_fill_tests(ScanPlan *plan);
