// The folders that hold a project's own C-family sources: no tests, examples, vendored code or scaffolds.
#pragma once

#include "front/sources.h"

typedef struct Folder {
    char *path; // "." for the root
    const char *name;
    struct Folder *parent;
    GPtrArray *children; // Folder
    GPtrArray *files;    // SourceFile: its own
} Folder;

// The root.
Folder *folders_new(const Sources *sources);
void folders_free(Folder *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folders_free)

// The files (SourceFile) in it and under it. The caller frees the array.
GPtrArray *folder_files(const Folder *folder);

// The deepest folder under `root` that holds nearly all of `files` (SourceFile).
const Folder *folder_holding(const Folder *root, const GPtrArray *files);

// The paths of the folders that `opcov scaffold` wrote. The caller frees the array.
GPtrArray *folders_scaffolded(const Sources *sources);
