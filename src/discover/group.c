#include "discover/group.h"

#include "catalog/name.h"
#include "rules/split.h"
#include "rules/words.h"

#include <string.h>

enum { SAMPLE = 24 };

Group *group_new(Rule *rule) {
    Group *group = g_new0(Group, 1);
    group->rule = rule;
    group->clues = clues_new();
    group->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return group;
}

void group_free(Group *group) {
    rule_free(group->rule);
    g_array_unref(group->clues);
    g_hash_table_unref(group->spellings);
    g_free(group);
}

void group_take(Group *group, const GPtrArray *facts, Vocabulary vocabulary) {
    g_array_set_size(group->clues, 0);
    g_hash_table_remove_all(group->spellings);
    group->known = 0;
    for (guint i = 0; i < facts->len; i++)
        clues_add(group->rule, facts->pdata[i], vocabulary, group->clues);
    clues_sift_nested(group->clues);
    g_autoptr(GArray) all = g_steal_pointer(&group->clues);
    group->clues = clues_new();
    for (guint i = 0; i < all->len; i++) {
        Clue *clue = &g_array_index(all, Clue, i);
        char folded[NAME_SIZE];
        if (clue->discarded != NULL || !name_fold(clue->spelling, strlen(clue->spelling), folded))
            continue;
        gboolean known = vocabulary_has(folded, &vocabulary);
        group->known +=
            g_hash_table_insert(group->spellings, g_strdup(folded), GINT_TO_POINTER(known)) && known;
        g_array_append_val(group->clues, *clue);
        clue->spelling = NULL;
    }
    group->familiar = group->known;
}

Group *group_of_rule(Rule *rule, const GPtrArray *files, Vocabulary vocabulary) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        const GArray *facts = files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            Fact *fact = &g_array_index(facts, Fact, j);
            if (fact->kind == rule->fact && !fact->declared)
                g_ptr_array_add(candidates, fact);
        }
    }
    Group *group = group_new(rule);
    group_take(group, candidates, vocabulary);
    return group;
}

const char *group_template(const Group *group) {
    return group->rule->names[0];
}

const char *group_context(const Group *group) {
    return group->rule->in ? group->rule->in[0] : "";
}

gboolean group_is_bare(const Group *group) {
    return g_str_equal(group_template(group), "{op}");
}

gboolean groups_share_template(const Group *a, const Group *b) {
    for (char **name = a->rule->names; *name != NULL; name++) {
        if (g_strv_contains((const char *const *)b->rule->names, *name))
            return TRUE;
    }
    return FALSE;
}

gboolean groups_share_call(const Group *group, const Group *other) {
    const Fact *first = group_fact(group, 0);
    for (guint i = 0; i < other->clues->len; i++) {
        const Fact *fact = group_fact(other, i);
        if (fact_file(fact) == fact_file(first) && fact->at->line == first->at->line)
            return TRUE;
    }
    return FALSE;
}

guint group_stride(const Group *group) {
    return group->clues->len / SAMPLE + 1;
}

double group_share(const Group *group, gboolean (*test)(const Fact *fact, const void *context),
                   const void *context) {
    guint passed = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += group_stride(group), tried++)
        passed += test(group_fact(group, i), context);
    return (double)passed / MAX(tried, 1);
}

static gboolean is_claimed(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->claimed;
}

static gboolean is_claimed_or_general(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->claimed || fact->general;
}

gboolean group_is_claimed(const Group *group) {
    return group_share(group, is_claimed, NULL) > 0.25 &&
           group_share(group, is_claimed_or_general, NULL) > 0.8;
}

gboolean group_quotes_ops(const Group *group) {
    guint known = 0, quoted = 0;
    for (guint i = 0; i < group->clues->len; i++) {
        gboolean is_known = g_array_index(group->clues, Clue, i).is_known != FALSE;
        known += is_known;
        quoted += is_known && group_fact(group, i)->quoted;
    }
    return 5 * quoted > 4 * known;
}

double group_purity(const Group *group) {
    return (double)group->familiar / g_hash_table_size(group->spellings);
}

const Fact *group_fact(const Group *group, guint index) {
    return g_array_index(group->clues, Clue, index).fact;
}

guint group_overlap(const Group *group, GHashTable *spellings, gboolean known) {
    guint overlap = 0;
    GHashTableIter iterator;
    gpointer spelling, is_known;
    for (g_hash_table_iter_init(&iterator, group->spellings);
         g_hash_table_iter_next(&iterator, &spelling, &is_known);)
        overlap += (is_known || !known) && g_hash_table_contains(spellings, spelling);
    return overlap;
}

void group_add_spellings(const Group *group, GHashTable *spellings) {
    GHashTableIter iterator;
    gpointer spelling;
    for (g_hash_table_iter_init(&iterator, group->spellings);
         g_hash_table_iter_next(&iterator, &spelling, NULL);)
        g_hash_table_add(spellings, g_strdup(spelling));
}

void group_take_any_ending(Group *group) {
    const char *template = group_template(group);
    if (g_ascii_islower(template[0]) && g_str_equal(name_unqualified(template), "{op}") &&
        !group_fact(group, 0)->quoted)
        template = name_unqualified(template);
    g_autofree char *open = g_strndup(template, strstr(template, "{op}") + strlen("{op}") - template);
    if (!g_strv_contains((const char *const *)group->rule->names, open) && !strchr(template, ':'))
        strv_append(&group->rule->names, open);
}

void group_except(Group *group, const char *spelling) {
    if (group->rule->except == NULL || !g_strv_contains((const char *const *)group->rule->except, spelling))
        strv_append(&group->rule->except, spelling);
}

gboolean spelling_is_container(const char *spelling) {
    return words_are(WORDS("family_ops"), spelling);
}

void strv_append(char ***strings, const char *text) {
    guint length = *strings ? g_strv_length(*strings) : 0;
    *strings = g_renew(char *, *strings, length + 2);
    (*strings)[length] = g_strdup(text);
    (*strings)[length + 1] = NULL;
}
