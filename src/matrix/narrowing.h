// How the condition of a working cell changed: the gate's question, "does the old one imply the new?".
#pragma once

#include "matrix/report.h"

// The phrases last until it is cleared.
typedef struct {
    Logic *logic;
    GPtrArray *needs;  // what the new cell asks of nodes that the old one ran; empty where it runs all
    GPtrArray *needed; // the same the other way round
    gboolean is_by_dtypes_alone; // the new cell's `dtypes` say all that it needs
    const Limit *limit;          // optional: code that turns away a node that used to run
} Narrowing;

// Both cells have `when`. The build flags that either backend states once are taken to be set.
Narrowing narrowing_of(const Backend *old_backend, const Cell *was, const Backend *new_backend,
                       const Cell *is);
// Whether the new cell accepts and then fails a node that the old one ran or declined.
gboolean lets_more_fail(const Backend *old_backend, const Cell *was, const Backend *new_backend,
                        const Cell *is);
void narrowing_clear(Narrowing *narrowing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Narrowing, narrowing_clear)
