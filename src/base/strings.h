// Arrays of borrowed strings.
#pragma once

#include <glib.h>

// For g_ptr_array_sort: byte order, so that no locale changes a report.
int strings_compare(const void *a, const void *b);

gboolean strings_contain(const GPtrArray *strings, const char *text);

// Adds `text` unless it is there. For short arrays.
void strings_add_once(GPtrArray *strings, const char *text);

// Free with g_free.
char *strings_join(const GPtrArray *strings, const char *separator);

// "s", or nothing for one.
const char *plural(guint count);
