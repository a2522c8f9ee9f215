// Files each test under the ops that it tests, going by its name and by what it calls.
#pragma once

#include "matrix/builder.h"

void tests_attribute(Builder *builder);
