// SARIF 2.1.0, within what GitHub's code scanning accepts.
#include "base/escape.h"
#include "report/annotations.h"
#include "report/format.h"
#include "report/json_writer.h"

#include <string.h>

enum { MOST_RESULTS = 25000 }; // GitHub refuses a run with more

static const char *const LEVELS[] = {"note", "warning"};

static void put_text(JsonWriter *writer, const char *key, const char *text) {
    put_open_line(writer, key, '{');
    put_string(writer, "text", text);
    put_close(writer, '}');
}

static void put_tool(JsonWriter *writer) {
    put_open(writer, "tool", '{');
    put_open(writer, "driver", '{');
    put_string(writer, "name", "opcov");
    put_string(writer, "semanticVersion", OPCOV_VERSION);
    put_open(writer, "rules", '[');
    for (const AnnotationKind *kind = ANNOTATION_KINDS; kind->id != NULL; kind++) {
        put_open(writer, NULL, '{');
        put_string(writer, "id", kind->id);
        put_text(writer, "shortDescription", kind->description);
        put_text(writer, "fullDescription", kind->description);
        put_text(writer, "help",
                 "`opcov explain OP` shows the evidence. A waiver in opcov.json accepts a gap or a finding.");
        put_open_line(writer, "defaultConfiguration", '{');
        put_string(writer, "level", LEVELS[kind->level]);
        put_close(writer, '}');
        put_close(writer, '}');
    }
    put_close(writer, ']');
    put_close(writer, '}');
    put_close(writer, '}');
}

static void put_location(JsonWriter *writer, const Annotation *annotation) {
    g_autofree char *uri = escaped(escape_url_path, annotation->path);
    put_open_line(writer, "locations", '[');
    put_open(writer, NULL, '{');
    put_open(writer, "physicalLocation", '{');
    put_open(writer, "artifactLocation", '{');
    put_string(writer, "uri", uri);
    put_close(writer, '}');
    put_open(writer, "region", '{');
    put_int(writer, "startLine", annotation->line);
    put_int(writer, "startColumn", 1);
    put_int(writer, "endLine", annotation->line);
    put_int(writer, "endColumn", 2);
    put_close(writer, '}');
    put_close(writer, '}');
    put_close(writer, '}');
    put_close(writer, ']');
}

// In SARIF's plain text, "{0}" is a placeholder and "[a](b)" a link.
static char *message_text(const char *message) {
    GString *text = g_string_new(message);
    g_string_replace(text, "{", "{{", 0);
    g_string_replace(text, "}", "}}", 0);
    if (strstr(message, "](") != NULL) {
        g_string_replace(text, "\\", "\\\\", 0);
        g_string_replace(text, "[", "\\[", 0);
        g_string_replace(text, "]", "\\]", 0);
    }
    return g_string_free(text, FALSE);
}

static void put_result(JsonWriter *writer, const Annotation *annotation) {
    g_autofree char *message = message_text(annotation->message);
    put_open(writer, NULL, '{');
    put_string(writer, "ruleId", annotation->kind->id);
    put_int(writer, "ruleIndex", (int)(annotation->kind - ANNOTATION_KINDS));
    put_string(writer, "level", LEVELS[annotation->kind->level]);
    put_text(writer, "message", message);
    put_location(writer, annotation);
    put_open_line(writer, "partialFingerprints", '{');
    // GitHub's primaryLocationLineHash is a hash of the source text, which its upload step adds.
    put_string(writer, "opcovIdentity/v1", annotation->fingerprint);
    put_close(writer, '}');
    put_close(writer, '}');
}

void format_sarif(GString *out, const Selection *selection, const Style *style) {
    g_autoptr(GArray) annotations = annotations_of(selection, style);
    JsonWriter *writer = &(JsonWriter){.out = out};
    put_open(writer, NULL, '{');
    put_string(writer, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    put_string(writer, "version", "2.1.0");
    put_open(writer, "runs", '[');
    put_open(writer, NULL, '{');
    put_tool(writer);
    put_open(writer, "results", '[');
    for (guint i = 0; i < MIN(annotations->len, MOST_RESULTS); i++)
        put_result(writer, &g_array_index(annotations, Annotation, i));
    put_close(writer, ']');
    put_open_line(writer, "properties", '{');
    put_int(writer, "resultsLeftOut", MAX((int)annotations->len - MOST_RESULTS, 0));
    put_close(writer, '}');
    put_close(writer, '}');
    put_close(writer, ']');
    put_close(writer, '}');
}
