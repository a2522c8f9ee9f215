#include "front/c/blobs.h"

#include <string.h>

// What is kept is long enough for the preprocessor to see that the array is not whole.
enum { LEAST_BLOB = 64 << 10, KEPT = 8 << 10 };

static const char NUMBER_BYTES[] = "0123456789abcdefABCDEFxXuUlL,.+- \t\r\n";

static void append_line_breaks(GString *out, const char *at, const char *end) {
    for (; (at = memchr(at, '\n', end - at)) != NULL; at++)
        g_string_append_c(out, '\n');
}

void blobs_drop(SourceFile *file) {
    if (file->length < 2 * (gsize)LEAST_BLOB || !source_is_c(file))
        return;
    g_autoptr(GString) out = g_string_new(NULL);
    const char *copied = file->text, *end = file->text + file->length;
    for (const char *at = copied; end - at > LEAST_BLOB; at += LEAST_BLOB / 2) {
        const char *last = at + strspn(at, NUMBER_BYTES);
        const char *first = last - at > LEAST_BLOB / 2 ? memchr(at + KEPT, ',', last - at - KEPT) : NULL;
        if (first == NULL || !g_ascii_isdigit(first[strspn(first, ", \t\r\n-")]))
            continue;
        at = last - LEAST_BLOB / 2 + 1;
        while (*--last != ',')
            ;
        g_string_append_len(out, copied, first - copied);
        append_line_breaks(out, first, last);
        copied = last;
    }
    if (out->len + (end - copied) > file->length / 2)
        return;
    g_string_append_len(out, copied, end - copied);
    g_free(file->text);
    file->length = out->len;
    file->text = g_memdup2(out->str, out->len + 1);
    file->is_abridged = TRUE;
}
