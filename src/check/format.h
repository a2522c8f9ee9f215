// The check report in each form. Free the results with g_free.
#pragma once

#include "base/json.h"

char *check_format_text(const cJSON *report, gboolean colour);
char *check_format_markdown(const cJSON *report);
char *check_format_junit(const cJSON *report);

// Leaves out the errors by binade, unless the report is a shard's: a plot after merging needs them.
char *check_format_json(const cJSON *report);

// An SVG picture of error against input, with a panel for each elementwise kernel.
char *check_format_plot(const cJSON *report);

// How many kernels have this status.
int check_count(const cJSON *report, const char *status);
