// Finds the files under a scan's folder.
#pragma once

#include "front/sources.h"

#define FILE_COUNT_LIMIT 500000

// Adds every file under the root that git does not ignore and no pattern of `excludes` (strings) matches,
// then those under each of the `named` paths (strings) that this left out. A folder that cannot be read is
// added as a file with a problem.
gboolean listing_fill(Sources *sources, const GPtrArray *named, const GPtrArray *excludes, GError **error);
