// The files of a scan, as the front ends see them. front/sources.h has what can be done with them.
#pragma once

#include "ir/ir.h"
#include "ir/source.h"

// Files to read or parse. Another thread may watch the counts, through g_atomic_int_get().
typedef struct {
    gint done;
    gint due;
} Progress;

typedef struct {
    char *root;
    GPtrArray *files;          // SourceFile, in the order added
    GHashTable *by_path;       // path -> SourceFile
    GHashTable *by_name;       // last part of a path -> GPtrArray of SourceFile
    struct MacroIndex *macros; // of the headers that were read
    guint jobs;
    Progress *progress; // or NULL
} Sources;
