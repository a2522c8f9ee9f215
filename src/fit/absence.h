// The ruling on an op for which a backend has no kernel that works.
#pragma once

#include "fit/result.h"

typedef struct {
    const char *spelling, *op;
    gboolean is_namesake; // a custom op that has the name of one of the format's own
    gboolean
        can_arrive; // the backend's framework has the op, so such a node would meet the backend's defaults
    gboolean is_unread; // no cell of the backend is known
} Absence;

// `cell` is NULL where the matrix has no row for the op.
const Ruling *rule_absence(Fit *fit, const Backend *backend, const Cell *cell, Absence absence);
