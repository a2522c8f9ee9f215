// Which nodes of some models each backend takes, and which gaps cost them the most.
#pragma once

#include "matrix/report.h"
#include "model/model.h"

// From best to worst.
typedef enum { FIT_RUNS, FIT_DEPENDS, FIT_UNKNOWN, FIT_FAILS } FitVerdict;
enum { FIT_VERDICT_COUNT = FIT_FAILS + 1 };

// What a node fails on, or depends on.
typedef enum {
    CAUSE_NONE,
    CAUSE_OP,
    CAUSE_DTYPE,
    CAUSE_OPSET,
    CAUSE_SHAPE,
    CAUSE_ATTRIBUTE,
    CAUSE_BUILD,
    CAUSE_OTHER,
} Cause;

extern const char *const FIT_VERDICT_NAMES[];
extern const char *const CAUSE_NAMES[];

enum { RULING_EVIDENCE_LIMIT = 3 };

// A verdict with its grounds. Nodes that fare alike share one.
typedef struct {
    FitVerdict verdict;
    Cause cause;
    gboolean crashes; // it fails by an abort in the kernel, after the support check said yes
    gboolean assumed; // it rests on a kernel that could not be read
    const char *reason;
    const char *lack;   // optional: what would close the gap, such as "f16"
    const char *waiver; // optional
    Evidence evidence[RULING_EVIDENCE_LIMIT];
    guint evidence_count;
    guint index; // in the fit's rulings
} Ruling;

// One model on one backend.
typedef struct {
    const Ruling **rulings;          // of each node
    guint counts[FIT_VERDICT_COUNT]; // of the nodes that are work
    guint crashes;
    guint partitions;
} Placement;

typedef struct {
    const Model *model;
    const char **ops;      // of each node, the catalogue's name
    guint work;            // nodes that are neither constants nor calls
    Placement *placements; // for each of the fit's backends
} FittedModel;

// The nodes of one op that one backend does not run, for one cause.
typedef struct {
    guint backend;
    const char *op, *spelling;
    const Ruling *ruling; // of the first of them
    guint nodes, crashes, models;
    int joined; // by how many the partitions would fall if they ran; -1 where there were too many gaps to
                // count
} Gap;

typedef struct {
    const Report *report;
    GArray *assumptions;  // Assumption, the caller's; or NULL
    GArray *backends;     // guint: indices into the report's
    GArray *models;       // FittedModel
    GArray *gaps;         // Gap: of nodes that fail; by backend, and then the costliest first
    GArray *doubts;       // Gap: the same for nodes that depend on something, or are unknown
    GPtrArray *rulings;   // Ruling
    GHashTable *distinct; // the same, as a set
    GStringChunk *strings;
} Fit;

static inline const char *fit_backend_name(const Fit *fit, guint backend) {
    return ((const Backend *)fit->report->backends->pdata[g_array_index(fit->backends, guint, backend)])
        ->name;
}

static inline gboolean node_is_work(const ModelNode *node) {
    return !node->is_data && !node->is_call;
}
