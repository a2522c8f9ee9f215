// Joins what a survey found into the coverage matrix.
#pragma once

#include "discover/survey.h"
#include "matrix/report.h"

// With `explained`, the report has only that op's rows, with their discarded evidence too.
// Fails where no backend names any op.
Report *matrix_build(const Survey *survey, const char *explained, GError **error);
