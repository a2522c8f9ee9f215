// What the text of a kernel's source tells the checker.
#pragma once

#include <glib.h>

// Adds to the words `paths` `path` and the headers beside it that it includes.
void source_collect(const char *path, GPtrArray *paths);

// The numbers that the files mention, as the bits of floats (guint32), in order and each once. An integer
// counts both by its value and by its bits. A kernel's branches lie at such numbers.
GArray *source_landmarks(const GPtrArray *paths);

// Whether the file names a macro such as __ARM_NEON, by which it may pick other code on another processor.
gboolean source_tests_processor(const char *path);

// A SHA-256 of the files' texts that ignores line ends. Free with g_free.
char *source_hash(const GPtrArray *paths);
