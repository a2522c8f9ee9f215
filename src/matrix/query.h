// Questions that the formats and the diff ask of a report's parts.
#pragma once

#include "matrix/report.h"

// The best evidence, or NULL.
const Evidence *cell_best(const Cell *cell);

// The first test that runs the op and is not skipped, or NULL.
const Test *row_running_test(const Row *row);

gboolean row_works_anywhere(const Row *row);

// "file:line: message", less the parts that it lacks. Free with g_free.
char *diagnostic_describe(const Diagnostic *diagnostic);

// Free with g_free.
char *waiver_describe_unneeded(const Waiver *waiver);

// For g_ptr_array_sort: floats, integers, bool, the quantised types, then a project's own.
int dtypes_compare(const void *a, const void *b);
