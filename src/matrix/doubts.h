// What a scan could not read, and what it had to infer.
#pragma once

#include "matrix/builder.h"

// Adds a diagnostic for each file that was not read in full, and turns `missing` into `unknown` where such a
// file could have held the op.
void doubts_about_files(Builder *builder);

// Says so where the rows come only from the backends, and which standard would fit them.
void doubts_about_rows(Builder *builder);

// Lists the rules that discovery adopted, and the best of those that it did not.
void doubts_about_rules(Builder *builder);
