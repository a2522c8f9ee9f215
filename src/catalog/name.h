// Op names, apart from what they mean.
#pragma once

#include <glib.h>

// A longer name is no op.
enum { NAME_SIZE = 96 };

// Writes the lower-case letters and digits of `length` bytes: MaxPool2D and MAX_POOL_2D fold alike.
// Returns FALSE where none is left or they do not fit.
gboolean name_fold(const char *name, size_t length, char folded[NAME_SIZE]);

// The row name of an op that the catalogue lacks: ScatterNDAdd gives scatter_nd_add. Free with g_free.
char *name_snake_case(const char *name);

// Whether a word starts at `at` (after a separator, or at a change of case or to a digit).
gboolean name_word_starts(const char *name, size_t at);
