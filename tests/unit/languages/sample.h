// One file in memory, and what the front ends make of it.
#pragma once

#include "front/sources.h"

typedef struct {
    const char *source, *expected;
} Example;

// Each source's declarations and statements, as ir_dump() gives them, are what is expected.
void assert_lowered(const char *path, const Example *examples, gsize count);

// The same for the body of each source's first function.
void assert_bodies(const char *path, const Example *examples, gsize count);

// "LINE: problem", or "" for a file that was read whole. Free with g_free.
char *problem_of(const char *path, const char *source);
