// A condition laid out to be read: parts that must all hold. Its words and its JSON both follow this. For
// this folder alone.
#pragma once

#include "logic/diagram.h"

// "If all the premises hold, then one of the options does."
typedef struct {
    Cond holds;
    GArray *premises; // Cond: literals
    GPtrArray
        *options; // GArray of Cond: literals that all hold. NULL for a part that is too large to lay out.
} Part;

typedef struct {
    GArray *parts; // Part; those on one subject come first
    GPtrArray *phrases;
    const char *sentence;
    const char *json; // these three are made when they are first asked for
} Form;

// The logic owns it. `a` is no constant.
Form *form_of(Logic *logic, Cond a);
