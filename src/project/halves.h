// A device may register empty kernels for the ops that a graph builder in another folder runs for it. The two
// are then halves of one backend.
#pragma once

#include "discover/survey.h"

// Whether exactly one other backend is built on the one at `index` and does the work that it leaves undone.
gboolean halves_find(const Survey *survey, guint index, guint *other);
