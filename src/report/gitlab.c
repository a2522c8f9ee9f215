// GitLab's code quality report.
#include "report/annotations.h"
#include "report/format.h"
#include "report/json_writer.h"

void format_gitlab(GString *out, const Selection *selection, const Style *style) {
    g_autoptr(GArray) annotations = annotations_of(selection, style);
    JsonWriter *writer = &(JsonWriter){.out = out};
    put_open(writer, NULL, '[');
    for (guint i = 0; i < annotations->len; i++) {
        const Annotation *annotation = &g_array_index(annotations, Annotation, i);
        put_open(writer, NULL, '{');
        put_string(writer, "description", annotation->message);
        put_string(writer, "check_name", annotation->kind->id);
        put_string(writer, "fingerprint", annotation->fingerprint);
        put_string(writer, "severity", annotation->kind->level == LEVEL_WARNING ? "major" : "minor");
        put_open_line(writer, "location", '{');
        put_string(writer, "path", annotation->path);
        put_open(writer, "lines", '{');
        put_int(writer, "begin", annotation->line);
        put_close(writer, '}');
        put_close(writer, '}');
        put_close(writer, '}');
    }
    put_close(writer, ']');
}
