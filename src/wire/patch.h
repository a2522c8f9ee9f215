// Changes to files, held in memory: shown as a unified diff, or written all or none.
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    char *before; // NULL for a new file
    char *model;  // for a new file: the path of the file that it copies or serves
    GArray *edits;
} PatchedFile;

typedef struct {
    GPtrArray *files; // PatchedFile
} Patch;

Patch *patch_new(void);
void patch_free(Patch *patch);

// Puts `text` for the bytes from `begin` to `end` of `before`, with the file's own line ends.
void patch_edit(Patch *patch, const char *path, const char *before, gsize begin, gsize end, const char *text);
void patch_create(Patch *patch, const char *path, const char *model, const char *text);
// NULL where the patch leaves it alone.
PatchedFile *patch_find(const Patch *patch, const char *path);

// Free both with g_free.
char *patched_text(const PatchedFile *file);
char *patch_diff(const Patch *patch);

// Fails, and leaves every file as it was, if one has changed since it was read or cannot be written.
gboolean patch_apply(const Patch *patch, const char *root, GError **error);
