#include "catalog/catalog.h"

#include "base/choose.h"
#include "base/embedded.h"
#include "base/error.h"
#include "base/json.h"
#include "base/suggest.h"
#include "catalog/name.h"

#include <string.h>

static const JsonField OP_FIELDS[] = {
    {"name", JSON_STRING | JSON_REQUIRED},
    {"class", JSON_STRING | JSON_REQUIRED},
    {"arity", JSON_NUMBER | JSON_REQUIRED},
    {"definition", JSON_STRING | JSON_REQUIRED},
    {"synonyms", JSON_STRINGS},
    {"parameters", JSON_OBJECT},
    {"composed_of", JSON_STRINGS},
    {"variant_of", JSON_STRING},
    {"case_of", JSON_STRING},
    {"case_when", JSON_OBJECT},
    {"needs_dialect", JSON_BOOL},
    {NULL, 0},
};

static const JsonField DIALECT_FIELDS[] = {
    {"name", JSON_STRING | JSON_REQUIRED},
    {"description", JSON_STRING | JSON_REQUIRED},
    {"domain", JSON_STRING},
    {"internal_domain", JSON_STRING},
    {"markers", JSON_STRINGS},
    {"vocabulary", JSON_STRINGS},
    {"meanings", JSON_OBJECT},
    {"data_inputs", JSON_OBJECT},
    {"most_inputs", JSON_OBJECT},
    {"pads_shapes", JSON_BOOL},
    {NULL, 0},
};

static void op_free(void *pointer) {
    Op *op = pointer;
    g_free(op->synonyms);
    g_free(op->composed_of);
    g_free(op->parameters);
    g_free(op->case_when);
    g_free(op);
}

static void dialect_free(void *pointer) {
    Dialect *dialect = pointer;
    g_free(dialect->markers);
    g_free(dialect->vocabulary);
    g_ptr_array_unref(dialect->departures);
    g_hash_table_unref(dialect->meanings);
    g_hash_table_unref(dialect->data_inputs);
    g_hash_table_unref(dialect->most_inputs);
    g_free(dialect);
}

static GHashTable *meanings_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static char *keep(Catalog *catalog, const char *text) {
    return text ? g_string_chunk_insert(catalog->strings, text) : NULL;
}

// Of a string or an array of them. Only the array is to be freed.
static char **keep_all(Catalog *catalog, const cJSON *value) {
    char **strings = g_new(char *, cJSON_GetArraySize(value) + 2), **next = strings;
    const cJSON *item = NULL;
    if (cJSON_IsString(value))
        *next++ = keep(catalog, value->valuestring);
    cJSON_ArrayForEach(item, value) {
        *next++ = keep(catalog, item->valuestring);
    }
    *next = NULL;
    return strings;
}

static OpParameter *keep_pairs(Catalog *catalog, const cJSON *object, guint *count) {
    OpParameter *pairs = g_new(OpParameter, cJSON_GetArraySize(object));
    const cJSON *pair = NULL;
    cJSON_ArrayForEach(pair, object) {
        pairs[(*count)++] = (OpParameter){keep(catalog, pair->string), keep(catalog, pair->valuestring)};
    }
    return pairs;
}

static void add_meaning(Catalog *catalog, GHashTable *meanings, const char *spelling, const Op *op) {
    char folded[NAME_SIZE];
    if (!name_fold(spelling, strlen(spelling), folded))
        return;
    GPtrArray *ops = g_hash_table_lookup(meanings, folded);
    if (ops == NULL) {
        ops = g_ptr_array_new();
        g_hash_table_insert(meanings, keep(catalog, folded), ops);
    }
    if (!g_ptr_array_find(ops, op, NULL))
        g_ptr_array_add(ops, (Op *)op);
}

static gboolean load_op(Catalog *catalog, const cJSON *json, const char *path, GError **error) {
    if (!json_check(json, OP_FIELDS, path, error))
        return FALSE;
    Op *op = g_new(Op, 1);
    *op = (Op){
        .name = keep(catalog, json_string(json, "name")),
        .class = keep(catalog, json_string(json, "class")),
        .definition = keep(catalog, json_string(json, "definition")),
        .variant_of = keep(catalog, json_string(json, "variant_of")),
        .arity = json_int(json, "arity", 0),
        .synonyms = keep_all(catalog, json_get(json, "synonyms")),
        .composed_of = keep_all(catalog, json_get(json, "composed_of")),
        .case_of = keep(catalog, json_string(json, "case_of")),
        .needs_dialect = json_flag(json, "needs_dialect"),
    };
    g_ptr_array_add(catalog->ops, op);
    op->parameters = keep_pairs(catalog, json_get(json, "parameters"), &op->parameter_count);
    op->case_when = keep_pairs(catalog, json_get(json, "case_when"), &op->case_when_count);
    char folded[NAME_SIZE];
    if (!name_fold(op->name, strlen(op->name), folded) ||
        !g_hash_table_insert(catalog->by_name, keep(catalog, folded), op))
        return fail(error, "%s: the name \"%s\" is taken", path, op->name);
    if (!op->needs_dialect)
        add_meaning(catalog, catalog->meanings, op->name, op);
    for (char **synonym = op->synonyms; *synonym != NULL; synonym++)
        add_meaning(catalog, catalog->meanings, *synonym, op);
    return TRUE;
}

