// With no op list, the backends tell which synonyms are two ops to the project.
#pragma once

#include "discover/survey.h"

// The spellings (borrowed) that one backend registers beside a synonym, where some backend runs only one of
// the two: in one row, either would speak for the other.
GPtrArray *clashes_find(const Survey *survey);
