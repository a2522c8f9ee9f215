// Lists of words, which are data in rules/words/, and the search for them in identifiers and messages.
// An entry is in lower case. One that ends in `*` is a prefix, and one may span several words of a text:
// "notimpl*" is in NOT_IMPLEMENTED and in "not implemented". All is safe on any thread.
#pragma once

#include <glib.h>

typedef struct Words Words;

// The list under a key of a file: "eval/logs". It lives as long as the process. The look-up takes a lock.
const Words *words_named(const char *path);

// Up to 64 lists of one file, searched at once. `keys` ends with NULL.
const Words *words_joined(const char *file, const char *const *keys);

// Whether a word of the text, which may be NULL, is listed.
gboolean words_in(const Words *words, const char *text);

// Whether the whole text, without case and separators, is listed.
gboolean words_are(const Words *words, const char *text);

// Each has a bit for each of the joined lists.
typedef struct {
    guint64 any, first, last, whole;
    guint64 strays; // bit N: the Nth word is in no list
} WordMarks;

WordMarks words_mark(const Words *words, const char *text);
