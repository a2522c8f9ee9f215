#include "discover/strangers.h"

#include "catalog/dtype.h"
#include "catalog/name.h"
#include "rules/words.h"

#include <string.h>

enum { TELLING_OPS = 8 };

// Only the op list can tell add_scalar from add_generic; without one, only some endings are sure.
static gboolean is_variant(const Group *group, const char *spelling, GHashTable *listed) {
    char folded[NAME_SIZE];
    for (gsize at = strlen(spelling); at-- > 1;) {
        if (!name_word_starts(spelling, at) || !name_fold(spelling, at, folded) ||
            !g_hash_table_contains(group->spellings, folded))
            continue;
        if (g_hash_table_contains(listed, folded) || words_in(WORDS("versions"), spelling + at))
            return dtype_spelt(spelling + at, strlen(spelling + at)) == NULL;
    }
    return FALSE;
}

static gboolean is_known(const Group *group, const char *spelling) {
    char folded[NAME_SIZE];
    return name_fold(spelling, strlen(spelling), folded) && g_hash_table_lookup(group->spellings, folded);
}

static gboolean is_listed(GHashTable *listed, const char *spelling) {
    char folded[NAME_SIZE];
    return name_fold(spelling, strlen(spelling), folded) && g_hash_table_contains(listed, folded);
}

static Name result_of(const Fact *fact) {
    const Node *result =
        fact->kind == FACT_FUNCTION ? ir_last(ir_kid(fact->function, FUNCTION_RESULT)) : NULL;
    return result ? result->name : NULL;
}

// The types (Name) that the functions of its known ops return; NULL where they are too few to tell.
static GHashTable *usual_results(const Group *group) {
    GHashTable *results = group->known >= TELLING_OPS ? g_hash_table_new(NULL, NULL) : NULL;
    for (guint i = 0; results != NULL && i < group->clues->len; i++) {
        if (is_known(group, g_array_index(group->clues, Clue, i).spelling))
            g_hash_table_add(results, (gpointer)result_of(group_fact(group, i)));
    }
    return results;
}

// Whether most known ops have a function that starts with a capital. The others are then their helpers.
static gboolean ops_are_capitalised(const Group *group) {
    g_autoptr(GHashTable) capitalised = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; group->rule->fact == FACT_FUNCTION && i < group->clues->len; i++) {
        const Clue *clue = &g_array_index(group->clues, Clue, i);
        if (clue->is_known && g_ascii_isupper(clue->spelling[0]))
            g_hash_table_add(capitalised, clue->spelling);
    }
    return group->known >= TELLING_OPS && 4 * g_hash_table_size(capitalised) >= 3 * group->known;
}

// In create_context the op's place holds a verb, unless the template has one: Register_SET_ROWS is an op.
static gboolean is_plumbing(const Group *group, const char *spelling) {
    static const char *const KEYS[] = {"plumbing", NULL};
    const char *template = name_unqualified(group_template(group));
    return group->rule->fact == FACT_FUNCTION && strstr(template, "{op}") != NULL &&
           !words_in(WORDS("verbs"), template) && !words_in(WORDS("running"), template) &&
           words_mark(words_joined("discover", KEYS), spelling).first != 0;
}

// Where ops are strings, a constant in their place is a type or a layout.
static void except_constants(Group *group, GHashTable *listed) {
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < group->clues->len; i++) {
        if (group_fact(group, i)->quoted)
            g_hash_table_add(strings, g_array_index(group->clues, Clue, i).spelling);
    }
    for (guint i = 0; i < group->clues->len; i++) {
        const char *spelling = g_array_index(group->clues, Clue, i).spelling;
        if (!g_hash_table_contains(strings, spelling) && !is_known(group, spelling) &&
            !is_listed(listed, spelling))
            group_except(group, spelling);
    }
}

void strangers_except(Group *group, GHashTable *listed) {
    FactKind kind = group->rule->fact;
    if ((kind == FACT_CASE || kind == FACT_ARGUMENT) && group->known >= TELLING_OPS &&
        group_quotes_ops(group))
        except_constants(group, listed);
    if (kind != FACT_FUNCTION && kind != FACT_CLASS && kind != FACT_FILE)
        return;
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL), results = usual_results(group);
    // A list that lacks many of its known ops is not the list of these.
    gboolean is_whole = group_overlap(group, listed, TRUE) >= 0.9 * group->known;
    gboolean has_capitals = ops_are_capitalised(group);
    for (guint i = 0; i < group->clues->len; i++) {
        const char *spelling = g_array_index(group->clues, Clue, i).spelling;
        // The function that a family's kernels share is never registered itself.
        if (group->rule->role == ROLE_DEFINES && spelling_is_container(spelling))
            group_except(group, spelling);
        if (is_known(group, spelling) || is_listed(listed, spelling))
            continue;
        if (is_variant(group, spelling, is_whole ? listed : none) || is_plumbing(group, spelling) ||
            (has_capitals && g_ascii_islower(spelling[0])) || words_mark(WORDS("phases"), spelling).last ||
            (results != NULL && !g_hash_table_contains(results, result_of(group_fact(group, i)))))
            group_except(group, spelling);
    }
}
