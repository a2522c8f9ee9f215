// What a report asks to be scaffolded: a scan's gaps, or the nodes of a fit that a backend does not take.
#pragma once

#include "scaffold/plan.h"

typedef struct {
    const char *path;
    char **backends;           // NULL for all
    const char *dialect;       // in place of the report's; may be NULL
    const char *const *dtypes; // of a scan's gaps, and of nodes whose own are not known
    gboolean every_node;       // also those that the backends take
} GapRequest;

// Adds the kernels to the plan. Names are made valid, whatever the report holds.
gboolean gaps_add(Plan *plan, const GapRequest *request, GError **error);
