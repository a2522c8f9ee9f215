#include "discover/grouping.h"

#include "catalog/dtype.h"
#include "catalog/name.h"
#include "discover/code.h"
#include "rules/split.h"
#include "rules/words.h"

#include <string.h>

enum { TEMPLATES_PER_PLACE = 4, TEMPLATES_PER_KIND = 32, TEMPLATE_SIZE = 400, LEAST_CALLEES = 3 };

// One kind of fact in one place: an argument of one macro, the cases of one function, all classes.
typedef struct {
    FactKind kind;
    guint position;
    const char *context;
    GPtrArray *facts;
    GHashTable *templates; // text -> set of the ops that it finds
} Place;

// Where the context varies with the op, only the name's template can make a group.
static gboolean kind_has_place(FactKind kind) {
    return kind != FACT_FUNCTION && kind != FACT_CLASS && kind != FACT_FILE;
}

static guint place_hash(gconstpointer data) {
    const Place *place = data;
    return g_str_hash(place->context) * 509 + place->kind * 17 + place->position;
}

static gboolean place_equal(gconstpointer left, gconstpointer right) {
    const Place *a = left, *b = right;
    return a->kind == b->kind && a->position == b->position && g_str_equal(a->context, b->context);
}

static void place_free(gpointer data) {
    Place *place = data;
    g_ptr_array_unref(place->facts);
    g_hash_table_unref(place->templates);
    g_free(place);
}

// The tables that one method returns in many classes are one place.
static Place place_key(const Fact *fact) {
    const char *context = fact->kind == FACT_ENTRY ? name_unqualified(fact->context) : fact->context;
    return (Place){fact->kind, fact->position, kind_has_place(fact->kind) ? context : "", NULL, NULL};
}

static void append_prefix(GString *template, const Fact *fact, Span span) {
    const char *name = fact->name, *last = name_unqualified(name);
    if (last > name + 2 && name + span.start >= last) {
        gboolean is_type = dtype_spelt(name, last - name - 2) != NULL;
        if (is_type)
            g_string_append(template, "{dtype}::");
        // A namespace often follows the op, and is left out by those who are inside it.
        gboolean has_prefix = name + span.start - last > 1 && !fact->quoted;
        if (is_type || ((fact->kind == FACT_FUNCTION || has_prefix) && !g_ascii_isupper(name[0])))
            name = last;
    }
    g_string_append_len(template, name, fact->name + span.start - name);
}

// Where the types of several operands start, as in `_f32f32_f32`; or the length.
static gsize start_of_signature(const char *suffix) {
    gsize length = strlen(suffix), start = length, count = 0;
    for (gsize end = length, at; end > 0 && g_ascii_isdigit(suffix[end - 1]); count++) {
        for (at = end; at > 0 && g_ascii_isdigit(suffix[at - 1]);)
            at--;
        while (at > 0 && g_ascii_isalpha(suffix[at - 1]))
            at--;
        if (at == 0 || dtype_spelt(suffix + at, end - at) == NULL)
            break;
        start = at;
        end = at - (suffix[at - 1] == '_');
    }
    return count >= 2 ? start : length;
}

static void append_suffix(GString *template, const Fact *fact, Span span) {
    const char *suffix = fact->name + span.end, *method = name_unqualified(suffix);
    gsize length = strlen(suffix);
    if (*suffix == '.')
        return;
    if (method != suffix && fact->kind == FACT_FUNCTION && words_in(WORDS("forward"), method)) {
        g_string_append_len(template, suffix, (gssize)(method - suffix + strcspn(method, "_")));
        g_string_append_c(template, '*'); // forward and forward_inplace
        return;
    }
    gsize signature = start_of_signature(suffix);
    if (signature < length && fact->quoted && signature > 1) {
        g_string_append_c(g_string_append_len(template, suffix, (gssize)signature - 1), '*');
        return;
    }
    for (gsize at = 0; at < length && g_ascii_isdigit(suffix[length - 1]); at++) {
        if (name_word_starts(fact->name, span.end + at) && dtype_spelt(suffix + at, length - at) != NULL) {
            g_string_append(g_string_append_len(template, suffix, (gssize)at), "{dtype}");
            return;
        }
    }
    g_string_append(template, suffix);
}

// Returns whether the fact's name holds an op.
static gboolean count_templates(GHashTable *places, Place key, const Fact *fact, Vocabulary vocabulary,
                                GString *template) {
    Span spans[SPAN_LIMIT];
    guint count =
        strpbrk(fact->name, "{*") ? 0 : name_find_ops(fact->name, vocabulary_has, &vocabulary, spans);
    Place *place = count ? g_hash_table_lookup(places, &key) : NULL;
    if (count > 0 && place == NULL) {
        place = g_memdup2(&key, sizeof key);
        place->facts = g_ptr_array_new();
        place->templates =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
        g_hash_table_add(places, place);
    }
    for (guint i = 0; i < count; i++) {
        append_prefix(g_string_truncate(template, 0), fact, spans[i]);
        append_suffix(g_string_append(template, "{op}"), fact, spans[i]);
        GHashTable *ops = g_hash_table_lookup(place->templates, template->str);
        if (ops == NULL)
            g_hash_table_insert(place->templates, g_strdup(template->str),
                                ops = g_hash_table_new(NULL, NULL));
        g_hash_table_add(ops, (gpointer)vocabulary_find(vocabulary, fact->name + spans[i].start,
                                                        spans[i].end - spans[i].start));
    }
    return count > 0;
}

