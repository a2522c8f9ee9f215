// With no op list, the backends tell which synonyms are two ops to the project.
#pragma once

#include "match/survey.h"

// The spellings (borrowed) that one backend registers beside a synonym, where some backend runs only one of
// the two: in one row, either would speak for the other.
GPtrArray *rivals_find(const Survey *survey);
