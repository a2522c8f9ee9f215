#include "base/json.h"

#include "base/error.h"
#include "base/file.h"
#include "base/suggest.h"

#include <string.h>

static gboolean fail_at(GError **error, const char *name, const char *text, const char *at,
                        const char *cause) {
    int line = 1;
    const char *line_start = text;
    for (const char *c = text; c < at; c++)
        if (*c == '\n') {
            line++;
            line_start = c + 1;
        }
    return fail(error, "%s:%d:%d: %s", name, line, (int)(at - line_start) + 1, cause);
}

static gboolean is_sound_escape(const char *escape) {
    if (escape[1] != 'u')
        return escape[1] != '\0' && strchr("\"\\/bfnrt", escape[1]) != NULL;
    return strspn(escape + 2, "0123456789abcdefABCDEF") >= 4 && strncmp(escape + 2, "0000", 4) != 0;
}

// What cJSON would accept silently, or refuse without saying why.
static gboolean check_text(const char *text, const char *name, GError **error) {
    const char *bad = NULL;
    if (!g_utf8_validate(text, -1, &bad))
        return fail_at(error, name, text, bad, "not valid UTF-8; save the file as UTF-8");
    if (text[strspn(text, " \t\r\n")] == '\0')
        return fail(error, "%s: the file is empty", name);
    gboolean in_string = FALSE;
    for (const char *c = text; *(c += strcspn(c, in_string ? "\"\\\n" : "\"/,")) != '\0'; c++) {
        if (*c == '"')
            in_string = !in_string;
        else if (*c == '\n')
            return fail_at(error, name, text, c, "a string is not closed on its line");
        else if (*c == '\\' && !is_sound_escape(c++))
            return fail_at(error, name, text, c - 1, "a bad escape in a string; write a backslash as \\\\");
        else if (*c == '/' && !in_string)
            return fail_at(error, name, text, c, "JSON has no comments");
        else if (*c == ',' && !in_string && strspn(c + 1 + strspn(c + 1, " \t\r\n"), "]}") > 0)
            return fail_at(error, name, text, c, "JSON allows no comma before a closing bracket");
    }
    return TRUE;
}

static const char *find_duplicate_key(const cJSON *value, GHashTable *seen) {
    const cJSON *child = NULL;
    if (cJSON_IsObject(value)) {
        g_hash_table_remove_all(seen);
        cJSON_ArrayForEach(child, value) {
            if (!g_hash_table_add(seen, child->string))
                return child->string;
        }
    }
    cJSON_ArrayForEach(child, value) {
        const char *duplicate = find_duplicate_key(child, seen);
        if (duplicate != NULL)
            return duplicate;
    }
    return NULL;
}

typedef struct {
    const char *name, *text, *end, *at;
    GHashTable *seen;
} Parser;

static gboolean fail_here(const Parser *self, GError **error) {
    return fail_at(error, self->name, self->text, self->at, "not valid JSON");
}

static gboolean takes(Parser *self, char expected) {
    self->at += strspn(self->at, " \t\r\n");
    gboolean is_next = *self->at == expected;
    self->at += is_next && expected != '\0';
    return is_next;
}

static gboolean expects(Parser *self, char expected, GError **error) {
    return takes(self, expected) || fail_here(self, error);
}

static gboolean has_distinct_keys(Parser *self, const cJSON *value, GError **error) {
    const char *duplicate = find_duplicate_key(value, self->seen);
    return duplicate == NULL ||
           fail(error, "%s: the key \"%s\" stands twice in one object", self->name, duplicate);
}

static cJSON *parse_value(Parser *self, GError **error) {
    g_autoptr(cJSON) value = cJSON_ParseWithLengthOpts(self->at, self->end - self->at + 1, &self->at, FALSE);
    if (value == NULL)
        fail_here(self, error);
    return value != NULL && has_distinct_keys(self, value, error) ? g_steal_pointer(&value) : NULL;
}

static cJSON *parse_items(Parser *self, const JsonItems *items, GError **error) {
    if (takes(self, ']'))
        return cJSON_CreateArray();
    do {
        g_autoptr(cJSON) item = parse_value(self, error);
        if (item == NULL)
            return NULL;
        items->take(item, items->context);
    } while (takes(self, ','));
    return expects(self, ']', error) ? cJSON_CreateArray() : NULL;
}

static cJSON *parse_members(Parser *self, const JsonItems *items, GError **error) {
    g_autoptr(cJSON) object = cJSON_CreateObject();
    if (takes(self, '}'))
        return g_steal_pointer(&object);
    do {
        g_autoptr(cJSON) key = parse_value(self, error);
        if (key == NULL || !(cJSON_IsString(key) ? expects(self, ':', error) : fail_here(self, error)))
            return NULL;
        gboolean is_long = g_str_equal(key->valuestring, items->key) && takes(self, '[');
        cJSON *value = is_long ? parse_items(self, items, error) : parse_value(self, error);
        if (value == NULL)
            return NULL;
        cJSON_AddItemToObject(object, key->valuestring, value);
    } while (takes(self, ','));
    return expects(self, '}', error) && has_distinct_keys(self, object, error) ? g_steal_pointer(&object)
                                                                               : NULL;
}

