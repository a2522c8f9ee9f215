// Patterns for paths to leave out, written as in .gitignore: `*`, `?`, `**`, and a slash to anchor.
#pragma once

#include <glib.h>

// Matches a path that one of `patterns` (strings) names, and all under it. NULL where there are none.
GRegex *exclusion_new(const GPtrArray *patterns);

// Takes NULL.
gboolean exclusion_matches(const GRegex *exclusion, const char *path);
