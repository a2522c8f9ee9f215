// The files that define formulas: opcov.json, and a folder's manifest.
#pragma once

#include "scaffold/plan.h"

// Defines the formulas of a configuration file.
gboolean request_read_formulas(Plan *plan, const char *path, GError **error);

// Defines the formulas that `folder` already holds, where the plan has none of that name. Without this, a
// second run would put a skeleton in the place of each.
void request_recall_formulas(Plan *plan, const char *folder);
