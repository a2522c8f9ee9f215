// Which files belong to which backend, and which are tests.
#pragma once

#include "rules/plan.h"

// The length of the shortest start of `path` that is a folder of tests or a test's file; or 0.
gsize path_test_part(const char *path);

// The same for a folder of other people's code.
gsize path_vendored_part(const char *path);

// The same for one of those, or of examples, tools and the like.
gsize path_aside_part(const char *path);

static inline gboolean path_is_aside(const char *path) {
    return path_aside_part(path) > 0;
}

// Whether it is in the scanned folder, and none of all that.
gboolean path_is_product(const char *path);

// Fills the backend's files from its paths.
void membership_fill_backend(const ScanPlan *plan, BackendPlan *backend);

// Fills the plan's tests from its test paths.
void membership_fill_tests(ScanPlan *plan);
