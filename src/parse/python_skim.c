#include "parse/python_skim.h"

#include <string.h>

// The end of the innermost lists that start at `open`, where they hold numbers alone; else NULL.
static const char *numbers_end(const char *open) {
    const char *at = open + 1;
    while (*at != '\0' && (g_ascii_isdigit(*at) || strchr(" ,.-+e\t\r\n", *at) != NULL))
        at++;
    return *at == ']' && memchr(open, ',', at - open) != NULL ? at : NULL;
}

GString *python_skim(const char *text, gsize length) {
    GString *kept = g_string_sized_new(length);
    for (const char *open; (open = strchr(text, '[')) != NULL;) {
        g_string_append_len(kept, text, open + 1 - text);
        const char *close = numbers_end(open);
        text = open + 1;
        if (close == NULL)
            continue;
        // Line breaks stay, and so does a comment's end; the number keeps `x[1, 2]` a subscript.
        g_string_append_c(kept, '0');
        for (; text < close; text++) {
            if (*text == '\n')
                g_string_append_c(kept, '\n');
        }
    }
    return g_string_append(kept, text);
}
