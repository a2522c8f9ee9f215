// The files that say what to scaffold: a scan's report, the formulas of opcov.json, and a folder's manifest.
#pragma once

#include "scaffold/plan.h"

// Adds to `ops` (which frees its strings) the report's ops that are missing, stubs or rejected on any of
// `backends`, or for NULL on any at all. Their names are made valid, whatever the report holds.
gboolean request_read_gaps(Plan *plan, const char *path, char **backends, GPtrArray *ops, GError **error);

// Defines the formulas of a configuration file.
gboolean request_read_formulas(Plan *plan, const char *path, GError **error);

// Defines the formulas that `folder` already holds, where the plan has none of that name. Without this, a
// second run would put a skeleton in the place of each.
void request_recall_formulas(Plan *plan, const char *folder);
