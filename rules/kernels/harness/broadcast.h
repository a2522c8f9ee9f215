// The form of a binary kernel that takes two shapes.
#pragma once

#include "samples.h"

// Tries it on `count` shapes, filled from the samples. On failure, `text` gets the shapes.
bool broadcast_passes(const Setting *setting, const Samples *samples, int count, Random *random, Fault *fault,
                      char *text, size_t size);
