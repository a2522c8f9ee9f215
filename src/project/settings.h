// Puts the command line and opcov.json into a project's plan. Where both speak, the command line holds.
#pragma once

#include "project/options.h"

gboolean settings_apply(Project *project, const ScanOptions *options, GError **error);
