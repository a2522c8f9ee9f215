// Gives each cell its status, from the verdicts on the clues that name its op.
#pragma once

#include "matrix/builder.h"

// `explains` keeps the path that decided each cell.
void cells_decide(Builder *builder, gboolean explains);