static gboolean load_ops(Catalog *catalog, const cJSON *json, const char *path, GError **error) {
    for (const cJSON *op = json->child; op != NULL; op = op->next)
        if (!load_op(catalog, op, path, error))
            return FALSE;
    return TRUE;
}

static gboolean load_counts(const Catalog *catalog, const cJSON *json, GHashTable *counts, const char *path,
                            GError **error) {
    const cJSON *count = NULL;
    cJSON_ArrayForEach(count, json) {
        const Op *op = catalog_op(catalog, count->string);
        if (op == NULL)
            return fail(error, "%s: \"%s\" is not in the catalogue", path, count->string);
        g_hash_table_insert(counts, (Op *)op, GINT_TO_POINTER(count->valueint));
    }
    return TRUE;
}

static gboolean load_dialect(Catalog *catalog, const cJSON *json, const char *path, GError **error) {
    if (!json_check(json, DIALECT_FIELDS, path, error))
        return FALSE;
    Dialect *dialect = g_new(Dialect, 1);
    *dialect = (Dialect){
        .name = keep(catalog, json_string(json, "name")),
        .description = keep(catalog, json_string(json, "description")),
        .domain = keep(catalog, json_string(json, "domain")),
        .internal_domain = keep(catalog, json_string(json, "internal_domain")),
        .markers = keep_all(catalog, json_get(json, "markers")),
        .vocabulary = keep_all(catalog, json_get(json, "vocabulary")),
        .pads_shapes = json_flag(json, "pads_shapes"),
        .departures = g_ptr_array_new(),
        .meanings = meanings_new(),
        .data_inputs = g_hash_table_new(NULL, NULL),
        .most_inputs = g_hash_table_new(NULL, NULL),
    };
    g_ptr_array_add(catalog->dialects, dialect);
    if (!load_counts(catalog, json_get(json, "data_inputs"), dialect->data_inputs, path, error) ||
        !load_counts(catalog, json_get(json, "most_inputs"), dialect->most_inputs, path, error))
        return FALSE;
    const cJSON *meaning = NULL;
    cJSON_ArrayForEach(meaning, json_get(json, "meanings")) {
        g_ptr_array_add(dialect->departures, keep(catalog, meaning->string));
        g_autofree char **names = keep_all(catalog, meaning);
        for (char **name = names; *name != NULL; name++) {
            const Op *op = catalog_op(catalog, *name);
            if (op == NULL)
                return fail(error, "%s: \"%s\" is not in the catalogue", path, *name);
            add_meaning(catalog, dialect->meanings, meaning->string, op);
        }
    }
    return TRUE;
}

typedef gboolean (*Loader)(Catalog *catalog, const cJSON *json, const char *path, GError **error);

static gboolean load_folder(Catalog *catalog, const char *folder, Loader load, GError **error) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next(folder, file)) != NULL;) {
        // A test holds the files to strict JSON, so no start pays for it.
        g_autoptr(cJSON) json = cJSON_Parse(file->text);
        if (json == NULL)
            return fail(error, "%s is not valid JSON", file->path);
        if (!load(catalog, json, file->path, error))
            return FALSE;
    }
    return TRUE;
}

static int compare_ops(const void *a, const void *b) {
    return strcmp((*(Op *const *)a)->name, (*(Op *const *)b)->name);
}

Catalog *catalog_load(GError **error) {
    g_autoptr(Catalog) catalog = g_new(Catalog, 1);
    *catalog = (Catalog){
        .ops = g_ptr_array_new_with_free_func(op_free),
        .dialects = g_ptr_array_new_with_free_func(dialect_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .meanings = meanings_new(),
        .strings = g_string_chunk_new(1 << 16),
    };
    if (!load_folder(catalog, "ops/", load_ops, error) ||
        !load_folder(catalog, "dialects/", load_dialect, error))
        return NULL;
    g_ptr_array_sort(catalog->ops, compare_ops);
    return g_steal_pointer(&catalog);
}

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->meanings);
    g_hash_table_unref(catalog->by_name);
    g_ptr_array_unref(catalog->dialects);
    g_ptr_array_unref(catalog->ops);
    g_string_chunk_free(catalog->strings);
    g_free(catalog);
}

const Op *catalog_op(const Catalog *catalog, const char *name) {
    char folded[NAME_SIZE];
    return name_fold(name, strlen(name), folded) ? g_hash_table_lookup(catalog->by_name, folded) : NULL;
}

const GPtrArray *catalog_meanings(const Catalog *catalog, const Dialect *dialect, const char *folded) {
    const GPtrArray *ops = dialect ? g_hash_table_lookup(dialect->meanings, folded) : NULL;
    return ops ? ops : g_hash_table_lookup(catalog->meanings, folded);
}

