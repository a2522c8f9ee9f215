// Finds the backends that are written in Python, Rust or YAML, from where their registrations lie.
#pragma once

#include "catalog/catalog.h"
#include "front/sources.h"

typedef struct {
    char *name;         // "" where no folder or file gives it one
    GPtrArray *paths;   // strings: folders and files. Backends that one file holds each have that file.
    guint op_count;     // of the catalogue's ops
    gboolean is_sure;   // its path says that it is a backend, so it counts even beside one in C
    Name interface;     // the one that its methods for ops implement, or NULL
    gboolean registers; // and does not only have functions that are named after ops
} Located;

// `files` (SourceFile) are the product's, without tests, examples and other people's code; those of the C
// family are passed over. It reads them, with these `markers`, and parses few. The result (Located) is in the
// order of the paths, with no name twice, and the array frees its items.
GPtrArray *registries_locate(Sources *sources, const Catalog *catalog, const GPtrArray *files,
                             const char *const *markers);
