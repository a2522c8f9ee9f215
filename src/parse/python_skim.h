// Most bytes of many tests are expected values, which tell nothing and are slow to parse.
#pragma once

#include <glib.h>

// The source with each list of numbers emptied, and every line where it was. Comments go too: tree-sitter
// takes one that is indented less than the decorator above it for a syntax error.
GString *python_skim(const char *text, gsize length);