// Beside "aten.relu", the same place may take "custom.swirl".
static void add_namespaces(Rule *rule, const Place *place) {
    const char *rest = rule->names[0] + strcspn(rule->names[0], ".:");
    gboolean has_namespace = g_str_equal(rest, ".{op}") || g_str_equal(rest, "::{op}");
    for (guint i = 0;
         has_namespace && i < place->facts->len && g_strv_length(rule->names) < TEMPLATES_PER_KIND; i++) {
        const Fact *fact = place->facts->pdata[i];
        gsize length = strcspn(fact->name, ".:{*");
        g_autofree char *template = fact->quoted && fact->name[length] == *rest
                                        ? g_strdup_printf("%.*s%s", (int)length, fact->name, rest)
                                        : NULL;
        if (template != NULL && !g_strv_contains((const char *const *)rule->names, template))
            strv_append(&rule->names, template);
    }
}

static Group *group_at(const Place *place, const char *template, Vocabulary vocabulary) {
    Rule *rule = g_new0(Rule, 1);
    rule->fact = place->kind;
    rule->argument = (int)place->position;
    strv_append(&rule->names, template);
    add_namespaces(rule, place);
    if (kind_has_place(place->kind))
        strv_append(&rule->in, place->context);
    Group *group = group_new(rule);
    // Beside OP_RELU_FORWARD, the same place may take OP_RELU_BACKWARD, which is an op of its own.
    if (kind_has_place(place->kind) && (template[0] != '{' || place->kind == FACT_ARGUMENT) &&
        words_are(WORDS("forward"), strstr(template, "{op}") + strlen("{op}")))
        group_take_any_ending(group);
    group_take(group, place->facts, vocabulary);
    return group;
}

// The spelling of the container whose case holds the facts that `template` matches; or NULL.
static char *container_of(const Group *group, const Place *place, const char *template) {
    for (guint i = 0; i < place->facts->len; i++) {
        const Fact *fact = place->facts->pdata[i];
        Capture capture;
        if (fact->outer == NULL || !template_match(template, fact->name, &capture))
            continue;
        for (guint j = 0; j < group->clues->len; j++) {
            const Clue *clue = &g_array_index(group->clues, Clue, j);
            if (clue->fact->site.node == fact->outer && spelling_is_container(clue->spelling))
                return g_strdup(clue->spelling);
        }
    }
    return NULL;
}

static int more_ops_first(gconstpointer left, gconstpointer right, gpointer templates) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int difference = (int)g_hash_table_size(g_hash_table_lookup(templates, b)) -
                     (int)g_hash_table_size(g_hash_table_lookup(templates, a));
    difference = difference ? difference : (int)strlen(a) - (int)strlen(b);
    return difference ? difference : strcmp(a, b);
}

static GPtrArray *ranked_templates(const Place *place, guint least) {
    GPtrArray *ranked = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer template, ops;
    for (g_hash_table_iter_init(&iterator, place->templates);
         g_hash_table_iter_next(&iterator, &template, &ops);) {
        if (g_hash_table_size(ops) >= least)
            g_ptr_array_add(ranked, template);
    }
    g_ptr_array_sort_with_data(ranked, more_ops_first, place->templates);
    return ranked;
}

// Of `OP_{op}` and `OP_{op}_BACK`, the second only finds a part of what the first does.
static gboolean is_covered(const GPtrArray *groups, guint first, const char *template) {
    g_autoptr(GString) example = g_string_new(template);
    g_string_replace(example, "{op}", "Op", 1);
    g_string_replace(example, "{dtype}", "f32", 0);
    for (guint i = first; i < groups->len; i++) {
        Capture capture;
        for (char **name = ((const Group *)groups->pdata[i])->rule->names; *name != NULL; name++) {
            if (template_match(*name, example->str, &capture) && (**name != '{' || !strchr(template, ':')))
                return TRUE;
        }
    }
    return FALSE;
}

