// Asks git which paths it ignores.
#pragma once

#include <glib.h>

// Adds to the set `ignored` what git ignores under `folder`, each path after `prefix`. Returns FALSE where
// git cannot tell. Without `in_repository`, only the .gitignore files under the folder count.
gboolean ignored_add(GHashTable *ignored, const char *folder, const char *prefix, gboolean in_repository);
