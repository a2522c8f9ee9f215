// Finds an op's name inside identifiers, and puts another op's there in the same letter case.
#pragma once

#include "catalog/catalog.h"

typedef struct {
    const Catalog *catalog;
    GPtrArray *folded; // the op's spellings
    char *words;       // in snake case, as the project parts them
    GHashTable *known; // the project's identifiers that hold the name
} Naming;

// `spellings` (strings) are the project's, and may be NULL.
Naming *naming_new(const Catalog *catalog, const char *op, const GPtrArray *spellings);
void naming_free(Naming *naming);

// Whether the text has the name as whole words, and not as part of another op's: LOG is not in LOG_SOFTMAX.
gboolean naming_in(const Naming *naming, const char *text);

// A quick test, which is true of every text that naming_in() is true of.
gboolean naming_may_be_in(const Naming *naming, const char *text);

// Adds the identifiers of `text` that hold the name to `known`.
void naming_learn(Naming *naming, const char *text);

// Appends `length` bytes of text, with the name of `to` for that of `from`.
void naming_replace(const Naming *from, const Naming *to, const char *text, gsize length, GString *out);
