// The files of a scan, with what one file needs to know of the others: macros and includes.
#pragma once

#include "parse/token.h"

typedef enum { LANGUAGE_OTHER, LANGUAGE_C, LANGUAGE_C_HEADER, LANGUAGE_PYTHON } Language;

typedef struct Unit Unit;
typedef struct Preprocessed Preprocessed;

typedef struct {
    char *path; // as reports show it
    Language language;
    char *text; // NULL until it is read, and where it cannot be
    gsize length;
    char *problem;              // why it could not be read, or NULL
    GArray *defines;            // Token: a header's #define lines
    Preprocessed *preprocessed; // what a compiler made of it under the user's flags, or NULL
    Unit *unit;                 // NULL until it is parsed
    guint64 marks;              // bit N: the text holds the Nth of the `markers` given to sources_read()
    gboolean wanted;            // whether sources_read() reads it
} SourceFile;

typedef struct {
    const SourceFile *file;
    const Token *directive;
} MacroSite;

// Files to read or parse. Another thread may watch the counts, through g_atomic_int_get().
typedef struct {
    gint done;
    gint due;
} Progress;

typedef struct {
    char *root;
    GPtrArray *files;    // SourceFile, in the order added
    GHashTable *by_path; // path -> SourceFile
    GHashTable *by_name; // last part of a path -> GPtrArray of SourceFile
    GHashTable *macros;  // name -> GArray of MacroSite, from headers
    guint jobs;
    Progress *progress; // or NULL
} Sources;

Sources *sources_new(const char *root, guint jobs);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

Language language_of(const char *path);

// The file of that path, relative to the root or absolute; added if it is new.
SourceFile *sources_add(Sources *sources, const char *path);

// Reads the wanted files and indexes their macros. `markers` ends with NULL; the first 64 are looked for.
void sources_read(Sources *sources, const char *const *markers);

// Calls `work` for each of `files` (SourceFile), on all the threads, and counts the progress.
typedef void (*FileWork)(SourceFile *file, guint index, const void *context);
void sources_each(const Sources *sources, const GPtrArray *files, FileWork work, const void *context);

// The path by which the file can be opened. Free with g_free.
char *sources_locate(const Sources *sources, const char *path);

// Parses those of `files` (SourceFile) that are of the C family, readable and not yet parsed.
void sources_parse(const Sources *sources, const GPtrArray *files);

// The file that `#include "name"` most likely means in `from`, or NULL.
const SourceFile *sources_find_include(const Sources *sources, const SourceFile *from, const char *name);

// The definition of a macro in the header nearest to `from`, or NULL.
const MacroSite *sources_find_macro(const Sources *sources, const SourceFile *from, const char *name);

gboolean source_is_c(const SourceFile *file);

// The last part of the path, and that up to its first dot. Free the second with g_free.
const char *source_name(const SourceFile *file);
char *source_stem(const SourceFile *file);

// The length of the folders that two paths share.
gsize paths_shared(const char *a, const char *b);

// Whether `path` is `folder` or lies under it. Every relative path is within ".".
gboolean path_is_within(const char *path, const char *folder);
