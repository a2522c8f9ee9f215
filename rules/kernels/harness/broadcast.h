// The form of a binary kernel that takes two shapes.
#pragma once

#include "samples.h"

// Tries it on many shapes or a few, filled from the samples. On failure, `text` gets the shapes.
bool broadcast_passes(const Setting *setting, const Samples *samples, bool thorough, Random *random,
                      Fault *fault, char *text, size_t size);
