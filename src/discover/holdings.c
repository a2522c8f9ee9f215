#include "discover/holdings.h"

#include "discover/registry.h"
#include "rules/registrations.h"
#include "rules/syntax.h"

#include <string.h>

enum { LEAST_OPS = 3, LEAST_CASES = 5, LEAST_FUNCTIONS = 8, KEY_SHARE = 8, MANY_RECORDS = 30 };

void holding_free(gpointer data) {
    Holding *holding = data;
    g_hash_table_unref(holding->ops);
    g_hash_table_unref(holding->listed);
    g_ptr_array_unref(holding->parts);
    g_free(holding);
}

static gpointer op_named(Vocabulary vocabulary, const char *spelling) {
    const GPtrArray *ops = vocabulary_find(vocabulary, spelling, strlen(spelling));
    return ops ? ops->pdata[0] : NULL;
}

static void add_part(Holding *holding, Name name) {
    if (name != NULL && !g_ptr_array_find(holding->parts, name, NULL))
        g_ptr_array_add(holding->parts, (gpointer)name);
}

// The class that holds the fact's table or method, or NULL.
static Name class_of(const Fact *fact) {
    const Node *member = fact->table                   ? fact->table->parent
                         : fact->kind == FACT_FUNCTION ? fact->site.node
                                                       : NULL;
    return member && class_holding(member) ? class_holding(member)->name : NULL;
}

static void take_registry(const Registry *registry, GHashTable *by_unit, Vocabulary vocabulary) {
    const Group *group = registry->group;
    if ((registry->form != FORM_CODE && registry->form != FORM_SUPPORTED) || registry->is_local ||
        group->weight < 0.85 || group->known < (group->rule->fact == FACT_FUNCTION ? LEAST_CASES : LEAST_OPS))
        return;
    for (guint i = 0; i < group->clues->len; i++) {
        const Clue *clue = &g_array_index(group->clues, Clue, i);
        const Fact *fact = clue->fact;
        Holding *holding = g_hash_table_lookup(by_unit, (fact->table ? fact->table : fact->at)->origin->unit);
        // Data of any kind has records with a name.
        if (holding == NULL ||
            (fact->kind == FACT_RECORD && fact->table != NULL && fact->table->parent->kind == IR_PAIR &&
             !registry->is_named && group->known < MANY_RECORDS && fact->site.row == NULL) ||
            op_named(vocabulary, clue->spelling) == NULL)
            continue;
        g_hash_table_add(holding->ops, op_named(vocabulary, clue->spelling));
        holding->is_whole |=
            (fact->kind == FACT_ENTRY && registry->form == FORM_CODE) || fact->kind == FACT_FUNCTION;
        holding->says_supported |= registry->form == FORM_SUPPORTED;
        if (fact->kind != FACT_FUNCTION) {
            g_hash_table_add(holding->listed, op_named(vocabulary, clue->spelling));
        } else if (fact->context != NULL) {
            holding->has_interfaces |= holding->interface != NULL && holding->interface != fact->context;
            holding->interface = holding->has_interfaces ? NULL : fact->context;
        }
        if (registry->form == FORM_CODE)
            add_part(holding, class_of(fact));
    }
}

// Not SparseCPU beside CPU, nor a key that few records have.
static void add_keys(Holding *holding, const GArray *facts) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    guint most = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        if (fact->kind != FACT_RECORD || fact->position != 2 ||
            words_in(REGISTRY_WORDS("other_keys"), fact->context))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, fact->context)) + 1;
        if (g_hash_table_insert(counts, (gpointer)fact->context, GUINT_TO_POINTER(count)))
            g_ptr_array_add(keys, (gpointer)fact->context);
        most = MAX(most, count);
    }
    for (guint i = 0; i < keys->len; i++) {
        gboolean counts_alone =
            KEY_SHARE * GPOINTER_TO_UINT(g_hash_table_lookup(counts, keys->pdata[i])) >= most;
        for (guint j = 0; j < keys->len; j++)
            counts_alone &= i == j || !g_str_has_suffix(keys->pdata[i], keys->pdata[j]);
        if (counts_alone)
            add_part(holding, keys->pdata[i]);
    }
}

static gboolean is_call(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_CALL;
}

static gpointer op_of_case(const Fact *fact, Vocabulary vocabulary) {
    const char *name = name_unqualified(fact->name);
    const char *last =
        !fact->quoted && !strchr(fact->name, ':') && strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    g_autofree char *spelling = g_strndup(last, strcspn(last, "."));
    return op_named(vocabulary, spelling);
}

guint add_ops(GHashTable *to, GHashTable *from) {
    guint shared = 0;
    GHashTableIter iterator;
    gpointer item;
    for (g_hash_table_iter_init(&iterator, from); g_hash_table_iter_next(&iterator, &item, NULL);)
        shared += !g_hash_table_add(to, item);
    return shared;
}

