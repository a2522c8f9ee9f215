// One file of a scan.
#pragma once

#include <glib.h>
#include <pthread.h>

typedef enum {
    LANGUAGE_OTHER,
    LANGUAGE_C, // and C++, CUDA and Objective-C
    LANGUAGE_C_HEADER,
    LANGUAGE_PYTHON,
    LANGUAGE_RUST,
    LANGUAGE_YAML,
} Language;

typedef struct Unit Unit;
typedef struct Preprocessed Preprocessed;

typedef struct SourceFile {
    char *path; // as reports show it
    Language language;
    char *text; // NULL until it is read, and where it cannot be
    gsize length;
    char *problem;              // why it could not be read, or NULL
    Preprocessed *preprocessed; // what a compiler made of it under the user's flags, or NULL
    Unit *unit;                 // NULL until it is skimmed
    pthread_mutex_t skimming;
    guint64 marks;        // bit N: the text holds the Nth of the `markers` given to sources_read()
    gboolean is_abridged; // long arrays of numbers are cut short in `text`, so it must never be written back
    gboolean wanted;      // whether sources_read() reads it
} SourceFile;

gboolean source_is_c(const SourceFile *file);

// The last part of the path, and that up to its first dot. Free the second with g_free.
const char *source_name(const SourceFile *file);
char *source_stem(const SourceFile *file);

// The length of the folders that two paths share.
gsize paths_shared(const char *a, const char *b);

// Whether `path` is `folder` or lies under it. Every relative path is within ".".
gboolean path_is_within(const char *path, const char *folder);

// Whether the `length` bytes at `text` hold `part`, which is not empty.
gboolean text_holds(const char *text, gsize length, const char *part);
