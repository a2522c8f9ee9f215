// Tries every float on the unary f32 kernels.
#pragma once

#include "check/batch.h"

#define EXHAUSTIVE_FLOATS 0x1p32

// Adds to `results`, which are those of the batch's default run. A kernel that failed there is left alone.
gboolean exhaustive_run(const Batch *batch, const cJSON *results, GError **error);
