#include "eval/memo.h"

enum { FIRST_ROOM = 256 };

void memo_set(Memo *memo, const void *key, const void *value) {
    if (2 * memo->used >= memo->mask) {
        gsize room = memo->entries ? 2 * (memo->mask + 1) : FIRST_ROOM;
        Memo larger = {g_new0(MemoEntry, room), room - 1, memo->used};
        for (gsize i = 0; memo->entries != NULL && i <= memo->mask; i++) {
            if (memo->entries[i].key != NULL)
                *memo_place(&larger, memo->entries[i].key) = memo->entries[i];
        }
        g_free(memo->entries);
        *memo = larger;
    }
    MemoEntry *entry = memo_place(memo, key);
    memo->used += entry->key == NULL;
    *entry = (MemoEntry){key, value};
}

void memo_clear(Memo *memo) {
    g_free(memo->entries);
    *memo = (Memo){0};
}
