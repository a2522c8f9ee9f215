// Scans a project as it would be with a patch, without writing to it.
#pragma once

#include "matrix/report.h"
#include "project/project.h"
#include "wire/patch.h"

Report *rescan(const Catalog *catalog, const char *folder, const ScanOptions *options, const Patch *patch,
               GError **error);
