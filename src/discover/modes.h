// Finds the ops that a backend handles as the modes of one family, such as Relu inside Unary.
#pragma once

#include "discover/group.h"

// The spelling of the family, among the ops of `outer`, whose modes `inner` tells apart; or NULL.
const char *family_of_modes(const Group *outer, const Group *inner);
