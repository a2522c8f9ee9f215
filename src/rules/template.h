// Templates such as `case_{op}` and `{dtype}::{op}`, and patterns with `*`.
#pragma once

#include <glib.h>

typedef struct {
    const char *op; // within the name
    gsize op_length;
    const char *dtype; // or NULL
} Capture;

// Whether the template matches the name, or its part after a `::`.
gboolean template_match(const char *template, const char *name, Capture *capture);

// Fails unless the template holds `{op}` once, no other braces but `{dtype}`, and few wildcards.
gboolean template_check(const char *template, GError **error);

// Whether one of the null-terminated patterns, in which `*` is any text, matches `text` or its part
// after a `separator`. No patterns match everything.
gboolean patterns_match(char *const *patterns, const char *text, char separator);

gboolean pattern_match(const char *pattern, const char *text);

// The longest piece of one identifier that a template or a pattern spells out. Free with g_free.
char *template_longest_text(const char *template);
