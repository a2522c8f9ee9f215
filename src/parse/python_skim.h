// Most bytes of many tests are expected values, which tell nothing and are slow to parse.
#pragma once

#include <glib.h>

// The source with each list of numbers emptied, and every line where it was.
GString *python_skim(const char *text, gsize length);
