// Builds each kernel beside its reference, runs it on AArch64, and reports what it got wrong.
#pragma once

#include "base/json.h"
#include "check/request.h"

enum { CHECK_SCHEMA = 1 };

// The report (docs/schemas/check.schema.json), which the caller owns. A kernel that fails is no error.
// An interrupt ends the program from here, once nothing is left behind.
cJSON *check_run(const CheckRequest *request, GError **error);
