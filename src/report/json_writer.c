#include "report/json_writer.h"

#include "base/escape.h"
#include "base/strings.h"

static void break_line(JsonWriter *writer) {
    g_string_append_c(writer->out, '\n');
    for (int i = 0; i < writer->depth; i++)
        append_bytes(writer->out, "  ", 2);
}

static void start_value(JsonWriter *writer, const char *key) {
    if (writer->follows)
        append_bytes(writer->out, ", ", writer->one_line_from > 0 ? 2 : 1);
    if (writer->one_line_from == 0 && writer->depth > 0)
        break_line(writer);
    if (key != NULL) {
        escape_json(writer->out, key);
        append_bytes(writer->out, ": ", 2);
    }
    writer->follows = TRUE;
}

void put_open(JsonWriter *writer, const char *key, char bracket) {
    start_value(writer, key);
    g_string_append_c(writer->out, bracket);
    writer->depth++;
    writer->follows = FALSE;
}

void put_open_line(JsonWriter *writer, const char *key, char bracket) {
    put_open(writer, key, bracket);
    if (writer->one_line_from == 0)
        writer->one_line_from = writer->depth;
}

void put_close(JsonWriter *writer, char bracket) {
    writer->depth--;
    if (writer->one_line_from == 0 && writer->follows)
        break_line(writer);
    if (writer->one_line_from > writer->depth)
        writer->one_line_from = 0;
    g_string_append_c(writer->out, bracket);
    writer->follows = TRUE;
    if (writer->depth == 0)
        g_string_append_c(writer->out, '\n');
}

void put_string(JsonWriter *writer, const char *key, const char *text) {
    if (text == NULL)
        return;
    start_value(writer, key);
    escape_json(writer->out, text);
}

void put_strings(JsonWriter *writer, const char *key, const GPtrArray *strings) {
    put_open_line(writer, key, '[');
    for (guint i = 0; i < strings->len; i++)
        put_string(writer, NULL, strings->pdata[i]);
    put_close(writer, ']');
}

void put_json(JsonWriter *writer, const char *key, const char *json) {
    start_value(writer, key);
    append_bytes(writer->out, json, strlen(json));
}

void put_int(JsonWriter *writer, const char *key, int number) {
    start_value(writer, key);
    append_number(writer->out, number);
}

void put_percent(JsonWriter *writer, const char *key, double percent) {
    start_value(writer, key);
    g_string_append_printf(writer->out, "%g", percent);
}

void put_bool(JsonWriter *writer, const char *key, gboolean value) {
    start_value(writer, key);
    g_string_append(writer->out, value ? "true" : "false");
}

void put_place(JsonWriter *writer, const char *file, int line) {
    put_string(writer, "file", file);
    put_int(writer, "line", line);
}
