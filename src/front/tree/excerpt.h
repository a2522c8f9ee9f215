// A text for a parser, put together from parts of a file, that remembers where each part came from.
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    GString *text;
    GArray *parts;
} Excerpt;

Excerpt excerpt_of(const char *source);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)

void excerpt_keep(Excerpt *excerpt, const char *begin, const char *end);

// Adds `text` in the place of those bytes, which may be none.
void excerpt_replace(Excerpt *excerpt, const char *begin, const char *end, const char *text);

// The offset in the source at which something starts, or ends, that does so at `offset` in the text.
guint32 excerpt_begin(const Excerpt *excerpt, guint32 offset);
guint32 excerpt_end(const Excerpt *excerpt, guint32 offset);

// The end of a long run of numbers that starts at `begin` and that a bracket closes; else NULL. Most bytes of
// many tests are expected values, which tell nothing and are slow to parse.
const char *numbers_end(const char *begin);
