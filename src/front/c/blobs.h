// Sources that hold binaries or weights as arrays can be most of a repository's bytes.
#pragma once

#include "ir/source.h"

// Where such arrays are most of the file, drops all but their start from its text. Every line keeps its
// number.
void blobs_drop(SourceFile *file);
