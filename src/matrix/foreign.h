// Sources in the languages that opcov does not read.
#pragma once

#include "matrix/builder.h"

// Adds to the report's `left_out` each such language in which, by their paths, some files are about ops.
void foreign_list(Builder *builder);

// For a scan that found no op, a message that names the likeliest such language; or NULL. The report keeps
// it.
const char *foreign_explain_no_op(Builder *builder);
