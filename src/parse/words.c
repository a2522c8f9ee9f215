#include "parse/words.h"

#include "catalog/name.h"

enum { TEXT_LIMIT = 256 };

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

gboolean words_in(const char *text, gsize length, const char *words) {
    length = MIN(length, TEXT_LIMIT);
    for (gsize at = 0; at < length; at++) {
        if (!name_word_starts(text, at))
            continue;
        char first = (char)(text[at] | 0x20);
        for (const char *word = words; (word = strchr(word, first)) != NULL; word++) {
            if ((word == words || word[-1] == ' ') && word_is_at(text, length, at, word))
                return TRUE;
        }
    }
    return FALSE;
}
