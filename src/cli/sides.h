// The two things that `diff` compares: each a JSON report, a git revision, or a folder.
#pragma once

#include "cli/scan_input.h"

// Reads or scans OLD and NEW, the first two `operands`, into `reports`, which the caller frees. `folder` is
// the project's in the repository. Adds a line to `notes` (owned strings) for what could not be read.
gboolean sides_load(char *const *operands, const char *folder, const ScanInput *input, Report *reports[2],
                    GPtrArray *notes, GError **error);
