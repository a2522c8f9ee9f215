// Interned text: equal names are one pointer, which lives as long as the process. Safe on any thread.
#pragma once

#include <glib.h>

typedef const char *Name;

Name name_intern(const char *text, gsize length);
Name name_of(const char *text);
Name name_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

// What stands in memory before a name's text.
typedef struct NameHead {
    struct NameHead *next;
    const void *lexeme; // for eval: what its words say, once that was asked
    guint32 hash;
    guint32 length;
    guint8 keyword;   // for front/c: the kind of its token, where it is a keyword
    guint8 was_macro; // for front/c: some file defines it, so that most names need no look-up
    char text[];
} NameHead;

static inline NameHead *name_head(Name name) {
    return (NameHead *)(name - offsetof(NameHead, text));
}

static inline gsize name_length(Name name) {
    return name_head(name)->length;
}

// It depends on the text alone, so a table that uses it has the same order in every run.
static inline guint name_hash(gconstpointer name) {
    return name_head(name)->hash;
}

// RELU, Relu or kRelu.
static inline gboolean name_looks_constant(const char *text) {
    return g_ascii_isupper(text[0]) || (text[0] == 'k' && g_ascii_isupper(text[1]));
}
