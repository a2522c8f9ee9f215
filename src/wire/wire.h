// Writes the patch that adds an op to a backend, after a sibling that works there.
#pragma once

#include "matrix/report.h"
#include "project/options.h"
#include "wire/patch.h"

typedef struct {
    const char *op, *backend;
    const char *like; // optional
    const char *folder;
    const ScanOptions *options;
    const ScanPlan *plan; // of the scan that gave `report`
    const Report *report;
} WireRequest;

typedef struct {
    Patch *patch;     // NULL where the op is there already
    GPtrArray *notes; // lines for the user
} Wiring;

// Fails where no sibling gives a patch that a new scan bears out.
Wiring *wire(const WireRequest *request, GError **error);
void wiring_free(Wiring *wiring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wiring, wiring_free)
