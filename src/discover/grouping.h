// Groups facts by their kind, their place and the text around the op's name.
#pragma once

#include "discover/group.h"

// The groups (Group) among the facts of some files (GArray of Fact), each with `least` ops of the catalogue
// or more.
GPtrArray *groups_find(const GPtrArray *files, Vocabulary vocabulary, guint least);
