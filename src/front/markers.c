#include "front/markers.h"

#include <string.h>

// A marker of GRAM + STEP - 1 bytes or more covers a gram at some multiple of STEP, so only those are read.
enum { GRAM = 4, STEP = 5, HASH_BITS = 14 };

struct MarkerSearch {
    const char *const *markers;
    guint64 short_markers;
    guint8 may_match[1 << HASH_BITS];
    guint64 by_gram[1 << HASH_BITS];
};

static guint hash_gram(const char *at) {
    guint32 gram;
    memcpy(&gram, at, GRAM);
    return gram * 2654435761U >> (32 - HASH_BITS);
}

gboolean marker_is_short(const char *marker) {
    return strlen(marker) < GRAM + STEP - 1;
}

MarkerSearch *marker_search_new(const char *const *markers) {
    MarkerSearch *search = g_new0(MarkerSearch, 1);
    search->markers = markers;
    for (guint i = 0; i < MARKER_LIMIT && markers[i] != NULL; i++) {
        gboolean is_short = marker_is_short(markers[i]);
        search->short_markers |= (guint64)is_short << i;
        for (guint offset = 0; !is_short && offset < STEP; offset++) {
            search->may_match[hash_gram(markers[i] + offset)] = TRUE;
            search->by_gram[hash_gram(markers[i] + offset)] |= (guint64)1 << i;
        }
    }
    return search;
}

static gboolean covers(const char *marker, const char *text, gsize at) {
    for (gsize offset = 0; offset < STEP && offset <= at; offset++) {
        if (text[at - offset] == marker[0] && strncmp(text + at - offset, marker, strlen(marker)) == 0)
            return TRUE;
    }
    return FALSE;
}

guint64 marker_search(const MarkerSearch *search, const char *text, gsize length) {
    guint64 found = 0;
    const char *end = text + (search->markers[0] != NULL && length >= GRAM ? length - GRAM + 1 : 0);
    for (const char *at = text; at < end; at += STEP) {
        guint hash = hash_gram(at);
        if (G_LIKELY(!search->may_match[hash]))
            continue;
        for (guint64 rest = search->by_gram[hash] & ~found; rest; rest &= rest - 1) {
            int marker = __builtin_ctzll(rest);
            found |= (guint64)covers(search->markers[marker], text, at - text) << marker;
        }
    }
    for (guint64 rest = search->short_markers; rest; rest &= rest - 1) {
        int marker = __builtin_ctzll(rest);
        found |= (guint64)(strstr(text, search->markers[marker]) != NULL) << marker;
    }
    return found;
}
