// "Did you mean": the nearest of some candidates to a mistyped word.
#pragma once

#include <glib.h>

typedef struct {
    const char *word;
    const char *best; // borrowed from the candidates; NULL when none is near
    size_t distance;
} Suggestion;

Suggestion suggestion_for(const char *word);
void suggestion_consider(Suggestion *suggestion, const char *candidate);

// As fail(), and adds `; did you mean "..."?` where a candidate is near.
gboolean suggestion_fail(const Suggestion *suggestion, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
