// What changed between two reports. Keyed on backend and op, never on lines or counts.
#pragma once

#include "matrix/report.h"

typedef enum {
    CHANGE_BACKEND_ADDED,
    CHANGE_BACKEND_REMOVED,
    CHANGE_OP_ADDED, // as a gap everywhere; otherwise a change of status says it
    CHANGE_OP_REMOVED,
    CHANGE_STATUS,
    CHANGE_DTYPES_GAINED,
    CHANGE_DTYPES_LOST,
    CHANGE_DTYPES_UNKNOWN,
    CHANGE_CONDITIONS_ADDED,
    CHANGE_CONDITIONS_REMOVED,
    CHANGE_TEST_GAINED,
    CHANGE_TEST_LOST,
    CHANGE_SKIPS_ADDED,
    CHANGE_SKIPS_REMOVED,
    CHANGE_FINDING_NEW,
    CHANGE_FINDING_GONE,
    CHANGE_KERNEL_LOST,    // it was read; it is still called, and no longer defined
    CHANGE_KERNEL_ASSUMED, // the op was followed, and now leads to another that was not
    CHANGE_WORK_LOST,      // the op may rightly do nothing, and it used to do something
} ChangeKind;

extern const char *const CHANGE_NAMES[];

typedef struct {
    ChangeKind kind;
    const char *op;         // NULL for a whole backend
    const char *backend;    // NULL for a whole op
    Status from, to;        // for CHANGE_STATUS; a cell that a report lacks is missing
    GPtrArray *items;       // the dtypes, conditions or kernels (strings), or the skip entries (Skip)
    const Finding *finding; // for the kinds that concern one
    const char *file;       // optional: where to look in the new tree
    int line;
    char *needs;                   // optional, for CHANGE_STATUS: what the op now asks of a node
    gboolean is_assumed;           // the new cell is, so its status may be too good
    gboolean is_from_older_reader; // the old report has no `when`, and the new one has
    gboolean regression;           // what --baseline fails on: a loss that no waiver covers
} Change;

// The changes (Change), by op and then backend. They borrow from both reports; the caller frees the array.
GArray *diff_reports(const Report *before, const Report *after);

guint diff_count_regressions(const GArray *changes);
