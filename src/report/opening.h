// What a report for people opens with: what was read, what was left out, and how far to trust it.
// Free each string with g_free.
#pragma once

#include "matrix/report.h"

// FALSE where every cell works only because the rows come from the backends themselves, so "100%" would
// mislead.
gboolean report_has_coverage(const Report *report);

// Says that no op list was found, and which --ops fits; NULL where there is one.
char *opening_op_list(const Report *report);

// The backend's idiom, dialect, share of assumed cells and build flags, without its name; NULL where there is
// nothing to say. `in_brief` keeps only the build flags.
char *opening_backend(const Report *report, guint backend, gboolean in_brief);

extern const char ASSUMED_MEANS[];
