// Which cell of one report is which of another.
#pragma once

#include "matrix/report.h"

// One of the two may be NULL.
typedef struct {
    const Backend *was, *is;
} BackendPair;

// The cell and the backend of a report that lacks them are NULL.
typedef struct {
    const char *op, *old_op;
    const Backend *old_backend, *new_backend;
    const Cell *was, *is;
    GPtrArray *dtypes_elsewhere; // of other ops, which an older reader had joined with this one
} CellPair;

// Borrows from both reports.
typedef struct {
    const Report *before, *after;
    gboolean is_from_older_reader; // `before` has no `when`, and `after` has
    GArray *backends;              // BackendPair
    GArray *cells;                 // CellPair, by backend
    GHashTable *running_tests;     // of `after`, where `before` is from an older reader
} Pairing;

// Backends and ops go by name, but a lone backend matches a lone backend. An older reader may have given an
// op another name, so its cells go by their evidence's spelling.
Pairing *pairing_new(const Report *before, const Report *after);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

// What the new report calls an op or a backend of the old one. A null backend stands for any.
const char *pairing_new_op(const Pairing *pairing, const char *op, const char *backend);
const char *pairing_new_backend(const Pairing *pairing, const char *backend);

// Whether what the new report calls `op` and `backend` worked in the old one.
gboolean pairing_worked(const Pairing *pairing, const char *op, const char *backend);

// Whether a test still runs the op of a row of the old report.
gboolean pairing_keeps_test(const Pairing *pairing, const Row *was);
