// Finds the project's own list of ops: the enum, X-macro list or family of classes that names nearly
// all that its backends do.
#pragma once

#include "discover/group.h"
#include "front/sources.h"

// `spellings` (strings, as written) are the backends', `leaders` (Group) are where they come from, and
// `headers` (SourceFile) are read. Returns the groups that were weighed; those that make the list are
// adopted. They point into the arrays that are added to `facts`.
GPtrArray *oplist_discover(const Sources *sources, const GPtrArray *headers, const GPtrArray *spellings,
                           const GPtrArray *leaders, Vocabulary vocabulary, GPtrArray *facts);
