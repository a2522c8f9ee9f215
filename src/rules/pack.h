// A pack holds the rules for one project or family, and says how to recognise it.
#pragma once

#include "catalog/catalog.h"
#include "rules/rule.h"

enum { PACK_SCHEMA = 1 };

typedef struct {
    char *name;
    const Dialect *dialect; // or NULL
    char **detect;          // it applies to a backend that has one of these texts in a file
    char **reads;           // unless empty, only files that have one of these texts are parsed
    GPtrArray *rules;       // Rule
    char *file;             // as the user named it; NULL for a built-in pack
} Pack;

void pack_free(Pack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pack, pack_free)

// `where` names the text in errors.
Pack *pack_parse(const char *text, const char *where, const Catalog *catalog, GError **error);

// Appends the packs under rules/packs/.
gboolean packs_load_builtin(const Catalog *catalog, GPtrArray *packs, GError **error);

// The dialect of that name, or an error that offers the nearest.
const Dialect *dialect_require(const Catalog *catalog, const char *name, GError **error);
