// The paths that a user names.
#pragma once

#include "front/sources.h"

// Appends `path` as reports show it, relative to the root. Fails where there is no such path.
gboolean places_add(const Sources *sources, const char *path, GPtrArray *places, GError **error);

// The same for a flag's value, which is split at its commas unless it names a path as it is.
gboolean places_add_list(const Sources *sources, const char *value, GPtrArray *places, GError **error);

// Where a file of settings is: under the root, or else from the current folder. NULL where it is in neither.
char *places_find_file(const Sources *sources, const char *path);
