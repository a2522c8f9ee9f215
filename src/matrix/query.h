// Questions that the formats and the diff ask of a report's parts.
#pragma once

#include "matrix/report.h"

// The best evidence, or NULL.
const Evidence *cell_best(const Cell *cell);

// The first test that runs the op and is not skipped, or NULL.
const Test *row_running_test(const Row *row);

gboolean row_works_anywhere(const Row *row);

// Whether they differ only by case and separators.
gboolean spellings_are_alike(const char *a, const char *b);

// The project's own word for the op: that of `cell` (which may be NULL), or else the commonest in the row.
const char *row_spelling(const Row *row, const Cell *cell);

// What sets the nodes that a limit turns away apart from those that run, in plain words; the logic's string.
const char *limit_sentence(Logic *logic, const Cell *cell, const Limit *limit);

// "file:line: message", less the parts that it lacks. Free with g_free.
char *diagnostic_describe(const Diagnostic *diagnostic);

// Free with g_free.
char *waiver_describe_unneeded(const Waiver *waiver);
