// A quick look at a text in any language with braces, with no parse: the names in the places where an op's
// could stand. It is for choosing what to read in a large tree.
#pragma once

#include "ir/name.h"

typedef enum {
    SIGHT_CHOICE,   // a case label, a match arm, or what is compared with
    SIGHT_ARGUMENT, // context: what is called
    SIGHT_ENTRY,    // in braces or brackets
    SIGHT_FUNCTION, // context: its class, or NULL
    SIGHT_CLASS,    // context: its base
} SightKind;

typedef void (*Sighted)(SightKind kind, Name context, Name name, void *data);

// `text` ends in a NUL.
void glance_at(const char *text, gsize length, Sighted sighted, void *data);
