// The conditions on which a scan fails. Waived gaps and findings trip none of them.
#pragma once

#include "matrix/report.h"

// The lists are null-terminated, or NULL.
typedef struct {
    char **fail_under; // PERCENT of all cells, BACKEND=PERCENT, or each=PERCENT
    char **fail_on;    // statuses and finding ids; "gap" and "finding" stand for any
    gboolean strict;   // diagnostics fail
} Gates;

// Adds a line to `causes`, which frees them, for each gate that fails. FALSE for a gate that makes no sense.
gboolean gates_judge(const Gates *gates, const Report *report, GPtrArray *causes, GError **error);
