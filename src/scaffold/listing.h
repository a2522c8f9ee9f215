// The files that have an entry for each kernel: the header, and those of the build systems.
#pragma once

#include "scaffold/manifest.h"
#include "scaffold/plan.h"

enum { LISTING_COUNT = 3 };

typedef struct {
    const char *file;
    const char *entry; // takes the op and the dtype; NULL for the kernel's declarations
} Listing;

extern const Listing LISTINGS[LISTING_COUNT];

// The entries for the manifest's kernels, each once. The array frees them.
GPtrArray *listing_entries(const Listing *listing, const Plan *plan, const Manifest *manifest);

// The whole file. Free with g_free.
char *listing_text(const Listing *listing, const GPtrArray *entries);

// `text`, which the user has edited, taken from the entries `before` to those `after`. NULL where the edits
// are in the way. Free with g_free.
char *listing_update(const char *text, const GPtrArray *before, const GPtrArray *after, const char *prefix);
