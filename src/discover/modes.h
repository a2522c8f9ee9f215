// Finds the ops that a backend handles as the modes of one family, such as Relu inside Unary.
#pragma once

#include "discover/group.h"

// Whether the name of an enum, or a template for its constants, is that of one family's modes: UnaryOpType.
gboolean names_modes(const char *text);

// The spelling of the family, among the ops of `outer`, whose modes `inner` tells apart; or NULL.
const char *family_of_modes(const Group *outer, const Group *inner);
