#include "catalog/signature.h"

#include "base/embedded.h"
#include "base/json.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    cJSON *json;     // which the signatures' attributes point into
    GHashTable *ops; // name -> GArray of Signature
    int last_opset;
} Domain;

// Name -> Domain, and "f16 f32" -> its array of names. Both only grow, under the lock.
static GHashTable *domains, *dtype_lists;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char *const *dtype_list(const char *text) {
    const char **list = g_hash_table_lookup(dtype_lists, text);
    if (list != NULL)
        return list;
    g_auto(GStrv) names = g_strsplit(text, " ", -1);
    list = g_new0(const char *, g_strv_length(names) + 1);
    for (guint i = 0; names[i] != NULL; i++)
        list[i] = g_intern_string(names[i]);
    g_hash_table_insert(dtype_lists, g_strdup(text), list);
    return list;
}

// From NAME:TYPE, where TYPE is a variable or a dtype, followed by ? if optional, * if variadic, ** if mixed.
static Formal read_formal(const char *text, const cJSON *variables) {
    const char *colon = strrchr(text, ':'), *mark = colon + strcspn(colon, "?*");
    g_autofree char *name = g_strndup(text, colon - text), *type = g_strndup(colon + 1, mark - colon - 1);
    const char *allowed = json_string(variables, type);
    FormalArity repeated = strlen(mark) == 2 ? FORMAL_MIXED : FORMAL_VARIADIC;
    return (Formal){
        .name = g_intern_string(name),
        .variable = allowed != NULL ? g_intern_string(type) : NULL,
        .dtypes = dtype_list(allowed != NULL ? allowed : type),
        .arity = *mark == '*'   ? repeated
                 : *mark == '?' ? FORMAL_OPTIONAL
                                : FORMAL_SINGLE,
    };
}

static Formals read_formals(const cJSON *list, const cJSON *variables) {
    Formal *items = g_new(Formal, cJSON_GetArraySize(list));
    guint count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, list) {
        items[count++] = read_formal(item->valuestring, variables);
    }
    return (Formals){items, count};
}

typedef struct {
    const cJSON *inputs, *outputs, *types, *attributes, *deprecated;
} Fields;

// A row leaves out what is as in the op's version before it.
static void inherit(const cJSON **field, const cJSON *row, const char *key) {
    const cJSON *value = json_get(row, key);
    if (value != NULL)
        *field = value;
}

static void read_versions(Domain *domain) {
    Fields fields = {0};
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, json_get(domain->json, "versions")) {
        const char *op = g_intern_string(json_string(row, "op"));
        int since = json_int(row, "since", 1);
        GArray *versions = g_hash_table_lookup(domain->ops, op);
        if (versions == NULL) {
            versions = g_array_new(FALSE, FALSE, sizeof(Signature));
            g_hash_table_insert(domain->ops, (char *)op, versions);
            fields = (Fields){0};
        } else {
            g_array_index(versions, Signature, versions->len - 1).until = since - 1;
        }
        inherit(&fields.inputs, row, "inputs");
        inherit(&fields.outputs, row, "outputs");
        inherit(&fields.types, row, "types");
        inherit(&fields.attributes, row, "attributes");
        inherit(&fields.deprecated, row, "deprecated");
        Signature signature = {
            .op = op,
            .since = since,
            .until = G_MAXINT,
            .deprecated = cJSON_IsTrue(fields.deprecated),
            .inputs = read_formals(fields.inputs, fields.types),
            .outputs = read_formals(fields.outputs, fields.types),
            .attributes = fields.attributes,
        };
        g_array_append_val(versions, signature);
        domain->last_opset = MAX(domain->last_opset, since);
    }
}

static const Domain *domain_named(const char *name) {
    if (name == NULL || *name == '\0')
        name = "ai.onnx";
    pthread_mutex_lock(&lock);
    if (domains == NULL) {
        domains = g_hash_table_new(g_str_hash, g_str_equal);
        dtype_lists = g_hash_table_new(g_str_hash, g_str_equal);
    }
    Domain *domain = g_hash_table_lookup(domains, name);
    if (domain == NULL) {
        g_autofree char *path = g_strdup_printf("signatures/%s.json", name);
        const char *text = embedded_text(path);
        domain = g_new(Domain, 1);
        *domain = (Domain){text ? cJSON_Parse(text) : NULL, g_hash_table_new(g_str_hash, g_str_equal), 0};
        read_versions(domain);
        g_hash_table_insert(domains, g_strdup(name), domain);
    }
    pthread_mutex_unlock(&lock);
    return domain;
}

const Signature *signature_versions(const char *domain, const char *op, guint *count) {
    const GArray *versions = g_hash_table_lookup(domain_named(domain)->ops, op);
    *count = versions != NULL ? versions->len : 0;
    return versions != NULL ? &g_array_index(versions, Signature, 0) : NULL;
}

const Signature *signature_at(const char *domain, const char *op, int opset) {
    guint count = 0;
    const Signature *versions = signature_versions(domain, op, &count);
    for (guint i = 0; i < count; i++)
        if (versions[i].since <= opset && opset <= versions[i].until)
            return &versions[i];
    return NULL;
}

int signature_last_opset(const char *domain) {
    return domain_named(domain)->last_opset;
}

const Formal *formal_at(Formals formals, guint index) {
    if (index < formals.count)
        return &formals.items[index];
    const Formal *last = formals.count > 0 ? &formals.items[formals.count - 1] : NULL;
    return last != NULL && last->arity >= FORMAL_VARIADIC ? last : NULL;
}

int formal_with_variable(Formals formals, const char *variable) {
    for (guint i = 0; i < formals.count; i++)
        if (formals.items[i].variable != NULL && g_str_equal(formals.items[i].variable, variable))
            return (int)i;
    return -1;
}

int formal_named(Formals formals, const char *name) {
    for (guint i = 0; i < formals.count; i++)
        if (g_str_equal(formals.items[i].name, name))
            return (int)i;
    return -1;
}
