// Where in a tree ops are named, and in what way. It keeps no text and builds no IR, so it can cover a tree
// of any size. It reads a file when it is first asked about it.
#pragma once

#include "catalog/catalog.h"
#include "front/c/glance.h"
#include "front/sources.h"

// One way of naming ops, such as `REGISTER(OP_{op})`, `case k{op}` or a file called `{op}_cpu`.
typedef struct {
    Name text;
    gboolean is_call, is_file;
    GHashTable *ops;  // Op
    GPtrArray *files; // SourceFile
} Idiom;

typedef struct Census Census;

Census *census_new(const Sources *sources, const Catalog *catalog);
void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

// Reads `files` (SourceFile) on all the threads. The calls below do it too, for their own.
void census_take(Census *census, const GPtrArray *files);

// The idioms (Idiom) of `files`, those with the most ops first. The caller frees the array.
GPtrArray *census_idioms(Census *census, const GPtrArray *files);

// How many ops the best of them names.
guint census_strength(Census *census, const GPtrArray *files);

gboolean census_names_op(const Census *census, const char *name);

// The classes (Name) that the file's own derive from.
const GPtrArray *census_bases(Census *census, const SourceFile *file);

// Whether most of the files give a device to a call that registers.
gboolean census_registers_devices(Census *census, const GPtrArray *files);

// Whether most of the files have functions that save or load, and few have any that run.
gboolean census_only_stores(Census *census, const GPtrArray *files);

static inline guint idiom_size(const Idiom *idiom) {
    return g_hash_table_size(idiom->ops);
}

// How many ops both name, where they are one idiom but for the words `a_name` and `b_name` and the devices'.
guint idioms_share(const Idiom *a, const char *a_name, const Idiom *b, const char *b_name);
