// The files of a scan, with what one file needs to know of the others: macros and includes.
#pragma once

#include "front/languages.h"

Sources *sources_new(const char *root, guint jobs);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// The file of that path, relative to the root or absolute; added if it is new.
SourceFile *sources_add(Sources *sources, const char *path);

// The same for a text that is in memory, which is copied and counts as read.
SourceFile *sources_add_text(Sources *sources, const char *path, const char *text);

// Reads the wanted files and indexes their macros. `markers` ends with NULL; the first 64 are looked for.
void sources_read(Sources *sources, const char *const *markers);

// Calls `work` for each of `files` (SourceFile), on all the threads, and counts the progress.
typedef void (*FileWork)(SourceFile *file, guint index, const void *context);
void sources_each(const Sources *sources, const GPtrArray *files, FileWork work, const void *context);

// The path by which the file can be opened. Free with g_free.
char *sources_locate(const Sources *sources, const char *path);

// The file's unit, skimmed on the first call. NULL where it was not read, or no front end takes its language.
// Safe on any thread.
const Unit *sources_unit(const Sources *sources, const SourceFile *file);

// Skims `files` (SourceFile) on all the threads.
void sources_parse(const Sources *sources, const GPtrArray *files);

// The same, on the threads that are left while each of `first` is skimmed and given to `work`.
void sources_parse_beside(const Sources *sources, const GPtrArray *files, const GPtrArray *first,
                          FileWork work, const void *context);

// The units (Unit) of all that `files` (SourceFile) include or import, however indirectly, nearest first and
// without their own. Only files that were read count. Safe on any thread. The caller frees the array.
GPtrArray *sources_included(const Sources *sources, const GPtrArray *files);

// The file that `name`, one of its unit's `includes`, most likely means in `from`; or NULL.
const SourceFile *sources_find_include(const Sources *sources, const SourceFile *from, const char *name);
