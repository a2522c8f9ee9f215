#include "front/lines.h"

#include <string.h>

static void line_clear(gpointer line) {
    g_free(((Line *)line)->text);
}

GArray *lines_read(const char *text) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, line_clear);
    for (int number = 1; *text != '\0'; number++) {
        Line line = {g_strstrip(g_strndup(text, strcspn(text, "#\n"))), number};
        if (line.text[0] != '\0')
            g_array_append_val(lines, line);
        else
            g_free(line.text);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return lines;
}
