// A small backend names few ops, but in the way that its neighbours do.
#pragma once

#include "discover/backend.h"

// The leaders of some backends, as they stood before any of them learnt from another.
typedef struct {
    const BackendScan *backend;
    const Group *leader;
} Example;

// An array of Example, from those of `backends` (BackendScan) whose idiom is beyond doubt.
GArray *neighbours_examples(const GPtrArray *backends);

// Favours the backend's groups that are like an example, and adds those that it has too few ops to show.
// It reads only the examples' rules and spellings, so it is safe beside itself for other backends.
void neighbours_learn(BackendScan *backend, const GArray *examples);
