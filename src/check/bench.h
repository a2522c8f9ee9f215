// Compares what each kernel and its reference cost: in time where they run on AArch64, and under qemu in
// instructions and modelled cycles.
#pragma once

#include "base/json.h"
#include "check/request.h"
#include "report/page.h"

// The report (docs/schemas/bench.schema.json), which the caller owns. A kernel that fails is no error.
cJSON *bench_run(const CheckRequest *request, GError **error);

void bench_format(GString *out, Markup markup, const Style *style, const cJSON *report);
