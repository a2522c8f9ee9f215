// The parts of a tree that may each be a backend: the members of a folder of backends, folders and files that
// are named for a device, and their siblings that name ops in the same way. Parts of one name are one
// backend.
#pragma once

#include "project/census.h"
#include "project/folders.h"

// The name of the kernels that are for no one device.
#define GENERIC_NAME "generic"

// From the least sure.
typedef enum {
    STANDING_SUFFIX,  // it is files that end in a device's name
    STANDING_STRAY,   // only its own name speaks for it
    STANDING_SIBLING, // others like it stand beside it
    STANDING_MEMBER,  // its parent's name says that it is a backend
} Standing;

typedef struct {
    char *name;
    Standing standing;
    GPtrArray *paths;     // strings
    GPtrArray *excludes;  // strings
    gboolean is_outsider; // it lies apart from the folders that are named as holding backends
} Candidate;

// An array of Candidate, for the caller to free. `rest` gets the files (SourceFile) that are in none.
GPtrArray *candidates_find(const Folder *root, Census *census, GPtrArray *rest);
