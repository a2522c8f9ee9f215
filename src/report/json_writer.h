// Writes JSON straight into a string: a cJSON tree of a large report costs more than the scan that made it.
#pragma once

#include <glib.h>

typedef struct {
    GString *out;
    int depth;
    int one_line_from; // the depth from which values share a line, or 0
    gboolean follows;  // the next value needs a comma
} JsonWriter;

// `key` is NULL inside an array and at the top. `bracket` is '{' or '['.
void put_open(JsonWriter *writer, const char *key, char bracket);
// The same, with all that it holds on one line.
void put_open_line(JsonWriter *writer, const char *key, char bracket);
void put_close(JsonWriter *writer, char bracket);

void put_string(JsonWriter *writer, const char *key, const char *text); // nothing for NULL
void put_strings(JsonWriter *writer, const char *key, const GPtrArray *strings);
void put_json(JsonWriter *writer, const char *key, const char *json); // as it is
void put_int(JsonWriter *writer, const char *key, int number);
void put_percent(JsonWriter *writer, const char *key, double percent);
void put_bool(JsonWriter *writer, const char *key, gboolean value);
void put_place(JsonWriter *writer, const char *file, int line);
