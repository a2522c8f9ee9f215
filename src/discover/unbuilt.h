// Finds the kernels in files that the build leaves out.
#pragma once

#include "discover/backend.h"

// Discards the clues in a source file that no build file names, where one lists its neighbours by name and
// takes none by a pattern. Adds such files to the backend's `unbuilt`.
void unbuilt_discard(BackendScan *backend);
