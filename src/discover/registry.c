#include "discover/registry.h"

#include "catalog/name.h"
#include "discover/weigh.h"
#include "rules/registrations.h"
#include "rules/split.h"
#include "rules/syntax.h"

#include <string.h>

enum { LARGE_TABLE = 12 };

static gboolean is_in_local_table(const Fact *fact) {
    const Node *holder = fact->table ? fact->table->parent : NULL;
    return fact->kind != FACT_FUNCTION && fact->function != NULL && holder != NULL &&
           holder->kind != IR_RETURN && (holder->kind != IR_ASSIGN || holder->kids[0]->kind == IR_NAME);
}

static Name within_of(const Fact *fact) {
    return fact->kind == FACT_ATTRIBUTE || is_in_local_table(fact) ? fact->within : name_of("");
}

static guint place_hash(gconstpointer data) {
    const Fact *fact = data;
    return g_direct_hash(fact->context) * 31 + fact->kind;
}

static gboolean place_equal(gconstpointer left, gconstpointer right) {
    const Fact *a = left, *b = right;
    return a->kind == b->kind && a->context == b->context && a->position == b->position &&
           within_of(a) == within_of(b);
}

// The text around the op in most of the names, as in `convert_{op}`. Free with g_free.
static char *commonest_template(const GPtrArray *facts, Vocabulary vocabulary) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *best = "{op}";
    guint most = 0, bare = 0;
    for (guint i = 0; i < facts->len; i++) {
        const char *name = name_unqualified(((const Fact *)facts->pdata[i])->name);
        g_autofree char *base = g_strndup(name + strspn(name, "_"), strcspn(name + strspn(name, "_"), "."));
        gboolean is_op = vocabulary_find(vocabulary, base, strlen(base)) != NULL;
        Span spans[SPAN_LIMIT];
        bare += is_op;
        for (guint j = is_op ? 0 : name_find_ops(base, vocabulary_has, &vocabulary, spans); j-- > 0;) {
            char *template = g_strdup_printf("%.*s%.*s{op}%s", spans[j].start ? (int)strspn(name, "_") : 0,
                                             name, (int)spans[j].start, base, base + spans[j].end);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, template)) + 1;
            g_hash_table_insert(counts, g_strdup(template), GUINT_TO_POINTER(count));
            if (count > most)
                g_hash_table_lookup_extended(counts, template, (gpointer *)&best, NULL);
            most = MAX(most, count);
            g_free(template);
        }
    }
    // A string is the op's own name, unless all have that text around them.
    Capture capture;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        most = fact->quoted && fact->kind != FACT_DECORATOR && !template_match(best, fact->name, &capture)
                   ? 0
                   : most;
    }
    return g_strdup(most > 2 * bare && most >= 2 ? best : "{op}");
}

// That of more than half of the facts, or NULL.
static Name commonest_namespace(const GPtrArray *facts) {
    Name leading = NULL;
    guint lead = 0, count = 0;
    for (guint i = 0; i < facts->len; i++) {
        Name space = fact_family(facts->pdata[i]);
        leading = lead == 0 ? space : leading;
        lead += space == leading ? 1 : -1;
    }
    for (guint i = 0; i < facts->len; i++)
        count += fact_family(facts->pdata[i]) == leading;
    return leading != NULL && g_ascii_islower(leading[0]) && 2 * count > facts->len ? leading : NULL;
}

static Group *group_of_place(const GPtrArray *facts, Vocabulary vocabulary) {
    const Fact *first = facts->pdata[0];
    Rule *rule = g_new0(Rule, 1);
    g_autofree char *template = commonest_template(facts, vocabulary);
    rule->fact = first->kind;
    rule->argument = first->position;
    // The rule says whose ops they are, where most are of one namespace.
    Name space = commonest_namespace(facts);
    g_autofree char *qualified = g_strconcat(space ? space : "", "::", template, NULL);
    if (space != NULL)
        strv_append(&rule->names, qualified);
    // A template would take the class's name for the op's.
    g_autofree char *of_method = g_strconcat("*::", template, NULL);
    strv_append(&rule->names, first->kind == FACT_FUNCTION ? of_method : template);
    if (!g_str_equal(template, "{op}") && first->kind == FACT_DECORATOR)
        strv_append(&rule->names, "{op}"); // an alias is written plainly
    strv_append(&rule->in, first->context);
    if (*within_of(first) != '\0')
        strv_append(&rule->within, first->within);
    rule->id = rule_describe(rule);
    Group *group = group_new(rule);
    group_take(group, facts, vocabulary);
    return group;
}

