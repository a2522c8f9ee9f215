// Skip lists: files that name, one a line, the tests that a backend leaves out.
#pragma once

#include "matrix/builder.h"

// Fills the cells' skips, and reports the working ops whose every test is skipped. The tests are filed.
void skips_apply(Builder *builder);
