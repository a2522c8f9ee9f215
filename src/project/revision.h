// A git revision's files, copied out without touching the work tree.
// Only git's object store is read, so no hook, filter, monitor or remote of the repository is ever started.
#pragma once

#include <glib.h>

// The id of the tree that `revision` names in the repository around `folder`. Free with g_free.
char *revision_resolve(const char *folder, const char *revision, GError **error);

// Writes the part of `tree` that lies under `folder` into the new folder `target`.
// Submodules are left empty, and added to `submodules` (path -> commit id; it frees both).
gboolean revision_export(const char *folder, const char *tree, const char *target, GHashTable *submodules,
                         GError **error);
