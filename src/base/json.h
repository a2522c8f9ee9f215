// Strict JSON over cJSON, which alone accepts duplicate keys, bad UTF-8 and trailing text.
// Parse on one thread only. Errors about a value name it by `where`, such as "opcov.json: rules[2]".
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// `name` starts the error message, which gives the line and column. The caller owns the result.
cJSON *json_parse(const char *text, const char *name, GError **error);
cJSON *json_read_file(const char *path, GError **error);

// A tree takes ten times the room of its text, so a long array is better taken an item at a time.
typedef struct {
    const char *key; // of the array, in the top object; it is empty in the result
    void (*take)(cJSON *item, void *context);
    void *context;
} JsonItems;
cJSON *json_read_items(const char *path, const JsonItems *items, GError **error);

// Indented text with a final newline; arrays of plain values stay on one line. Free with g_free.
char *json_print(const cJSON *value);

enum {
    JSON_STRING = 1 << 0,
    JSON_NUMBER = 1 << 1,
    JSON_BOOL = 1 << 2,
    JSON_ARRAY = 1 << 3,
    JSON_OBJECT = 1 << 4,
    JSON_STRINGS = 1 << 5, // an array of strings, or one string
    JSON_REQUIRED = 1 << 6,
};

typedef struct {
    const char *key;
    unsigned allowed; // JSON_* flags
} JsonField;

// Fails unless `object` is an object with only these fields (ended by a null key), each of its type.
gboolean json_check(const cJSON *object, const JsonField *fields, const char *where, GError **error);

// Look-ups are case-sensitive, take a null object, and borrow from it.
const cJSON *json_get(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key); // NULL unless it is a string
gboolean json_flag(const cJSON *object, const char *key);
int json_int(const cJSON *object, const char *key, int fallback);

// A JSON_STRINGS value as a null-terminated array, empty for NULL. Free with g_strfreev.
char **json_strings(const cJSON *value);

// A string value with invalid UTF-8 replaced; use these for all text that came from users' files.
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text); // does nothing for NULL
