// Backends that register their ops as they start, by decorators, attributes, tables or records. Such a
// backend has all that its registries hold, so every credible one is adopted, and not just the best.
#pragma once

#include "discover/backend.h"

// Reads the modules that the backends' files import, and those that they import, where a table may come from.
void registries_read_imports(const ScanPlan *plan, const char *const *markers);

// Adds the facts of the file's registrations, and drops those of the backends that share it.
void registries_complete_facts(const BackendScan *backend, const SourceFile *file, GArray *facts);

// Adds groups for its registries, and adopts groups as discover_adopt() does, which it calls where `leader`
// is to keep its part. FALSE where it did nothing, as for a backend in C alone. `leader` may be NULL.
gboolean registries_adopt(BackendScan *backend, const Group *leader, GHashTable *listed);
