// The front end for C, C++, CUDA and Objective-C.
#pragma once

#include "front/sources.h"

Unit *c_skim(const Sources *sources, const SourceFile *file);
const SourceFile *c_find_include(const Sources *sources, const SourceFile *from, const char *name);
