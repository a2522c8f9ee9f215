// What a user says of the things that no model tells: a device's features, or how tensors lie in memory.
#pragma once

#include "logic/decide.h"

typedef struct {
    char *pattern;
    const char *value; // borrowed
    gboolean is_used;
} Assumption;

// From TEXT[=VALUE] each; `texts` may be NULL. The result (Assumption) borrows from them.
GArray *assumptions_read(char *const *texts);

// What the last one that matches says. `assumptions` may be NULL.
Known assumptions_answer(GArray *assumptions, const char *text, Sort sort);
