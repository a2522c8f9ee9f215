#include "parse/python_skim.h"

#include <string.h>

// The end of the innermost lists that start at `open`, where they hold numbers alone; else NULL.
static const char *numbers_end(const char *open) {
    const char *at = open + 1;
    while (*at != '\0' && (g_ascii_isdigit(*at) || strchr(" ,.-+e\t\r\n", *at) != NULL))
        at++;
    return *at == ']' && memchr(open, ',', at - open) != NULL ? at : NULL;
}

// What follows the string that opens at `open`. One that is never closed ends with its line or the file.
static const char *string_end(const char *open) {
    gsize quotes = open[1] == *open && open[2] == *open ? 3 : 1;
    const char *at = open + quotes;
    for (; *at != '\0' && (quotes == 3 || *at != '\n'); at++) {
        if (*at == *open && strncmp(at, open, quotes) == 0)
            return at + quotes;
        at += *at == '\\' && at[1] != '\0';
    }
    return at;
}

GString *python_skim(const char *text, gsize length) {
    GString *kept = g_string_sized_new(length);
    for (const char *mark; (mark = strpbrk(text, "[#'\"")) != NULL;) {
        const char *after = *mark == '#' ? mark : *mark == '[' ? mark + 1 : string_end(mark);
        g_string_append_len(kept, text, after - text);
        text = *mark == '#' ? strchrnul(mark, '\n') : after;
        const char *close = *mark == '[' ? numbers_end(mark) : NULL;
        if (close == NULL)
            continue;
        g_string_append_c(kept, '0'); // so that `x[1, 2]` stays a subscript
        for (; text < close; text++) {
            if (*text == '\n')
                g_string_append_c(kept, '\n');
        }
    }
    return g_string_append(kept, text);
}
