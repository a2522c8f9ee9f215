#include "discover/oplist.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "discover/grouping.h"
#include "discover/modes.h"
#include "rules/words.h"

enum { LEAST_OPS = 3, PROBES = 12, CANDIDATE_LIMIT = 24, LIST_LIMIT = 4 };
static const double MOST = 0.6;

// Spread over the whole array, and long, so that few files hold them by chance.
static GPtrArray *choose_probes(const GPtrArray *spellings) {
    GPtrArray *probes = g_ptr_array_new();
    guint stride = spellings->len / PROBES + 1;
    for (guint i = 0; i < spellings->len; i += stride) {
        const char *longest = "";
        for (guint j = i; j < MIN(i + MIN(stride, 3), spellings->len); j++)
            longest = strlen(spellings->pdata[j]) > strlen(longest) ? spellings->pdata[j] : longest;
        g_ptr_array_add(probes, (gpointer)longest);
    }
    return probes;
}

static int shorter_first(gconstpointer left, gconstpointer right) {
    const SourceFile *a = *(SourceFile *const *)left, *b = *(SourceFile *const *)right;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : strcmp(a->path, b->path);
}

static GPtrArray *find_candidates(const GPtrArray *headers, const GPtrArray *spellings) {
    g_autoptr(GPtrArray) probes = choose_probes(spellings);
    GPtrArray *candidates = g_ptr_array_new();
    for (guint i = 0; i < headers->len; i++) {
        const SourceFile *file = headers->pdata[i];
        guint misses = 0, allowed = probes->len * 2 / 5;
        for (guint j = 0; file->text != NULL && j < probes->len && misses <= allowed; j++)
            misses += strstr(file->text, probes->pdata[j]) == NULL;
        if (file->text != NULL && misses <= allowed && !words_in(WORDS("test_files"), source_name(file)))
            g_ptr_array_add(candidates, (gpointer)file);
    }
    g_ptr_array_sort(candidates, shorter_first);
    g_ptr_array_set_size(candidates, (int)MIN(candidates->len, CANDIDATE_LIMIT));
    return candidates;
}

// How much a group of that kind is like a list; 0 where it is none.
static double list_weight(const Group *group) {
    const Fact *fact = group_fact(group, 0);
    if (fact->kind == FACT_ENUMERATOR)
        return 1;
    if (fact->kind == FACT_ARGUMENT && fact->in_macro && fact->function == NULL &&
        fact->site.expansion == NULL)
        return 0.95;
    return fact->kind == FACT_CLASS && fact->context[0] != '\0' ? 0.8 : 0;
}

static Group *best_list(const GPtrArray *groups, GHashTable *wanted, double least,
                        const SourceFile *only_in) {
    Group *best = NULL;
    double best_score = 0;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        guint overlap = group_overlap(group, wanted, FALSE), size = g_hash_table_size(group->spellings);
        gboolean fits = only_in
                            ? group->rule->fact == FACT_ENUMERATOR &&
                                  fact_unit(group_fact(group, 0))->file == only_in && overlap >= MOST * size
                            : overlap >= least && !names_modes(group_context(group));
        double score = list_weight(group) * (overlap + size / 1000.0);
        if (fits && !group->adopted && overlap >= LEAST_OPS && score > best_score) {
            best = group;
            best_score = score;
        }
    }
    return best;
}

// A header holds other classes too, and those that are ops share a few bases.
static void narrow_to_bases(Group *group, GHashTable *wanted) {
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    for (guint i = 0; i < group->clues->len; i++) {
        const Clue *clue = &g_array_index(group->clues, Clue, i);
        char folded[NAME_SIZE];
        if (name_fold(clue->spelling, strlen(clue->spelling), folded) &&
            g_hash_table_contains(wanted, folded))
            strings_add_once(bases, clue->fact->context);
    }
    for (guint i = 0; i < group->clues->len; i++) {
        const Clue *clue = &g_array_index(group->clues, Clue, i);
        if (strings_contain(bases, clue->fact->name))
            group_except(group, clue->spelling);
    }
    g_ptr_array_add(bases, NULL);
    group->rule->in = g_strdupv((char **)bases->pdata);
}

// A backend's registrations, and the classes that they name, list what it has and not what there is.
static gboolean is_a_backends_own(const Group *group, const GPtrArray *leaders) {
    const Fact *fact = group_fact(group, 0);
    for (guint i = 0; fact->kind != FACT_ENUMERATOR && i < leaders->len; i++) {
        const Group *leader = leaders->pdata[i];
        for (guint j = 0; j < leader->clues->len; j++) {
            if (fact_unit(group_fact(leader, j)) == fact_unit(fact))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean no_body(G_GNUC_UNUSED const Node *function, G_GNUC_UNUSED Name name,
                        G_GNUC_UNUSED const void *context) {
    return FALSE;
}

GPtrArray *oplist_discover(const Sources *sources, const GPtrArray *headers, const GPtrArray *spellings,
                           const GPtrArray *leaders, Vocabulary vocabulary, GPtrArray *facts) {
    // A backend's own extensions, which the catalogue lacks, are often outside the list too.
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < spellings->len; i++) {
        if (vocabulary_find(vocabulary, spellings->pdata[i], strlen(spellings->pdata[i])) != NULL)
            g_ptr_array_add(known, spellings->pdata[i]);
    }
    g_autoptr(GPtrArray) candidates =
        known->len >= LEAST_OPS ? find_candidates(headers, known) : g_ptr_array_new();
    sources_parse(sources, candidates);
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    GPtrArray *groups = groups_find(one, vocabulary, LEAST_OPS);
    for (guint i = 0; i < candidates->len; i++) {
        g_ptr_array_set_size(one, 0);
        g_ptr_array_add(one, facts_find(((const SourceFile *)candidates->pdata[i])->unit, no_body, NULL));
        g_ptr_array_add(facts, one->pdata[0]);
        g_ptr_array_extend_and_steal(groups, groups_find(one, vocabulary, LEAST_OPS));
    }
    for (guint i = groups->len; i-- > 0;) {
        if (is_a_backends_own(groups->pdata[i], leaders))
            g_ptr_array_remove_index(groups, i);
    }
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char folded[NAME_SIZE];
    for (guint i = 0; i < spellings->len; i++) {
        if (name_fold(spellings->pdata[i], strlen(spellings->pdata[i]), folded))
            g_hash_table_add(wanted, g_strdup(folded));
    }
    // The ops of a container, such as the unary ones, have an enum of their own beside the main one.
    const SourceFile *file = NULL;
    Group *list;
    for (int count = 0;
         count < LIST_LIMIT && (list = best_list(groups, wanted, MOST * known->len, file)) != NULL; count++) {
        file = fact_unit(group_fact(list, 0))->file;
        list->adopted = TRUE;
        list->why = "it names most of the ops that the backends do";
        list->rule->role = ROLE_LISTS;
        list->rule->files = g_strdupv((char *[]){file->path, NULL});
        if (list->rule->fact == FACT_CLASS)
            narrow_to_bases(list, wanted);
        GHashTableIter iterator;
        gpointer spelling;
        for (g_hash_table_iter_init(&iterator, list->spellings);
             g_hash_table_iter_next(&iterator, &spelling, NULL);)
            g_hash_table_remove(wanted, spelling);
    }
    return groups;
}
