// Tells which dialect some sources speak.
#pragma once

#include "catalog/catalog.h"

// The dialect that the most of these included or imported names (strings) point to, or NULL.
const Dialect *dialect_of_imports(const Catalog *catalog, const GPtrArray *imports);

// The dialect whose vocabulary holds nearly all these spellings (strings), or NULL.
const Dialect *dialect_of_spellings(const Catalog *catalog, const GPtrArray *spellings);

// Whether its vocabulary has that folded spelling.
gboolean dialect_has(const Dialect *dialect, const char *folded);
