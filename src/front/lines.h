// Files with one entry a line: skip lists and lists of required ops.
#pragma once

#include <glib.h>

typedef struct {
    char *text;
    int line;
} Line;

// The entries (Line) without `#` comments, space around them and blank lines. The array owns the texts.
GArray *lines_read(const char *text);
