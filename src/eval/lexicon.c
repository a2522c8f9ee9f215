#include "eval/lexicon.h"

#include "catalog/dtype.h"

#include <string.h>

const Lexicon *lexicon_get(void) {
#define WORD_KEY(list, key) key,
    static const char *const KEYS[] = {WORD_LISTS(WORD_KEY) NULL};
    return words_joined("eval", KEYS);
}

const Lexeme *lexicon_enter(const Lexicon *lexicon, Name text) {
    gsize length = strlen(text);
    gboolean has_digit =
        length > 1 && g_ascii_isdigit(text[length - 1]) && !g_ascii_isdigit(text[length - 2]);
    Lexeme lexeme = {
        .words = words_mark(lexicon, text),
        .is_constant = name_looks_constant(text),
        .is_macro = length > 1 && text[strcspn(text, "abcdefghijklmnopqrstuvwxyz")] == '\0',
        .digit = has_digit ? text[length - 1] - '0' : -1,
    };
    if (has_digit) {
        g_autofree char *stem = g_strndup(text, length - 1);
        lexeme.words = words_mark(lexicon, stem);
    }
    // A project puts its prefix before such hints as UNLIKELY.
    const char *prefix_end = lexeme.is_macro ? strchr(text, '_') : NULL;
    WordMarks rest = prefix_end ? words_mark(lexicon, prefix_end + 1) : (WordMarks){0};
    if ((rest.whole & WORD(IDENTITY)) && !(rest.any & (WORD(RUNS) | WORD(GETS))))
        lexeme.words = rest;
    g_autofree Lexeme *made = g_memdup2(&lexeme, sizeof lexeme);
    const void *rival = NULL;
    return __atomic_compare_exchange_n(&name_head(text)->lexeme, &rival, made, FALSE, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? g_steal_pointer(&made)
               : rival;
}

guint lexicon_topics(const Lexicon *lexicon, Name name) {
    enum { WHOLE = TOPIC_PRODUCT | TOPIC_CHORE | TOPIC_OVERFLOW, IS_KNOWN = 1 << 16 };
    static const char *const KEYS[] = {"state", "capability", "signed", "device",   "limit",
                                       "waits", "product",    "chores", "overflow", NULL};
    guint *kept = &((Lexeme *)lexicon_look_up(lexicon, name))->topics;
    guint topics = name ? __atomic_load_n(kept, __ATOMIC_RELAXED) : IS_KNOWN;
    if (topics == 0) {
        WordMarks marks = words_mark(words_joined("eval", KEYS), name);
        topics = (guint)((marks.any & ~(guint64)WHOLE) | marks.whole) | IS_KNOWN;
        __atomic_store_n(kept, topics, __ATOMIC_RELAXED);
    }
    return topics;
}

const char *lexicon_dtype(const Lexicon *lexicon, Name name) {
    const char **kept = &((Lexeme *)lexicon_look_up(lexicon, name))->dtype;
    const char *dtype = name ? __atomic_load_n(kept, __ATOMIC_ACQUIRE) : "";
    if (dtype == NULL) {
        dtype = dtype_named(name);
        dtype = dtype ? dtype : "";
        __atomic_store_n(kept, dtype, __ATOMIC_RELEASE);
    }
    return dtype[0] != '\0' ? dtype : NULL;
}
