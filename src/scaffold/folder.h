// Writes a plan into a folder, beside what is there. A file that the user edited is kept.
#pragma once

#include "scaffold/plan.h"

typedef struct {
    const char *path;
    const char *prefix; // NULL for the folder's own, or "opcov" in a new one
    gboolean force;     // replace edited files too
} FolderOptions;

// Moves the plan's kernels into the folder's manifest, and adds a note to the plan for each file kept.
// The names of those that are still skeletons go to `todo`, whose strings the caller frees.
gboolean folder_write(Plan *plan, const FolderOptions *options, GPtrArray *todo, GError **error);
