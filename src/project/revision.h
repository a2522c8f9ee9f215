// A git revision's files, copied out without touching the work tree.
// Only git's object store is read, so no hook, filter, monitor or remote of the repository is ever started.
#pragma once

#include <glib.h>

// The id of the tree that `revision` names in the repository around `folder`. Free with g_free.
char *revision_resolve(const char *folder, const char *revision, GError **error);

// What a copy holds besides plain files. Paths are relative to it.
typedef struct {
    GHashTable *submodules; // path -> commit id
    GPtrArray *unread;      // those of them that this clone lacks, which are left empty
    GPtrArray *lacking;     // files whose content a partial clone lacks, which are left empty
} Exported;

Exported *exported_new(void);
void exported_free(Exported *exported);

// Writes the part of `tree` that lies under `folder`, with its submodules, into the new folder `target`.
gboolean revision_export(const char *folder, const char *tree, const char *target, Exported *exported,
                         GError **error);