// Joins the cases that stand under a container, such as UNARY, to the group that holds the container.
static gboolean join_nested(GPtrArray *groups, guint first, const Place *place, const char *template,
                            Vocabulary vocabulary) {
    for (guint i = first; place->kind == FACT_CASE && i < groups->len; i++) {
        Group *group = groups->pdata[i];
        g_autofree char *container = container_of(group, place, template);
        if (container != NULL) {
            strv_append(&group->rule->names, template);
            strv_append(&group->rule->except, container);
            group_take(group, place->facts, vocabulary);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_nested(const Place *place, const char *template) {
    for (guint i = 0; i < place->facts->len; i++) {
        const Fact *fact = place->facts->pdata[i];
        Capture capture;
        if (fact->outer == NULL && template_match(template, fact->name, &capture))
            return FALSE;
    }
    return TRUE;
}

static void add_groups(GPtrArray *groups, const Place *place, Vocabulary vocabulary, guint least) {
    // However large the backend, a table of objects may have only one op that the catalogue knows.
    if (place->kind == FACT_ENTRY && fact_makes_object(place->facts->pdata[0], NULL))
        least = 1;
    g_autoptr(GPtrArray) ranked =
        ranked_templates(place, kind_has_place(place->kind) ? least : MAX(least, 2));
    guint first = groups->len, limit = kind_has_place(place->kind) ? TEMPLATES_PER_PLACE : TEMPLATES_PER_KIND;
    g_autoptr(GPtrArray) nested = g_ptr_array_new();
    for (guint i = 0; i < MIN(ranked->len, TEMPLATES_PER_KIND) && groups->len - first < limit; i++) {
        if (kind_has_place(place->kind) && is_covered(groups, first, ranked->pdata[i]))
            continue;
        if (place->kind == FACT_CASE && is_nested(place, ranked->pdata[i]))
            g_ptr_array_add(nested, ranked->pdata[i]);
        else
            g_ptr_array_add(groups, group_at(place, ranked->pdata[i], vocabulary));
    }
    for (guint i = 0; i < nested->len; i++) {
        if (!is_covered(groups, first, nested->pdata[i]) &&
            !join_nested(groups, first, place, nested->pdata[i], vocabulary) && groups->len - first < limit)
            g_ptr_array_add(groups, group_at(place, nested->pdata[i], vocabulary));
    }
}

static void add_to_place(GHashTable *places, Place key, const Fact *fact, GPtrArray *order) {
    Place *place = g_hash_table_lookup(places, &key);
    if (place == NULL)
        return;
    if (place->facts->len == 0)
        g_ptr_array_add(order, place);
    g_ptr_array_add(place->facts, (gpointer)fact);
}

// The patterns, such as Create*Builder, that several callees or templates fit because each is named after an
// op.
static GArray *callee_families(const GPtrArray *order, Vocabulary vocabulary) {
    GArray *families = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < order->len; i++) {
        const Place *place = order->pdata[i];
        Span spans[SPAN_LIMIT];
        guint count = place->kind == FACT_ARGUMENT || place->kind == FACT_TEMPLATE
                          ? name_find_ops(place->context, vocabulary_has, &vocabulary, spans)
                          : 0;
        for (guint j = 0; j < count; j++) {
            Name pattern =
                name_printf("%.*s*%s", (int)spans[j].start, place->context, place->context + spans[j].end);
            gpointer key = (gpointer)name_printf("%u %u %s", place->kind, place->position, pattern);
            guint callees = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
            g_hash_table_insert(counts, key, GUINT_TO_POINTER(callees));
            Place family = {place->kind, place->position, pattern, NULL, NULL};
            if (callees == LEAST_CALLEES && pattern[1] != '\0')
                g_array_append_val(families, family);
        }
    }
    return families;
}

static void add_family(GHashTable *places, Place family, const GPtrArray *files, Vocabulary vocabulary,
                       GPtrArray *order) {
    g_autoptr(GString) template = g_string_sized_new(TEMPLATE_SIZE);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        const GArray *facts = files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            if (fact->kind != family.kind || fact->position != family.position || fact->declared ||
                !pattern_match(family.context, fact->context))
                continue;
            g_ptr_array_add(members, (gpointer)fact);
            count_templates(places, family, fact, vocabulary, template);
        }
    }
    for (guint i = 0; i < members->len; i++)
        add_to_place(places, family, members->pdata[i], order);
}

GPtrArray *groups_find(const GPtrArray *files, Vocabulary vocabulary, guint least) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(place_hash, place_equal, place_free, NULL);
    g_autoptr(GString) template = g_string_sized_new(TEMPLATE_SIZE);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) opless = g_hash_table_new(NULL, NULL); // most names recur
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < files->len; i++) {
            const GArray *facts = files->pdata[i];
            for (guint j = 0; j < facts->len; j++) {
                const Fact *fact = &g_array_index(facts, Fact, j);
                if (fact->declared)
                    continue;
                if (pass == 1)
                    add_to_place(places, place_key(fact), fact, order);
                else if (!g_hash_table_contains(opless, fact->name) &&
                         !count_templates(places, place_key(fact), fact, vocabulary, template))
                    g_hash_table_add(opless, (gpointer)fact->name);
            }
        }
    }
    g_autoptr(GArray) families = callee_families(order, vocabulary);
    for (guint i = 0; i < MIN(families->len, TEMPLATES_PER_KIND); i++)
        add_family(places, g_array_index(families, Place, i), files, vocabulary, order);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    for (guint i = 0; i < order->len; i++)
        add_groups(groups, order->pdata[i], vocabulary, least);
    for (guint i = groups->len; i-- > 0;) {
        Group *group = groups->pdata[i];
        group->rule->id = rule_describe(group->rule);
        if (group->known == 0)
            g_ptr_array_remove_index_fast(groups, i);
    }
    return groups;
}
