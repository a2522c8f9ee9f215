// Reports made by hand, for tests of what comes after the scan.
#pragma once

#include "report/format.h"
#include "support/run.h"

// `grid` is rows such as "relu:sp" with spaces between: an op, then a letter for each of the backends cpu,
// npu, gpu and dsp: Supported, Partial, sTub, Rejected, Missing or Unknown, in lower case. Every op has a
// test.
Report *sample_report(const char *grid);

Cell *sample_cell(Report *report, const char *op, const char *backend);
Finding *sample_finding(Report *report, const char *id, const char *op, const char *backend);

// Free with g_free.
char *sample_render(const Report *report, Render *format, Style style, Filter filter);

// Sets a cell's condition from JSON in single quotes, and returns it.
Cond sample_when(Report *report, const char *op, const char *backend, const char *when);

// A report from JSON, and a report after the round trip.
Report *sample_read(const char *text, GError **error);
Report *sample_stored(const Report *report);

// `expected` has each change on a line; "!" marks a regression.
void assert_changes(const Report *before, const Report *after, const char *expected);
