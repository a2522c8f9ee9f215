#include "project/config.h"

#include "base/choose.h"
#include "base/error.h"
#include "matrix/report.h"

static const JsonField FIELDS[] = {
    {"$schema", JSON_STRING},
    {"schema", JSON_NUMBER},
    {"backends", JSON_OBJECT},
    {"tests", JSON_STRINGS},
    {"ops", JSON_STRINGS},
    {"packs", JSON_STRINGS},
    {"rules", JSON_ARRAY},
    {"synonyms", JSON_OBJECT},
    {"dialect", JSON_STRING},
    {"exact_names", JSON_BOOL},
    {"exclude", JSON_STRINGS},
    {"defines", JSON_STRINGS},
    {"includes", JSON_STRINGS},
    {"compile_commands", JSON_STRING},
    {"waivers", JSON_ARRAY},
    {"formulas", JSON_OBJECT},
    {NULL, 0},
};

static const JsonField BACKEND_FIELDS[] = {
    {"paths", JSON_STRINGS | JSON_REQUIRED},
    {"exclude", JSON_STRINGS},
    {"packs", JSON_STRINGS},
    {"rules", JSON_ARRAY},
    {"dialect", JSON_STRING},
    {NULL, 0},
};

static const JsonField WAIVER_FIELDS[] = {
    {"op", JSON_STRING | JSON_REQUIRED},
    {"backend", JSON_STRING},
    {"finding", JSON_STRING},
    {"reason", JSON_STRING | JSON_REQUIRED},
    {NULL, 0},
};

static gboolean is_strings(const cJSON *value) {
    const cJSON *item;
    cJSON_ArrayForEach(item, value) {
        if (!cJSON_IsString(item))
            return FALSE;
    }
    return cJSON_IsArray(value) || cJSON_IsString(value);
}

static gboolean check_backends(const cJSON *backends, const char *path, GError **error) {
    const cJSON *backend;
    cJSON_ArrayForEach(backend, backends) {
        g_autofree char *where = g_strdup_printf("%s: backends.%s", path, backend->string);
        if (backend->string[0] == '\0')
            return fail(error, "%s: a backend needs a name", path);
        if (cJSON_IsObject(backend) && !json_check(backend, BACKEND_FIELDS, where, error))
            return FALSE;
        const cJSON *paths = cJSON_IsObject(backend) ? json_get(backend, "paths") : backend;
        if (!is_strings(paths) || (cJSON_IsArray(paths) && paths->child == NULL))
            return fail(error, "%s must be a path, an array of paths, or an object with \"paths\"", where);
    }
    return TRUE;
}

static gboolean check_waivers(const cJSON *waivers, const char *path, GError **error) {
    guint index = 0;
    const cJSON *waiver;
    cJSON_ArrayForEach(waiver, waivers) {
        g_autofree char *where = g_strdup_printf("%s: waivers[%u]", path, index++);
        if (!json_check(waiver, WAIVER_FIELDS, where, error))
            return FALSE;
        const char *reason = json_string(waiver, "reason"), *finding = json_string(waiver, "finding");
        if (reason[strspn(reason, " \t\r\n")] == '\0')
            return fail(error, "%s: \"reason\" is empty", where);
        if (finding != NULL && choose("finding", finding, FINDING_IDS, error) < 0) {
            g_prefix_error(error, "%s: ", where);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_synonyms(const cJSON *synonyms, const char *path, GError **error) {
    const cJSON *synonym;
    cJSON_ArrayForEach(synonym, synonyms) {
        if (!cJSON_IsString(synonym))
            return fail(error, "%s: synonyms.%s must be the name of an op", path, synonym->string);
    }
    return TRUE;
}

cJSON *config_read(const char *path, GError **error) {
    g_autoptr(cJSON) config = json_read_file(path, error);
    if (config == NULL)
        return NULL;
    const cJSON *schema = json_get(config, "schema");
    if (cJSON_IsNumber(schema) && schema->valuedouble != CONFIG_SCHEMA) {
        fail(error, "%s: this opcov reads only \"schema\": %d", path, CONFIG_SCHEMA);
        return NULL;
    }
    gboolean sound = json_check(config, FIELDS, path, error) &&
                     check_backends(json_get(config, "backends"), path, error) &&
                     check_waivers(json_get(config, "waivers"), path, error) &&
                     check_synonyms(json_get(config, "synonyms"), path, error);
    return sound ? g_steal_pointer(&config) : NULL;
}
