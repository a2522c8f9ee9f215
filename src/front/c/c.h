// The front end for C, C++, CUDA and Objective-C.
#pragma once

#include "front/c/include.h"

Unit *c_skim(const Sources *sources, const SourceFile *file);
