// A folder to scan, with what the command line and its opcov.json say about it.
#pragma once

#include "discover/survey.h"
#include "project/options.h"

// With `ignore_config`, the folder's own opcov.json is not read.
Project *project_open(const Catalog *catalog, const char *folder, const ScanOptions *options,
                      gboolean ignore_config, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

// Runs the plan, after finding its backends where none was named.
Survey *project_survey(Project *project, GError **error);
