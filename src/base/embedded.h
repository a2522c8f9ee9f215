// The files under rules/, built into the program. Paths are relative to that folder.
#pragma once

#include <glib.h>

typedef struct {
    const char *path;
    const char *text;
} EmbeddedFile;

// Sorted by path; ends with a null entry.
extern const EmbeddedFile embedded_files[];

// The text of `path`, or NULL.
const char *embedded_text(const char *path);

// The next file after `previous` (NULL for the first) whose path starts with `prefix`, or NULL.
const EmbeddedFile *embedded_next(const char *prefix, const EmbeddedFile *previous);
