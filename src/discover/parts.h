// Several backends in one file: each one's name picks its classes, tables or keys.
#pragma once

#include "rules/lookup.h"
#include "rules/plan.h"

// Whether the backend's name is one or more whole words of `name`, in any letter case: cuda in CUDARenderer.
gboolean name_picks(const char *backend, const char *name);

// Drops those of the file's facts (Fact) that are another backend's, whether the scan has that one or not.
void parts_keep_own(Lookup *lookup, const ScanPlan *plan, const BackendPlan *backend, const SourceFile *file,
                    GArray *facts);