static gboolean stands_alone(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->site.row == NULL && fact->site.kind == SITE_ROW;
}

static Name root_of(const Node *path) {
    while (path->kind == IR_MEMBER)
        path = path->kids[0];
    return path->kind == IR_NAME ? path->name : NULL;
}

static gboolean leads_to_code(const Fact *fact, G_GNUC_UNUSED const void *context) {
    const Node *row = fact->site.row;
    // An op that is paired with another of its kind is only renamed.
    if (row != NULL && row->kind == IR_PAIR && row->kids[0]->kind == IR_MEMBER &&
        root_of(row->kids[0]) == root_of(row->kids[1]))
        return FALSE;
    for (guint i = 1 + fact->position *
                           (ir_count(row) > 0 && row->kind == IR_CALL && row->kids[0]->kind != IR_CALL);
         i < ir_count(row); i++) {
        if (value_is_code(row->kids[i]))
            return TRUE;
    }
    return fact->site.kind != SITE_ROW;
}

static gboolean stores(const Node *node, G_GNUC_UNUSED const void *context) {
    const Node *callee = node->kind == IR_CALL ? ir_last(node->kids[0]) : NULL;
    return (node->kind == IR_ASSIGN && node->kids[0]->kind == IR_INDEX) ||
           (callee != NULL && words_in(REGISTRY_WORDS("registering"), callee->name));
}

// A decorator that names no op may as well time or cache what it stands on. One that registers, stores it.
static gboolean registers_by_name(const Fact *fact, Lookup *lookup) {
    const Node *definition = fact->site.node;
    const Node *decorators =
        ir_kid(definition, definition->kind == IR_CLASS ? CLASS_DECORATORS : FUNCTION_DECORATORS);
    for (guint i = 0; i < ir_count(decorators); i++) {
        const Node *name = ir_last(decorators->kids[i]->kind == IR_CALL ? decorators->kids[i]->kids[0]
                                                                        : decorators->kids[i]);
        const Node *function = name && name->name == fact->context ? lookup_find(lookup, name) : NULL;
        if (function != NULL && function->kind == IR_FUNCTION && node_holds(ir_body(function), stores, NULL))
            return TRUE;
    }
    return words_in(REGISTRY_WORDS("decorating"), fact->context);
}

static gboolean is_own_name(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->site.kind != SITE_ROW;
}

static double weight_of_table(Registry *registry) {
    const Group *group = registry->group;
    const Fact *fact = group_fact(group, 0);
    gboolean says_register =
        fact->kind == FACT_ARGUMENT && g_str_has_prefix(name_unqualified(fact->context), "reg");
    // A graph's nodes are added to a list in the same way as kernels are to a table.
    if (fact->kind == FACT_ARGUMENT && !says_register && !registry->is_named &&
        strchr(fact->context, ':') != NULL && group->known < LARGE_TABLE)
        return 0.3;
    if (group_share(group, leads_to_code, NULL) > 0.6 || says_register)
        return 1;
    if (words_in(REGISTRY_WORDS("supporting"), fact->context)) {
        registry->form = FORM_SUPPORTED;
        return 1;
    }
    registry->form = group_share(group, stands_alone, NULL) > 0.5 ? FORM_NAMES : FORM_VALUES;
    return fact->kind == FACT_ARGUMENT
               ? 0.1
               : (registry->is_named ? 0.45 : 0.25) * (registry->form == FORM_NAMES ? 0.7 : 1);
}

static double weight_of_kind(Registry *registry, Lookup *lookup) {
    const Group *group = registry->group;
    const Fact *fact = group_fact(group, 0);
    if (fact->kind == FACT_DECORATOR)
        return group_share(group, is_own_name, NULL) < 1 || registers_by_name(fact, lookup) ? 1.1 : 0;
    if (fact->kind == FACT_FUNCTION)
        return group->known >= 3 ? 0.9 : 0.2;
    if (fact->kind == FACT_ATTRIBUTE)
        return words_are(REGISTRY_WORDS("op_attributes"), fact->context) ? 1 : 0.45;
    return fact->kind == FACT_RECORD ? 1 : weight_of_table(registry);
}

