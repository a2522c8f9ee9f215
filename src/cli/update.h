// `scan --update FILE`: a table in the user's document that stays true.
#pragma once

#include "matrix/filter.h"
#include "report/style.h"

// Rewrites the marked part of `path` if it is out of date. With `stale`, only says whether it is.
gboolean update_document(const char *path, const Selection *selection, Style style, gboolean *stale,
                         GError **error);
