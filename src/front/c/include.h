// Finds what an #include means, with no include paths to go by.
#pragma once

#include "front/source_set.h"

// Of the files that were read and have that name, the one whose path fits best and lies nearest; or NULL.
const SourceFile *c_find_include(const Sources *sources, const SourceFile *from, const char *name);
