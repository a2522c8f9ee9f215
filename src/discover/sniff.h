// Tells from a file's lines alone whether it may register ops, so that most files need never be parsed.
#pragma once

#include "rules/clue.h"

// The ops (Op) that the file names where a registration, a key or a case would, and those that it names
// functions or itself after.
typedef struct {
    GHashTable *registered;
    GHashTable *defined;
} Scent;

Scent scent_of(const SourceFile *file, Vocabulary vocabulary);
void scent_clear(Scent *scent);