static cJSON *parse(const char *text, const char *name, const JsonItems *items, GError **error) {
    if (!check_text(text, name, error))
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Parser self = {name, text, text + strlen(text), text, seen};
    g_autoptr(cJSON) root =
        items != NULL && takes(&self, '{') ? parse_members(&self, items, error) : parse_value(&self, error);
    return root != NULL && expects(&self, '\0', error) ? g_steal_pointer(&root) : NULL;
}

cJSON *json_parse(const char *text, const char *name, GError **error) {
    return parse(text, name, NULL, error);
}

cJSON *json_read_items(const char *path, const JsonItems *items, GError **error) {
    g_autofree char *text = file_read_text(path, error);
    return text ? parse(text, path, items, error) : NULL;
}

cJSON *json_read_file(const char *path, GError **error) {
    return json_read_items(path, NULL, error);
}

static void print_plain(GString *out, const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    g_string_append(out, text);
    cJSON_free(text);
}

static void print_break(GString *out, int depth) {
    g_string_append_c(out, '\n');
    for (int i = 0; i < depth; i++)
        g_string_append(out, "  ");
}

static void print_value(GString *out, const cJSON *value, int depth) {
    if (value->child == NULL) {
        print_plain(out, value);
        return;
    }
    gboolean is_object = cJSON_IsObject(value);
    gboolean one_line = !is_object && value->child->child == NULL;
    g_string_append_c(out, is_object ? '{' : '[');
    for (const cJSON *child = value->child; child != NULL; child = child->next) {
        if (!one_line)
            print_break(out, depth + 1);
        if (is_object) {
            print_plain(out, &(cJSON){.type = cJSON_String, .valuestring = child->string});
            g_string_append(out, ": ");
        }
        print_value(out, child, depth + 1);
        if (child->next != NULL)
            g_string_append(out, one_line ? ", " : ",");
    }
    if (!one_line)
        print_break(out, depth);
    g_string_append_c(out, is_object ? '}' : ']');
}

char *json_print(const cJSON *value) {
    GString *out = g_string_new(NULL);
    print_value(out, value, 0);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

static unsigned types_of(const cJSON *value) {
    if (cJSON_IsString(value))
        return JSON_STRING | JSON_STRINGS;
    if (cJSON_IsNumber(value))
        return JSON_NUMBER;
    if (cJSON_IsBool(value))
        return JSON_BOOL;
    if (!cJSON_IsArray(value))
        return cJSON_IsObject(value) ? JSON_OBJECT : 0;
    for (const cJSON *item = value->child; item != NULL; item = item->next)
        if (!cJSON_IsString(item))
            return JSON_ARRAY;
    return JSON_ARRAY | JSON_STRINGS;
}

static const char *describe_type(unsigned allowed) {
    static const char *const names[] = {"a string", "a number",  "true or false",
                                        "an array", "an object", "a string or an array of strings"};
    return names[g_bit_nth_lsf(allowed, -1)];
}

static gboolean fail_unknown_key(const char *key, const JsonField *fields, const char *where,
                                 GError **error) {
    Suggestion suggestion = suggestion_for(key);
    for (; fields->key != NULL; fields++)
        suggestion_consider(&suggestion, fields->key);
    return suggestion_fail(&suggestion, error, "%s: unknown key \"%s\"", where, key);
}

gboolean json_check(const cJSON *object, const JsonField *fields, const char *where, GError **error) {
    if (!cJSON_IsObject(object))
        return fail(error, "%s must be an object", where);
    for (const cJSON *value = object->child; value != NULL; value = value->next) {
        const JsonField *field = fields;
        while (field->key != NULL && !g_str_equal(field->key, value->string))
            field++;
        if (field->key == NULL)
            return fail_unknown_key(value->string, fields, where, error);
        if ((types_of(value) & field->allowed) == 0)
            return fail(error, "%s: \"%s\" must be %s", where, field->key, describe_type(field->allowed));
    }
    for (; fields->key != NULL; fields++)
        if ((fields->allowed & JSON_REQUIRED) && json_get(object, fields->key) == NULL)
            return fail(error, "%s: \"%s\" is required", where, fields->key);
    return TRUE;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

gboolean json_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_get(object, key));
}

int json_int(const cJSON *object, const char *key, int fallback) {
    const cJSON *value = json_get(object, key);
    return cJSON_IsNumber(value) ? value->valueint : fallback;
}

char **json_strings(const cJSON *value) {
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    if (cJSON_IsString(value))
        g_strv_builder_add(strings, value->valuestring);
    for (const cJSON *item = value ? value->child : NULL; item != NULL; item = item->next)
        if (cJSON_IsString(item))
            g_strv_builder_add(strings, item->valuestring);
    return g_strv_builder_end(strings);
}

cJSON *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

void json_add_text(cJSON *object, const char *key, const char *text) {
    if (text != NULL)
        cJSON_AddItemToObject(object, key, json_text(text));
}
