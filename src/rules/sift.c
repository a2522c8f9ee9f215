#include "rules/sift.h"

#include "rules/lookup.h"

#include <string.h>

enum { GLUED_LEAST = 5, MANY_OPS = 8, SUBJECT_LIMIT = 60 };

static gboolean is_known(Vocabulary vocabulary, const char *name) {
    return vocabulary_find(vocabulary, name, strlen(name)) != NULL;
}

static gboolean is_quoted_case(const Fact *fact) {
    return fact->kind == FACT_CASE && fact->quoted && fact->name != NULL;
}

// Strings such as "uabs" and "uexp" are the ops' names after one letter, with nothing to mark where that
// ends.
static void split_glued_letter(Fact *facts, guint count, Vocabulary vocabulary) {
    guint glued = 0, cases = 0;
    char letter = '\0';
    for (guint i = 0; i < count; i++) {
        if (!is_quoted_case(&facts[i]))
            continue;
        if (cases++ == 0)
            letter = facts[i].name[0];
        if (facts[i].name[0] != letter || is_known(vocabulary, facts[i].name))
            return;
        glued += is_known(vocabulary, facts[i].name + 1);
    }
    for (guint i = 0; glued >= GLUED_LEAST && 2 * glued > cases && i < count; i++) {
        if (is_quoted_case(&facts[i]))
            facts[i].name = name_printf("%c::%s", letter, facts[i].name + 1);
    }
}

// What the constant is compared with, as a text.
static Name subject_of(const Fact *fact) {
    const Node *side = fact->site.node->parent->kind == IR_LIST ? fact->site.node->parent : fact->site.node;
    const Node *test = side->parent;
    const Node *subject = fact->block               ? fact->block->kids[0]
                          : test->kind == IR_BINARY ? test->kids[test->kids[0] == side]
                                                    : test;
    g_autofree char *text = ir_quote(subject, SUBJECT_LIMIT);
    return name_of(text);
}

// A function compares one thing with ops. What it compares others with are types and modes.
static void drop_modes(Fact *facts, guint count, Vocabulary vocabulary) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autofree Name *subjects = g_new0(Name, count);
    guint most = 0;
    for (guint i = 0; i < count; i++) {
        subjects[i] = is_quoted_case(&facts[i]) ? subject_of(&facts[i]) : NULL;
        if (subjects[i] == NULL || !is_known(vocabulary, name_unqualified(facts[i].name)))
            continue;
        guint ops = GPOINTER_TO_UINT(g_hash_table_lookup(known, subjects[i])) + 1;
        g_hash_table_insert(known, (gpointer)subjects[i], GUINT_TO_POINTER(ops));
        most = MAX(most, ops);
    }
    for (guint i = 0; most >= MANY_OPS && i < count; i++) {
        if (facts[i].kind == FACT_CASE && !facts[i].quoted && facts[i].outer == NULL &&
            !is_known(vocabulary, name_unqualified(facts[i].name)))
            facts[i].name = NULL;
    }
    for (guint i = 0; i < count; i++) {
        if (subjects[i] != NULL && 3 * GPOINTER_TO_UINT(g_hash_table_lookup(known, subjects[i])) < most)
            facts[i].name = NULL;
    }
}

static gboolean is_private(const Fact *fact) {
    return fact->kind == FACT_FUNCTION && fact->site.node->name[0] == '_';
}

// Where public functions are named after ops, private ones are their helpers.
static void drop_private(GArray *facts, Vocabulary vocabulary) {
    guint counts[2] = {0, 0};
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        counts[is_private(fact)] +=
            fact->kind == FACT_FUNCTION && is_known(vocabulary, fact->site.node->name);
    }
    for (guint i = 0; counts[FALSE] >= counts[TRUE] && i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        fact->name = is_private(fact) ? NULL : fact->name;
    }
}

// Where the functions for ops start with a capital, or stand outside classes, the others are helpers.
static void drop_unlike(GArray *facts, Vocabulary vocabulary) {
    guint known = 0, capitals = 0, methods = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        if (fact->kind == FACT_FUNCTION && fact->name != NULL &&
            is_known(vocabulary, fact->site.node->name)) {
            known++;
            capitals += g_ascii_isupper(fact->site.node->name[0]) != 0;
            methods += class_holding(fact->site.node) != NULL;
        }
    }
    for (guint i = 0; i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        const Node *function = fact->site.node,
                   *class = fact->kind == FACT_FUNCTION ? class_holding(function) : NULL;
        if (fact->kind == FACT_FUNCTION &&
            (g_str_has_prefix(function->name, "__") || (class != NULL && class->name == function->name) ||
             (known >= MANY_OPS && ((10 * capitals > 9 * known && !g_ascii_isupper(function->name[0])) ||
                                    (methods == 0 && class != NULL)))))
            fact->name = NULL;
    }
}

void facts_sift(GArray *facts, Vocabulary vocabulary) {
    Fact *all = (Fact *)facts->data;
    for (guint first = 0, end = 0; first < facts->len; first = end) {
        while (end < facts->len && all[end].function == all[first].function)
            end++;
        split_glued_letter(all + first, end - first, vocabulary);
        drop_modes(all + first, end - first, vocabulary);
    }
    drop_private(facts, vocabulary);
    drop_unlike(facts, vocabulary);
    guint kept = 0;
    for (guint i = 0; i < facts->len; i++) {

        if (all[i].name != NULL)
            all[kept++] = all[i];
    }
    g_array_set_size(facts, kept);
}
