// Where a unary kernel that fails is good all the same.
#pragma once

#include "samples.h"

// Says the interval that holds the most samples and no wrong one, if the kernel is wrong by its input alone.
void interval_report(const Setting *setting, const Samples *samples, Random *random);
