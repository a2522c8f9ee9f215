// The words of an identifier, which tell what its author meant it for.
#pragma once

#include <glib.h>
#include <string.h>

// Whether a word of `text` is among `words`, a constant: lower case, set apart by spaces. One that ends in
// `*` is a prefix, and one may span several words of the text ("notimpl*" is in NOT_IMPLEMENTED and in "not
// implemented").
gboolean words_in(const char *text, gsize length, const char *words);

// The same for one word, which need not be a constant.
gboolean word_in(const char *text, gsize length, const char *word);

static inline gboolean words_in_string(const char *text, const char *words) {
    return text != NULL && words_in(text, strlen(text), words);
}
