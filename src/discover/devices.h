// Backends that share their files, and are told apart by an argument of each registration: `BIND(Relu,
// kCuda)`.
#pragma once

#include "rules/clue.h"
#include "rules/plan.h"

// The names of the devices, in lower case, where the rule's clues have such an argument; else an empty array.
// `facts` has a GArray of Fact for each file. The caller frees the result.
GPtrArray *devices_of(const GPtrArray *facts, const GArray *clues, const Rule *rule);

// Drops the facts (Fact) that are registered for another backend with the same paths.
void devices_keep_own(const ScanPlan *plan, const BackendPlan *backend, GArray *facts);

gboolean name_is_device(const char *name);
