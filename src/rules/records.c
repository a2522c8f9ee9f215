// Lists of records, such as `- op: relu`, with the keys that say which backends have a kernel for each.
#include "rules/registrations.h"

#include <string.h>

enum { DELEGATION_LIMIT = 4 };

static const Node *field_among(const Node *record, const Words *names) {
    for (guint i = 0; record != NULL && record->kind == IR_LIST && i < record->count; i++) {
        const Node *pair = record->kids[i];
        if (pair != NULL && pair->kind == IR_PAIR && pair->kids[0]->kind == IR_STRING &&
            words_are(names, pair->kids[0]->name))
            return pair;
    }
    return NULL;
}

gboolean record_refuses(const Node *record) {
    const Node *says = record != NULL && record->kind == IR_TRUTH
                           ? record
                           : ir_kid(field_among(record, REGISTRY_WORDS("status_fields")), 1);
    return says != NULL && ((says->kind == IR_TRUTH && !says->op) ||
                            (says->kind == IR_STRING && (words_in(REGISTRY_WORDS("refusing"), says->name) ||
                                                         g_str_equal(says->name, "no"))));
}

static TableItem op_of(const Registrations *found, const Node *record, const Words *fields) {
    const Node *key = ir_kid(field_among(record, fields), 1);
    return (TableItem){key && key->kind == IR_STRING ? reference_name(key, found->tables.vocabulary) : NULL,
                       key, NULL};
}

// `keys` is one key, or several that commas join.
static void add_keys(Registrations *found, TableItem item, const Node *keys) {
    g_auto(GStrv) names = g_strsplit(keys->kind == IR_STRING ? keys->name : "", ",", -1);
    for (char **name = names; *name != NULL; name++)
        registration_add(found, FACT_RECORD, name_of(g_strstrip(*name)), item)->position = 2;
}

static void add_dispatch(Registrations *found, TableItem item, const Node *record,
                         const GPtrArray *generated) {
    const Node *keys = ir_kid(field_among(record, REGISTRY_WORDS("dispatch_fields")), 1);
    if (keys != NULL && keys->kind == IR_STRING)
        add_keys(found, item, keys);
    for (guint i = 0; i < ir_count(keys); i++) {
        item.row = keys->kids[i]->kind == IR_PAIR ? keys->kids[i] : NULL;
        add_keys(found, item, item.row ? item.row->kids[0] : keys->kids[i]);
    }
    item.row = field_among(record, REGISTRY_WORDS("generating_fields"));
    for (guint i = 0; item.row != NULL && i < generated->len; i++)
        registration_add(found, FACT_RECORD, generated->pdata[i], item)->position = 2;
}

// The keys for which a field may generate the kernels, as this table spells them.
static GPtrArray *generated_keys(const Node *list) {
    GPtrArray *generated = g_ptr_array_new();
    for (guint i = 0; i < list->count; i++) {
        const Node *keys = ir_kid(field_among(list->kids[i], REGISTRY_WORDS("dispatch_fields")), 1);
        for (guint j = 0; j < ir_count(keys); j++) {
            const Node *key = ir_kid(keys->kids[j], 0);
            g_auto(GStrv) names = g_strsplit(key && key->name ? key->name : "", ",", -1);
            for (char **name = names; *name != NULL; name++) {
                if (words_are(REGISTRY_WORDS("generated_keys"), *name) &&
                    !g_ptr_array_find(generated, name_of(g_strstrip(*name)), NULL))
                    g_ptr_array_add(generated, (gpointer)name_of(*name));
            }
        }
    }
    return generated;
}

gboolean registrations_of_records(Registrations *found, const Node *list, Name table) {
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < list->count; i++) {
        Name name = op_of(found, list->kids[i], REGISTRY_WORDS("record_names")).name;
        if (name != NULL)
            g_hash_table_insert(records, (gpointer)name, (gpointer)list->kids[i]);
    }
    if (g_hash_table_size(records) == 0)
        return FALSE;
    g_autoptr(GPtrArray) generated = generated_keys(list);
    for (guint i = 0; i < list->count; i++) {
        const Node *record = list->kids[i];
        TableItem item = op_of(found, record, REGISTRY_WORDS("record_names"));
        if (item.name == NULL)
            continue;
        if (record_refuses(record)) {
            registration_add(found, FACT_RECORD, name_of("unsupported"), item)->position = 1;
            continue;
        }
        item.row = field_among(record, REGISTRY_WORDS("type_fields"));
        item.row = item.row ? item.row : field_among(record, REGISTRY_WORDS("kernel_fields"));
        Fact *fact = registration_add(found, FACT_RECORD, table, item);
        fact->position = 1;
        fact->table = list;
        item.row = NULL;
        for (int depth = 0; record != NULL && depth < DELEGATION_LIMIT; depth++) {
            add_dispatch(found, item, record, generated);
            record =
                g_hash_table_lookup(records, op_of(found, record, REGISTRY_WORDS("delegate_fields")).name);
        }
    }
    return TRUE;
}
