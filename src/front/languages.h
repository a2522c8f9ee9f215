// The table of front ends.
#pragma once

#include "front/source_set.h"

typedef struct {
    Language language;
    const char *const *extensions; // in lower case; ends with NULL
    // `file` has been read. Both are safe on several threads at once, and may be NULL.
    Unit *(*skim)(const Sources *sources, const SourceFile *file);
    const SourceFile *(*find_include)(const Sources *sources, const SourceFile *from, const char *name);
} FrontEnd;

// NULL for LANGUAGE_OTHER.
const FrontEnd *front_end_for(Language language);

Language language_of(const char *path);
