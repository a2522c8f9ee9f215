#include "front/tree/excerpt.h"

#include <string.h>

enum { LONG_RUN = 80 };

typedef struct {
    guint32 offset;     // in the text
    guint32 begin, end; // in the source
    gboolean is_copy;
} Part;

Excerpt excerpt_of(const char *source) {
    return (Excerpt){source, g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Part))};
}

void excerpt_clear(Excerpt *excerpt) {
    g_string_free(excerpt->text, TRUE);
    g_array_unref(excerpt->parts);
}

void excerpt_keep(Excerpt *excerpt, const char *begin, const char *end) {
    if (end <= begin)
        return;
    Part part = {excerpt->text->len, begin - excerpt->source, end - excerpt->source, TRUE};
    Part *last = excerpt->parts->len ? &g_array_index(excerpt->parts, Part, excerpt->parts->len - 1) : NULL;
    if (last != NULL && last->is_copy && last->end == part.begin)
        last->end = part.end;
    else
        g_array_append_val(excerpt->parts, part);
    g_string_append_len(excerpt->text, begin, end - begin);
}

void excerpt_replace(Excerpt *excerpt, const char *begin, const char *end, const char *text) {
    Part part = {excerpt->text->len, begin - excerpt->source, end - excerpt->source, FALSE};
    g_array_append_val(excerpt->parts, part);
    g_string_append(excerpt->text, text);
}

static const Part *part_at(const Excerpt *excerpt, guint32 offset) {
    static const Part NOTHING = {0};
    const Part *parts = (const Part *)excerpt->parts->data;
    guint low = 0;
    for (guint left = excerpt->parts->len; left > 1; left -= left / 2)
        low += parts[low + left / 2].offset <= offset ? left / 2 : 0;
    return excerpt->parts->len ? parts + low : &NOTHING;
}

guint32 excerpt_begin(const Excerpt *excerpt, guint32 offset) {
    const Part *part = part_at(excerpt, offset);
    return part->is_copy ? MIN(part->begin + offset - part->offset, part->end) : part->begin;
}

guint32 excerpt_end(const Excerpt *excerpt, guint32 offset) {
    const Part *part = part_at(excerpt, offset ? offset - 1 : 0);
    return part->is_copy ? MIN(part->begin + offset - part->offset, part->end) : part->end;
}

const char *numbers_end(const char *begin) {
    const char *end = begin + strspn(begin, "0123456789 ,.-+e\t\r\n");
    return *end == ']' && end - begin > LONG_RUN && memchr(begin, ',', end - begin) != NULL ? end : NULL;
}
