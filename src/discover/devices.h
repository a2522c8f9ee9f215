// Backends that share their files, and are told apart by each registration: `BIND(Relu, kCuda)`, or
// `BIND_CUDA(Relu)`.
#pragma once

#include "rules/clue.h"
#include "rules/plan.h"

// The names of the devices, in lower case, where the clues name several; else an empty array.
// `facts` has a GArray of Fact for each file. The caller frees the result.
GPtrArray *devices_of(const GPtrArray *facts, const GArray *clues, const Rule *rule);

// Drops the file's facts (Fact) that are registered for another backend that was given the same path.
void devices_keep_own(const ScanPlan *plan, const BackendPlan *backend, const SourceFile *file,
                      GArray *facts);

gboolean name_is_device(const char *name);
gboolean name_ends_in_device(const char *name);
