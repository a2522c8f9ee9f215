// Finds which of the packs' marker texts a file holds. Every byte of a project passes through here.
#pragma once

#include <glib.h>

enum { MARKER_LIMIT = 64 };

typedef struct MarkerSearch MarkerSearch;

// A short marker costs a pass of its own over every file.
gboolean marker_is_short(const char *marker);

// `markers` ends with NULL, and must outlive the result. Free with g_free.
MarkerSearch *marker_search_new(const char *const *markers);

// Bit N is set where `text`, which is terminated, holds marker N.
guint64 marker_search(const MarkerSearch *search, const char *text, gsize length);
