#include "wire/order.h"

#include "wire/document.h"

#include <string.h>

char line_last_mark(const char *text, gsize line) {
    gsize end = text_next_line(text, line);
    while (end > line && g_ascii_isspace(text[end - 1]))
        end--;
    return (char)(end > line ? text[end - 1] : 0);
}

static gboolean is_alike(const char *text, gsize line, gsize model, gsize shared) {
    int depth = 0;
    for (gsize at = line; text[at] != '\0' && text[at] != '\n'; at++)
        depth += (strchr("([{", text[at]) != NULL) - (strchr(")]}", text[at]) != NULL);
    return depth == 0 && strncmp(text + line, text + model, shared) == 0 && text[line + shared] > ' ' &&
           line_last_mark(text, line) == line_last_mark(text, model) &&
           g_ascii_isalnum(text[line + shared]) == g_ascii_isalnum(text[model + shared]);
}

gsize order_shared_words(const char *a, const char *b) {
    gsize shared = 0;
    while (a[shared] != '\0' && a[shared] == b[shared])
        shared++;
    while (shared > 0 && g_ascii_isalnum(a[shared - 1]))
        shared--;
    return shared;
}

int order_rank(const GPtrArray *entries, const char *added) {
    enum { COMPARED = 200 };
    int slips = 0, balance = 0, best = 0, rank = 0, count = (int)entries->len;
    for (int i = 0; i < count; i++) {
        slips += i + 1 < count && g_ascii_strncasecmp(entries->pdata[i], entries->pdata[i + 1], COMPARED) > 0;
        balance += g_ascii_strncasecmp(entries->pdata[i], added, COMPARED) <= 0 ? 1 : -1;
        rank = balance > best ? i + 1 : rank;
        best = MAX(best, balance);
    }
    return count >= 3 && slips * 8 <= count ? rank : -1;
}

gsize order_line_spot(const char *text, gsize model, const char *line) {
    gsize shared = order_shared_words(text + model, line), first = model, end = text_next_line(text, model);
    while (first > text_line_start(text, 0) &&
           is_alike(text, text_line_start(text, first - 1), model, shared))
        first = text_line_start(text, first - 1);
    while (text[end] != '\0' && is_alike(text, end, model, shared))
        end = text_next_line(text, end);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (gsize at = first; at < end; at = text_next_line(text, at))
        g_ptr_array_add(entries, (gpointer)(text + at));
    int rank = order_rank(entries, line);
    return rank >= 0 && rank < (int)entries->len ? (gsize)((const char *)entries->pdata[rank] - text) : end;
}
