// The flags that say what to scan, which scan, init, explain and diff share.
#pragma once

#include "matrix/report.h"
#include "project/project.h"

typedef struct ScanInput ScanInput;

ScanInput *scan_input_new(void);
void scan_input_free(ScanInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScanInput, scan_input_free)

const GOptionEntry *scan_input_options(ScanInput *input);
const ScanOptions *scan_input_values(const ScanInput *input);

// Opens and surveys `folder`, showing progress. The caller frees the survey, and then `*project`.
Survey *scan_input_survey(const ScanInput *input, const char *folder, gboolean ignore_config,
                          Project **project, GError **error);

// Scans with `options` in the place of the command line's.
Report *scan_input_run_with(const ScanInput *input, const ScanOptions *options, const char *folder,
                            GError **error);

// With `explained`, the report has only that op.
Report *scan_input_run(const ScanInput *input, const char *folder, const char *explained, GError **error);

// For a process's only scan. Nothing of it is freed, which would take a twentieth of the time.
const Report *scan_input_run_last(const ScanInput *input, const char *folder, GError **error);
