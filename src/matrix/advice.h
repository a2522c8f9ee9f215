// What helps to close a gap, and the findings that come from setting tests beside cells.
#pragma once

#include "matrix/builder.h"

// Fills `composed_of`, `like` and `edit` for a backend's gaps.
void advice_for_gaps(Builder *builder, guint backend);

// Reports `untested`, `variant-mismatch`, and `skipped-but-implemented` for tests that skip themselves.
void advice_on_tests(Builder *builder);
