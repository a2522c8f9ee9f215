#include "eval/lexicon.h"

#include "catalog/dtype.h"
#include "eval/memo.h"
#include "ir/arena.h"

#include <string.h>

typedef struct {
    Lexeme lexeme;
    gboolean knows_dtype;
    const char *dtype;
} Entry;

struct Lexicon {
    const Words *words;
    Memo entries; // Name -> Entry
    Arena arena;
};

Lexicon *lexicon_new(void) {
#define WORD_KEY(list, key) key,
    static const char *const KEYS[] = {WORD_LISTS(WORD_KEY) NULL};
    Lexicon *lexicon = g_new0(Lexicon, 1);
    lexicon->words = words_joined("eval", KEYS);

    return lexicon;
}

void lexicon_free(Lexicon *lexicon) {
    memo_clear(&lexicon->entries);
    arena_clear(&lexicon->arena);
    g_free(lexicon);
}

static Entry *entry_of(Lexicon *lexicon, Name name) {
    const char *text = name ? name : "";
    Entry *entry = (Entry *)memo_get(&lexicon->entries, text);
    if (entry != NULL)
        return entry;
    gsize length = strlen(text);
    gboolean has_digit =
        length > 1 && g_ascii_isdigit(text[length - 1]) && !g_ascii_isdigit(text[length - 2]);
    Lexeme lexeme = {
        .words = words_mark(lexicon->words, text),
        .is_constant = name_looks_constant(text),
        .is_macro = length > 1 && text[strcspn(text, "abcdefghijklmnopqrstuvwxyz")] == '\0',
        .digit = has_digit ? text[length - 1] - '0' : -1,
    };
    if (has_digit) {
        g_autofree char *stem = g_strndup(text, length - 1);
        lexeme.words = words_mark(lexicon->words, stem);
    }
    // A project puts its prefix before such hints as UNLIKELY.
    const char *prefix_end = lexeme.is_macro ? strchr(text, '_') : NULL;
    WordMarks rest = prefix_end ? words_mark(lexicon->words, prefix_end + 1) : (WordMarks){0};
    if ((rest.whole & WORD(IDENTITY)) && !(rest.any & (WORD(RUNS) | WORD(GETS))))
        lexeme.words = rest;
    entry = ARENA_NEW(&lexicon->arena, Entry, .lexeme = lexeme);
    memo_set(&lexicon->entries, text, entry);
    return entry;
}

const Lexeme *lexicon_look_up(Lexicon *lexicon, Name name) {
    return &entry_of(lexicon, name)->lexeme;
}

const char *lexicon_dtype(Lexicon *lexicon, Name name) {
    Entry *entry = entry_of(lexicon, name);
    if (!entry->knows_dtype && name != NULL)
        entry->dtype = dtype_named(name);
    entry->knows_dtype = TRUE;
    return entry->dtype;
}
