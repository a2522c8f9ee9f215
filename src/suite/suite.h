// Finds the tests in parsed files, by the conventions of each language's test runners.
#pragma once

#include "front/sources.h"
#include "suite/testcase.h"

// A TestFile for each of `files` (SourceFile), in their order. The array owns them. Threads that have no
// test left to read skim `others`.
GPtrArray *suite_read(const Sources *sources, const GPtrArray *files, const GPtrArray *others);
