// GitHub Actions' workflow commands, which become annotations.
#include "base/escape.h"
#include "report/annotations.h"
#include "report/format.h"

#include <string.h>

static const char IN_MESSAGE[] = "%\r\n", IN_PROPERTY[] = "%\r\n:,";

static void append_encoded(GString *out, const char *text, const char *encoded) {
    for (size_t length = 0; *text != '\0'; text += length) {
        length = strcspn(text, encoded);
        g_autofree char *plain = g_strndup(text, length);
        escape_terminal(out, plain);
        if (text[length] != '\0')
            g_string_append_printf(out, "%%%02X", text[length++]);
    }
}

// GitHub shows the first ten of each level, and annotations_of puts the findings first.
void format_github(GString *out, const Selection *selection, const Style *style) {
    g_autoptr(GArray) annotations = annotations_of(selection, style);
    for (guint i = 0; i < annotations->len; i++) {
        const Annotation *annotation = &g_array_index(annotations, Annotation, i);
        g_string_append(out, annotation->kind->level == LEVEL_WARNING ? "::warning file=" : "::notice file=");
        append_encoded(out, annotation->path, IN_PROPERTY);
        g_string_append_printf(out, ",line=%d,title=", annotation->line);
        append_encoded(out, annotation->title, IN_PROPERTY);
        g_string_append(out, "::");
        append_encoded(out, annotation->message, IN_MESSAGE);
        g_string_append_c(out, '\n');
    }
}
