#include "rules/split.h"

#include "catalog/name.h"

enum { WORD_LIMIT = 24, OP_WORD_LIMIT = 6 };

typedef struct {
    Span in_name;
    Span in_folded;
    guint part; // an op does not reach across `::`
} Word;

gboolean vocabulary_has(const char *folded, const void *vocabulary) {
    const Vocabulary *words = vocabulary;
    return catalog_meanings(words->catalog, words->dialect, folded) != NULL;
}

static guint read_words(const char *name, char folded[NAME_SIZE], Word words[WORD_LIMIT]) {
    guint count = 0, used = 0, part = 0;
    for (guint at = 0; name[at] != '\0' && used < NAME_SIZE - 1; at++) {
        part += name[at] == ':';
        if (!g_ascii_isalnum(name[at]))
            continue;
        gboolean continues = at > 0 && g_ascii_islower(name[at]) && g_ascii_isalnum(name[at - 1]);
        if (count == 0 || (!continues && name_word_starts(name, at))) {
            if (count == WORD_LIMIT)
                break;
            words[count++] = (Word){{at, at}, {used, used}, part};
        }
        folded[used++] = (char)(name[at] | 0x20);
        words[count - 1].in_name.end = at + 1;
        words[count - 1].in_folded.end = used;
    }
    folded[used] = '\0';
    return count;
}

guint name_find_ops(const char *name, IsOp is_op, const void *context, Span spans[SPAN_LIMIT]) {
    char folded[NAME_SIZE];
    Word words[WORD_LIMIT];
    guint count = read_words(name, folded, words), found = 0, reached = 0;
    for (guint first = 0; first < count && found < SPAN_LIMIT; first++) {
        for (guint end = MIN(count, first + OP_WORD_LIMIT); end > MAX(first, reached); end--) {
            const Word *last = &words[end - 1];
            if (last->part != words[first].part)
                continue;
            char after = folded[last->in_folded.end];
            folded[last->in_folded.end] = '\0';
            gboolean matches = is_op(folded + words[first].in_folded.start, context);
            folded[last->in_folded.end] = after;
            if (matches) {
                spans[found++] = (Span){words[first].in_name.start, last->in_name.end};
                reached = end;
            }
        }
    }
    return found;
}
