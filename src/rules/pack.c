#include "rules/pack.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/suggest.h"

static const JsonField FIELDS[] = {
    {"$schema", JSON_STRING},
    {"schema", JSON_NUMBER},
    {"name", JSON_STRING | JSON_REQUIRED},
    {"description", JSON_STRING},
    {"dialect", JSON_STRING},
    {"detect", JSON_STRINGS},
    {"reads", JSON_STRINGS},
    {"rules", JSON_ARRAY | JSON_REQUIRED},
    {NULL, 0},
};

void pack_free(Pack *pack) {
    g_free(pack->name);
    g_free(pack->file);
    g_strfreev(pack->detect);
    g_strfreev(pack->reads);
    g_ptr_array_unref(pack->rules);
    g_free(pack);
}

const Dialect *dialect_require(const Catalog *catalog, const char *name, GError **error) {
    const Dialect *dialect = catalog_dialect(catalog, name);
    if (dialect != NULL)
        return dialect;
    Suggestion suggestion = suggestion_for(name);
    for (guint i = 0; i < catalog->dialects->len; i++)
        suggestion_consider(&suggestion, ((const Dialect *)catalog->dialects->pdata[i])->name);
    suggestion_fail(&suggestion, error, "unknown dialect \"%s\"", name);
    return NULL;
}

Pack *pack_parse(const char *text, const char *where, const Catalog *catalog, GError **error) {
    g_autoptr(cJSON) json = json_parse(text, where, error);
    if (json == NULL)
        return NULL;
    if (json_int(json, "schema", PACK_SCHEMA) != PACK_SCHEMA) {
        fail(error, "%s: this opcov reads only \"schema\": %d", where, PACK_SCHEMA);
        return NULL;
    }
    if (!json_check(json, FIELDS, where, error))
        return NULL;
    g_autoptr(Pack) pack = g_new0(Pack, 1);
    pack->name = g_strdup(json_string(json, "name"));
    pack->detect = json_strings(json_get(json, "detect"));
    pack->reads = json_strings(json_get(json, "reads"));
    pack->rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
    const char *dialect = json_string(json, "dialect");
    if (dialect != NULL && (pack->dialect = dialect_require(catalog, dialect, error)) == NULL) {
        g_prefix_error(error, "%s: ", where);
        return NULL;
    }
    g_autofree char *place = g_strconcat(where, ": rules", NULL);
    if (!rules_from_json(json_get(json, "rules"), place, pack->rules, error))
        return NULL;
    for (guint i = 0; i < pack->rules->len; i++) {
        Rule *rule = pack->rules->pdata[i];
        g_autofree char *id = rule->id;
        rule->id = g_strconcat(pack->name, "/", id, NULL);
    }
    return g_steal_pointer(&pack);
}

gboolean packs_load_builtin(const Catalog *catalog, GPtrArray *packs, GError **error) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next("packs/", file)) != NULL;) {
        Pack *pack = pack_parse(file->text, file->path, catalog, error);
        if (pack == NULL)
            return FALSE;
        g_ptr_array_add(packs, pack);
    }
    return TRUE;
}
