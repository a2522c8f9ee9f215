// Evaluates the site of OP_TANH in a short text.
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    const char *expected;
} Example;

// "refuses", "idle", or the condition under which it works; then " | assumed" and any such names. The site is
// a case label, a comparison or a row. Free with g_free.
char *sample_kernel(const char *source);

// Each source is the code of the op's case in a dispatch switch, perhaps after other code and a `@`.
void expect_arms(const Example *examples, gsize count);
void expect_strict_arms(const Example *examples, gsize count);

// The same, for a case of a support check.
void expect_answers(const Example *examples, gsize count);

// Each source is a whole file.
void expect_files(const Example *examples, gsize count);