static Registry weigh(Group *group, Lookup *lookup) {
    const Fact *fact = group_fact(group, 0);
    Registry registry = {.group = group,
                         .is_local = is_in_local_table(fact) && group->known < LARGE_TABLE,
                         .is_named = words_in(REGISTRY_WORDS("op_tables"), fact->context),
                         .is_doubted = words_in(REGISTRY_WORDS("looking_alike"), fact->context) &&
                                       fact->kind != FACT_ATTRIBUTE && fact->kind != FACT_RECORD};
    group->weight =
        weight_of_kind(&registry, lookup) * MIN(1, group_purity(group) / 0.2 + (fact->kind == FACT_RECORD));
    if (words_in(REGISTRY_WORDS("refusing"), fact->context)) {
        registry.form = FORM_REFUSALS;
        group->nature = NATURE_REFUSALS;
        group->weight = 0;
    } else if (registry.is_doubted) {
        group->nature = NATURE_LOOKALIKE;
        group->weight *= 0.25;
        group->why = "its name says that it does not run ops";
    } else if (registry.is_local) {
        group->weight *= 0.5;
    }
    return registry;
}

static int better_first(gconstpointer left, gconstpointer right) {
    const Group *a = ((const Registry *)left)->group, *b = ((const Registry *)right)->group;
    double difference = group_score(b) - group_score(a);
    return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp(a->rule->id, b->rule->id);
}

static gboolean is_key_of(const Fact *fact, const char *backend) {
    char key[NAME_SIZE], name[NAME_SIZE];
    return fact->kind == FACT_RECORD && fact->position == 2 &&
           name_fold(fact->context, strlen(fact->context), key) &&
           name_fold(backend, strlen(backend), name) && g_str_equal(key, name);
}

// Of a file's records, a backend that is named after a key has those with the key. Any other has them all.
static void add_to_places(const GArray *facts, const char *backend, GHashTable *places) {
    gboolean has_key = FALSE;
    for (guint i = 0; i < facts->len && !has_key; i++)
        has_key = is_key_of(&g_array_index(facts, Fact, i), backend);
    for (guint i = 0; i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        if (!fact->registers ||
            (fact->kind == FACT_RECORD && (has_key ? !is_key_of(fact, backend) : fact->position != 1)))
            continue;
        if (!g_hash_table_contains(places, fact))
            g_hash_table_insert(places, fact, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(places, fact), fact);
    }
}

GArray *registries_find(Lookup *lookup, Vocabulary vocabulary, const GPtrArray *files, const char *backend) {
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(place_hash, place_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < files->len; i++)
        add_to_places(files->pdata[i], backend, places);
    GArray *registries = g_array_new(FALSE, FALSE, sizeof(Registry));
    GHashTableIter iterator;
    gpointer facts;
    for (g_hash_table_iter_init(&iterator, places); g_hash_table_iter_next(&iterator, NULL, &facts);) {
        Group *group = group_of_place(facts, vocabulary);
        // A table of ops that the catalogue lacks may still be of one enum or namespace with another.
        if (group->clues->len == 0 ||
            (group->known == 0 &&
             (group->rule->fact == FACT_FUNCTION ||
              (group->rule->fact != FACT_DECORATOR && group->rule->fact != FACT_RECORD &&
               group->rule->fact != FACT_ATTRIBUTE && !g_str_has_prefix(group_context(group), "reg") &&
               strchr(group_fact(group, 0)->name, ':') == NULL)))) {
            group_free(group);
            continue;
        }
        Registry registry = weigh(group, lookup);
        g_array_append_val(registries, registry);
    }
    g_array_sort(registries, better_first);
    return registries;
}

Name fact_family(const Fact *fact) {
    gsize length = fact->kind == FACT_FUNCTION ? strlen(fact->name) : strcspn(fact->name, ":.");
    return fact->name[length] == ':' || (fact->name[length] == '.' && !fact->quoted)
               ? name_intern(fact->name, length)
               : NULL;
}

gboolean groups_are_written_alike(const Group *a, const Group *b) {
    guint capitals[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        const GArray *clues = (side ? b : a)->clues;
        for (guint i = 0; i < clues->len; i++)
            capitals[side] += g_ascii_isupper(g_array_index(clues, Clue, i).spelling[0]) != 0;
    }
    return (2 * capitals[0] > a->clues->len) == (2 * capitals[1] > b->clues->len);
}
