// Appends the check report in each form.
#pragma once

#include "base/json.h"

void check_format_text(GString *out, const cJSON *report, gboolean colour);
void check_format_markdown(GString *out, const cJSON *report);
void check_format_junit(GString *out, const cJSON *report);

// Leaves out the errors by binade, unless the report is a shard's: a plot after merging needs them.
void check_format_json(GString *out, const cJSON *report);

// An SVG picture of error against input, with a panel for each elementwise kernel.
void check_format_plot(GString *out, const cJSON *report);

// How many kernels have this status.
int check_count(const cJSON *report, const char *status);

// The runner, compiler, flags and tolerances, on one line. Free with g_free.
char *check_conditions(const cJSON *report);
