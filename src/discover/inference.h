// The steps by which one backend gets its facts, and the rules that are inferred from them.
#pragma once

#include "discover/backend.h"

// The facts (Fact) that it needs of one of its files, for the caller to add to `facts`. Safe on any thread.
GArray *backend_facts_of(const BackendScan *backend, const SourceFile *file);

gboolean backend_needs_discovery(const BackendScan *backend);
void backend_weigh_groups(BackendScan *backend);

// The group that discovery would lead with, unless the rules that it has do as well; or NULL.
const Group *backend_leader(const BackendScan *backend);

// Adds the rules that discovery infers. `listed` holds the folded spellings of the project's op list.
void backend_adopt(BackendScan *backend, GHashTable *listed);
