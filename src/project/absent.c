#include "project/absent.h"

#include "base/strings.h"

// `parent` holds a string or an array of them under `key`. Whether none is left.
static gboolean drop_paths(cJSON *parent, const char *key, const char *backend, IsAbsent is_absent,
                           void *context) {
    g_auto(GStrv) paths = json_strings(json_get(parent, key));
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **path = paths; *path != NULL; path++)
        if (!is_absent(backend, *path, context))
            g_ptr_array_add(kept, *path);
    if (kept->len == g_strv_length(paths))
        return FALSE;
    cJSON_ReplaceItemInObjectCaseSensitive(parent, key,
                                           cJSON_CreateStringArray(strings_terminated(kept), (int)kept->len));
    return kept->len == 0;
}

gboolean absent_drop_from_config(cJSON *config, IsAbsent is_absent, void *context) {
    drop_paths(config, "tests", NULL, is_absent, context);
    cJSON *backends = cJSON_GetObjectItemCaseSensitive(config, "backends");
    if (!cJSON_IsObject(backends) || backends->child == NULL)
        return TRUE;
    for (cJSON *backend = backends->child, *next; backend != NULL; backend = next) {
        next = backend->next;
        g_autofree char *name = g_strdup(backend->string);
        if (cJSON_IsObject(backend) ? drop_paths(backend, "paths", name, is_absent, context)
                                    : drop_paths(backends, name, name, is_absent, context))
            cJSON_DeleteItemFromObjectCaseSensitive(backends, name);
    }
    return backends->child != NULL;
}

// A value is a path, or several with commas between them.
static char **drop_values(char *const *values, gboolean are_named, IsAbsent is_absent, void *context) {
    if (values == NULL)
        return NULL;
    g_autoptr(GStrvBuilder) left = g_strv_builder_new();
    for (; *values != NULL; values++) {
        const char *equals = are_named ? strchr(*values, '=') : NULL, *list = equals ? equals + 1 : *values;
        g_autofree char *backend = equals ? g_strndup(*values, equals - *values) : NULL;
        if (strchr(list, ',') != NULL && is_absent(backend, list, context))
            continue;
        g_auto(GStrv) paths = g_strsplit(list, ",", -1);
        g_autoptr(GPtrArray) kept = g_ptr_array_new();
        for (char **path = paths; *path != NULL; path++)
            if (!is_absent(backend, *path, context))
                g_ptr_array_add(kept, *path);
        g_autofree char *joined = strings_join(kept, ",");
        g_autofree char *value = g_strdup_printf("%.*s%s", (int)(list - *values), *values, joined);
        if (kept->len > 0 || *paths == NULL)
            g_strv_builder_add(left, value);
    }
    return g_strv_builder_end(left);
}

gboolean absent_drop_from_options(ScanOptions *options, IsAbsent is_absent, void *context) {
    options->backends = drop_values(options->backends, TRUE, is_absent, context);
    options->tests = drop_values(options->tests, FALSE, is_absent, context);
    return options->backends == NULL || *options->backends != NULL;
}