// A function that calls other code for each of many ops.
static void take_choices(Holding *holding, const GArray *facts, Vocabulary vocabulary) {
    g_autoptr(GHashTable) ops = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) arms = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        gpointer op = fact->kind == FACT_CASE && fact->outer == NULL ? op_of_case(fact, vocabulary) : NULL;
        if (op != NULL && arm_holds(arm_of(fact->site.node), is_call, NULL)) {
            g_hash_table_add(ops, op);
            g_hash_table_add(arms, (gpointer)arm_of(fact->site.node).nodes);
        }
        if (i + 1 < facts->len && fact[1].function == fact->function)
            continue;
        if (g_hash_table_size(ops) >= LEAST_CASES && g_hash_table_size(arms) >= LEAST_OPS &&
            !words_in(REGISTRY_WORDS("looking_alike"), fact->within)) {
            add_ops(holding->ops, ops);
            holding->is_whole = TRUE;
            add_ops(holding->listed, ops);
        }
        g_hash_table_remove_all(ops);
        g_hash_table_remove_all(arms);
    }
}

// The op of `relu`, or with a prefix such as "convert_", of `convert_relu`; or NULL.
static gpointer op_of_function(const Fact *fact, const char *prefix, Vocabulary vocabulary) {
    const char *name = fact->site.node->name;
    return !fact->declared && g_str_has_prefix(name, prefix) ? op_named(vocabulary, name + strlen(prefix))
                                                             : NULL;
}

// The first word that more than half of its functions' names have, or "".
static Name usual_prefix(const GArray *facts) {
    Name leading = name_of("");
    guint lead = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        if (fact->kind != FACT_FUNCTION)
            continue;
        const char *name = fact->site.node->name, *end = strchr(name + 1, '_');
        Name prefix = name_intern(name, end ? end + 1 - name : 0);
        leading = lead == 0 ? prefix : leading;
        lead += prefix == leading ? 1 : -1;
    }
    return lead >= LEAST_FUNCTIONS && !words_in(REGISTRY_WORDS("looking_alike"), leading) ? leading
                                                                                          : name_of("");
}

// Most of its functions are named after ops, or else it is.
static void take_definitions(Holding *holding, const GArray *facts, Vocabulary vocabulary) {
    g_autoptr(GHashTable) ops = g_hash_table_new(NULL, NULL);
    Name prefix = usual_prefix(facts);
    guint functions = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        functions += fact->kind == FACT_FUNCTION;
        if (fact->kind == FACT_FUNCTION && op_of_function(fact, prefix, vocabulary) != NULL)
            g_hash_table_add(ops, op_of_function(fact, prefix, vocabulary));
    }
    g_autofree char *stem = source_stem(holding->file);
    gpointer own = op_named(vocabulary, g_str_has_prefix(stem, "op_") ? stem + strlen("op_") : stem);
    if (g_hash_table_size(ops) >= LEAST_FUNCTIONS && 3 * g_hash_table_size(ops) >= functions)
        add_ops(holding->ops, ops);
    else if (own != NULL && functions > 0)
        g_hash_table_add(holding->ops, own);
    holding->only_defines = TRUE;
}

GPtrArray *holdings_find(const Sources *sources, Vocabulary vocabulary, const GPtrArray *files) {
    GPtrArray *holdings = g_ptr_array_new_with_free_func(holding_free);
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_unit = g_hash_table_new(NULL, NULL);
    g_autoptr(Lookup) lookup = lookup_new(sources);
    for (guint i = 0; i < files->len; i++) {
        const Unit *unit = sources_unit(sources, files->pdata[i]);
        if (unit == NULL)
            continue;
        Holding holding = {.file = unit->file,
                           .ops = g_hash_table_new(NULL, NULL),
                           .listed = g_hash_table_new(NULL, NULL),
                           .parts = g_ptr_array_new()};
        g_ptr_array_add(holdings, g_memdup2(&holding, sizeof holding));
        g_hash_table_insert(by_unit, (gpointer)unit, holdings->pdata[holdings->len - 1]);
        g_ptr_array_add(facts, facts_find(unit, NULL, NULL));
        registrations_find(lookup, vocabulary, unit, facts->pdata[facts->len - 1]);
    }
    g_autoptr(GArray) registries = registries_find(lookup, vocabulary, facts, "");
    for (guint i = 0; i < registries->len; i++) {
        take_registry(&g_array_index(registries, Registry, i), by_unit, vocabulary);
        group_free(g_array_index(registries, Registry, i).group);
    }
    for (guint i = holdings->len; i-- > 0;) {
        Holding *holding = holdings->pdata[i];
        if (holding->parts->len < 2)
            g_ptr_array_set_size(holding->parts, 0);
        add_keys(holding, facts->pdata[i]);
        take_choices(holding, facts->pdata[i], vocabulary);
        if (g_hash_table_size(holding->ops) == 0)
            take_definitions(holding, facts->pdata[i], vocabulary);
        if (g_hash_table_size(holding->ops) == 0)
            g_ptr_array_remove_index(holdings, i);
    }
    return holdings;
}