const GPtrArray *catalog_look_up(const Catalog *catalog, const Dialect *dialect, const char *spelling) {
    char folded[NAME_SIZE];
    return name_fold(spelling, strlen(spelling), folded) ? catalog_meanings(catalog, dialect, folded) : NULL;
}

const Op *catalog_require(const Catalog *catalog, const char *spelling, GError **error) {
    const GPtrArray *ops = catalog_look_up(catalog, NULL, spelling);
    if (ops != NULL && ops->len == 1)
        return ops->pdata[0];
    if (catalog_op(catalog, spelling) != NULL)
        return catalog_op(catalog, spelling);
    if (ops != NULL) {
        fail(error, "\"%s\" stands for both %s and %s; name one of them", spelling,
             ((Op *)ops->pdata[0])->name, ((Op *)ops->pdata[1])->name);
        return NULL;
    }
    Suggestion suggestion = suggestion_for(spelling);
    for (guint i = 0; i < catalog->ops->len; i++)
        suggestion_consider(&suggestion, ((Op *)catalog->ops->pdata[i])->name);
    for (guint i = 0; i < catalog->ops->len; i++)
        for (char **synonym = ((Op *)catalog->ops->pdata[i])->synonyms; *synonym != NULL; synonym++)
            suggestion_consider(&suggestion, *synonym);
    suggestion_fail(&suggestion, error, "unknown op \"%s\"", spelling);
    return NULL;
}

const Dialect *catalog_dialect(const Catalog *catalog, const char *name) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        if (g_ascii_strcasecmp(dialect->name, name) == 0)
            return dialect;
    }
    return NULL;
}

guint dialect_data_input(const Dialect *dialect, const Op *op) {
    return dialect != NULL ? GPOINTER_TO_UINT(g_hash_table_lookup(dialect->data_inputs, op)) : 0;
}

guint dialect_most_inputs(const Dialect *dialect, const Op *op) {
    // Only a dialect that counts inputs at all is known to keep its ops' parameters out of them.
    if (dialect == NULL || op == NULL || g_hash_table_size(dialect->most_inputs) == 0)
        return 0;
    guint listed = GPOINTER_TO_UINT(g_hash_table_lookup(dialect->most_inputs, op));
    gboolean is_elementwise = g_str_equal(op->class, "unary") || g_str_equal(op->class, "binary");
    return listed == 0 && is_elementwise ? MAX(op->arity, 0) : listed;
}

const Dialect *catalog_domain_dialect(const Catalog *catalog, const char *domain) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        if (g_strcmp0(dialect->domain, *domain == '\0' ? "ai.onnx" : domain) == 0)
            return dialect;
    }
    return NULL;
}

static const Dialect *dialect_of_namespace(const Catalog *catalog, const char *word) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        if (g_ascii_strcasecmp(dialect->name, word) == 0 ||
            choice_index(word, (const char *const *)dialect->markers) >= 0)
            return dialect;
    }
    return NULL;
}

// Only what says "this is an op" may be dropped: MY_OP_RELU is relu, but FUSED_RELU is not.
static const char *after_op_prefix(const Catalog *catalog, const char *name, const Dialect **dialect) {
    static const char *const WORDS[] = {"op", "ops", "operator", "operation", "builtin", "optype", NULL};
    const char *rest = name[0] == 'k' && g_ascii_isupper(name[1]) ? name + 1 : name;
    char word[NAME_SIZE];
    for (gsize start = 0, at = 1; name[0] != '\0' && name[at] != '\0' && at < NAME_SIZE; at++) {
        if (!name_word_starts(name, at) || !name_fold(name + start, at - start, word))
            continue;
        const Dialect *named = dialect_of_namespace(catalog, word);
        if (named != NULL)
            *dialect = named;
        if (named != NULL || choice_index(word, WORDS) >= 0)
            rest = name + at;
        start = at;
    }
    return rest;
}

const GPtrArray *catalog_look_up_listed(const Catalog *catalog, const Dialect *dialect,
                                        const char *spelling) {
    const GPtrArray *ops = NULL;
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dotted = catalog->dialects->pdata[i];
        if (dotted->domain != NULL && g_str_has_prefix(spelling, dotted->domain))
            dialect = dotted;
    }
    g_auto(GStrv) parts = g_strsplit_set(spelling, ":.", -1);
    for (char **part = parts; *part != NULL && ops == NULL; part++) {
        const Dialect *named = dialect_of_namespace(catalog, *part);
        if (named != NULL) {
            dialect = named;
            continue;
        }
        ops = catalog_look_up(catalog, dialect, *part);
        if (ops == NULL) {
            const char *rest = after_op_prefix(catalog, *part, &dialect);
            ops = catalog_look_up(catalog, dialect, rest);
        }
    }
    return ops != NULL ? ops : catalog_look_up(catalog, dialect, spelling);
}
