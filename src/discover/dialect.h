// Tells which dialect some sources speak. A backend's comes from the settings, its pack or its own code, and
// never from its tests or its neighbours.
#pragma once

#include "discover/backend.h"

// The dialect that the includes, imports and namespaces of `files` (SourceFile) point to, or NULL.
const Dialect *dialect_of_imports(const Catalog *catalog, const GPtrArray *files);

// The dialect whose vocabulary holds the most of these spellings (strings), if that is at least `share` of
// them or most of itself; else NULL.
const Dialect *dialect_that_fits(const Catalog *catalog, const GPtrArray *spellings, double share);

// Gives a backend that has none a dialect to look for its ops with.
void dialect_guess(BackendScan *backend, const ScanPlan *plan);

// Corrects that guess, now that its ops are known. `listed` (Clue) is the project's op list.
void dialect_settle(BackendScan *backend, const ScanPlan *plan, const GArray *listed);

// The one that the most of `backends` (BackendScan) speak, whatever their order; or NULL.
const Dialect *dialect_of_most(const GPtrArray *backends);

// Whether its vocabulary has that folded spelling.
gboolean dialect_has(const Dialect *dialect, const char *folded);
