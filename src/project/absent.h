// The backends and tests that the command line or a lent opcov.json names, and one side of a diff lacks.
#pragma once

#include "project/project.h"

// Asked of each named path. `backend` is NULL for tests.
typedef gboolean (*IsAbsent)(const char *backend, const char *path, void *context);

// Each leaves out the absent paths, and any backend with none left. False if that was every backend named.
gboolean absent_drop_from_config(cJSON *config, IsAbsent is_absent, void *context);
// Replaces `backends` and `tests` by new lists, which the caller frees. The old ones are not freed.
gboolean absent_drop_from_options(ScanOptions *options, IsAbsent is_absent, void *context);
