// What looks like the registration of an op, and does not count as one.
#pragma once

#include "matrix/builder.h"

// Adds to the report's `left_out` the backend's registrations that no rule took, each with the rule that
// would, and the kernels that its build omits.
void untaken_list(Builder *builder, guint index);
