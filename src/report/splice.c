#include "report/splice.h"

#include "base/error.h"

#include <string.h>

typedef struct {
    const char *begin; // after the first marker's line
    const char *end;   // the start of the second marker's line
} Marked;

static gboolean find_markers(const char *document, Marked *marked, GError **error) {
    g_autofree char *fence = NULL; // the run of ``` or ~~~ that opened the current code block
    const char *line = document + (g_str_has_prefix(document, "\xEF\xBB\xBF") ? 3 : 0);
    for (int number = 1; *line != '\0'; number++) {
        size_t length = strcspn(line, "\n");
        const char *next = line + length + (line[length] == '\n');
        g_autofree char *text = g_strstrip(g_strndup(line, length));
        gboolean begins = g_ascii_strcasecmp(text, SPLICE_BEGIN) == 0,
                 ends = g_ascii_strcasecmp(text, SPLICE_END) == 0;
        if (fence != NULL) {
            if (g_str_has_prefix(text, fence))
                g_clear_pointer(&fence, g_free);
        } else if (g_str_has_prefix(text, "~~~") ||
                   (g_str_has_prefix(text, "```") && !strchr(text + strspn(text, "`"), '`'))) {
            fence = g_strndup(text, strspn(text, "`~"));
        } else if (begins && marked->begin == NULL) {
            marked->begin = next;
        } else if (ends && marked->begin != NULL && marked->end == NULL) {
            marked->end = line;
        } else if (begins || ends) {
            fail(error, "line %d has a marker too many, or out of order", number);
            return FALSE;
        }
        line = next;
    }
    if (marked->end == NULL)
        fail(error, "no place for the table; add a line " SPLICE_BEGIN " and, after it, a line " SPLICE_END);
    return marked->end != NULL;
}

char *splice_part(const char *document, const char *part, GError **error) {
    Marked marked = {0};
    if (!find_markers(document, &marked, error))
        return NULL;
    const char *line_end = marked.begin[-2] == '\r' ? "\r\n" : "\n";
    GString *out = g_string_append(g_string_new_len(document, marked.begin - document), line_end);
    for (const char *c = part; *c != '\0'; c++)
        if (*c == '\n')
            g_string_append(out, line_end);
        else
            g_string_append_c(out, *c);
    return g_string_free(g_string_append(g_string_append(out, line_end), marked.end), FALSE);
}
