// The lists of rules/words/discover.json.
#pragma once

#include "base/words.h"

// The list under a key. Each use looks it up once, since that takes a lock.
#define WORDS(key) WORDS_AT("discover/" key)
#define WORDS_AT(path)                                                                                       \
    (G_GNUC_EXTENSION({                                                                                      \
        static const Words *list;                                                                            \
        if (g_once_init_enter(&list))                                                                        \
            g_once_init_leave(&list, words_named(path));                                                     \
        list;                                                                                                \
    }))
