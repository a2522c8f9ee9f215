#include "parse/words.h"

#include "catalog/name.h"

enum { TEXT_LIMIT = 256, CACHED_LISTS = 251 };

static gboolean word_is_at(const char *text, gsize length, gsize at, const char *word) {
    for (; *word != ' ' && *word != '\0'; word++, at++) {
        if (*word == '*')
            return TRUE;
        while (at < length && (text[at] == '_' || text[at] == ' '))
            at++;
        if (at == length || g_ascii_tolower(text[at]) != *word)
            return FALSE;
    }
    return at == length || !g_ascii_isalnum(text[at]) || name_word_starts(text, at);
}

gboolean word_in(const char *text, gsize length, const char *word) {
    length = MIN(length, TEXT_LIMIT);
    for (gsize at = 0; at < length; at++) {
        if (name_word_starts(text, at) && word_is_at(text, length, at, word))
            return TRUE;
    }
    return FALSE;
}

// Which second letters follow each first letter in a list, by their low five bits.
typedef struct {
    const char *words;
    guint32 seconds[32];
} Openings;

// Most words of a text open like no word of the list, and so need no search.
static const guint32 *openings_of(const char *words) {
    static _Thread_local Openings known[CACHED_LISTS];
    Openings *openings = &known[(guintptr)words % CACHED_LISTS];
    if (openings->words != words) {
        *openings = (Openings){.words = words};
        for (const char *word = words; *word != '\0'; word += strspn(word, " ")) {
            openings->seconds[word[0] & 31] |= g_ascii_isalnum(word[1]) ? 1U << (word[1] & 31) : ~0U;
            word = strchrnul(word, ' ');
        }
    }
    return openings->seconds;
}

gboolean words_in(const char *text, gsize length, const char *words) {
    const guint32 *seconds = openings_of(words);
    length = MIN(length, TEXT_LIMIT);
    for (gsize at = 0; at < length; at++) {
        gboolean is_joined = at + 1 < length && text[at + 1] != '_' && text[at + 1] != ' ';
        if (!(seconds[text[at] & 31] & (is_joined ? 1U << (text[at + 1] & 31) : ~0U)) ||
            !name_word_starts(text, at))
            continue;
        char first = (char)(text[at] | 0x20);
        for (const char *word = words; (word = strchr(word, first)) != NULL; word++) {
            if ((word == words || word[-1] == ' ') && word_is_at(text, length, at, word))
                return TRUE;
        }
    }
    return FALSE;
}
