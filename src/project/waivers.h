// Marks the gaps and findings that opcov.json accepts.
#pragma once

#include "base/json.h"
#include "matrix/report.h"
#include "rules/clue.h"

// `waivers` has been checked by config_read(), and may be NULL.
void waivers_apply(const cJSON *waivers, Vocabulary vocabulary, Report *report);
