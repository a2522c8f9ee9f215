// Where a new entry goes in a list that may be sorted.
#pragma once

#include <glib.h>

// The last byte of the line that is no blank, or 0.
char line_last_mark(const char *text, gsize line);

// The length of the whole words with which both start.
gsize order_shared_words(const char *a, const char *b);

// How many of the entries go before `added`, or -1 where they are not sorted. A list that people keep sorted
// has a few slips, so this is the spot that the fewest entries contradict.
int order_rank(const GPtrArray *entries, const char *added);

// Its place in the order where the lines like `model` are sorted, and otherwise their end.
gsize order_line_spot(const char *text, gsize model, const char *line);
