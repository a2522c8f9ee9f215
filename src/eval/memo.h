// A table from one pointer to another, for the look-ups that each step of an evaluation makes.
#pragma once

#include <glib.h>

typedef struct {
    const void *key, *value;
} MemoEntry;

// All zero is an empty one. NULL is no key.
typedef struct {
    MemoEntry *entries;
    gsize mask, used;
} Memo;

static inline MemoEntry *memo_place(const Memo *memo, const void *key) {
    gsize at = (gsize)((guint64)(guintptr)key * 0x9E3779B97F4A7C15U >> 32) & memo->mask;
    while (memo->entries[at].key != key && memo->entries[at].key != NULL)
        at = (at + 1) & memo->mask;
    return &memo->entries[at];
}

// The entry of the key, or NULL. It is valid until the next memo_set().
static inline const MemoEntry *memo_find(const Memo *memo, const void *key) {
    const MemoEntry *entry = memo->entries ? memo_place(memo, key) : NULL;
    return entry != NULL && entry->key != NULL ? entry : NULL;
}

static inline const void *memo_get(const Memo *memo, const void *key) {
    return memo->entries ? memo_place(memo, key)->value : NULL;
}

void memo_set(Memo *memo, const void *key, const void *value);
void memo_clear(Memo *memo);
