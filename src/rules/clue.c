#include "rules/clue.h"

#include "catalog/name.h"
#include "rules/words.h"

#include <string.h>

enum { MANY_COMPARISONS = 5, SUBJECT_LIMIT = 80 };

const GPtrArray *vocabulary_find(Vocabulary vocabulary, const char *spelling, gsize length) {
    char folded[NAME_SIZE];
    return name_fold(spelling, length, folded)
               ? catalog_meanings(vocabulary.catalog, vocabulary.dialect, folded)
               : NULL;
}

static void clue_clear(gpointer clue) {
    g_free(((Clue *)clue)->spelling);
}

GArray *clues_new(void) {
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    g_array_set_clear_func(clues, clue_clear);
    return clues;
}

// The count that ends an enum, and the MIN and MAX that stand for its first and last.
static gboolean bounds_its_enum(const Clue *clue) {
    const Node *item = clue->fact->site.node;
    if (clue->fact->kind != FACT_ENUMERATOR)
        return FALSE;
    gboolean is_last = ir_kid(item->parent, item->parent->count - 1) == item;
    if (clue->is_known)
        return (is_last || lone_name(ir_kid(item, 1)) != NULL) &&
               words_are(WORDS("extremes"), clue->spelling);
    return is_last && words_in(WORDS("counts"), clue->spelling);
}

static const char *why_discarded(const Clue *clue) {
    char folded[NAME_SIZE];
    if (!name_fold(clue->spelling, strlen(clue->spelling), folded) || !g_ascii_isalpha(folded[0]))
        return "it is no name";
    if (clue->rule->except && clue->rule->except[0] &&
        patterns_match(clue->rule->except, clue->spelling, ':'))
        return "the rule excepts it";
    if (bounds_its_enum(clue))
        return "it only bounds its enum";
    if (clue->is_known)
        return NULL;
    if (clue->rule->known_only)
        return "the rule takes only ops of the catalogue";
    return !clue->fact->registers && words_are(WORDS("sentinels"), folded) ? "it marks no op" : NULL;
}

gboolean clues_add(const Rule *rule, const Fact *fact, Vocabulary vocabulary, GArray *clues) {
    Capture capture;
    if (!rule_match(rule, fact, &capture))
        return FALSE;
    Clue clue = {rule, fact, g_strndup(capture.op, capture.op_length), capture.dtype, FALSE, NULL};
    clue.is_known = vocabulary_find(vocabulary, capture.op, capture.op_length) != NULL;
    clue.discarded = why_discarded(&clue);
    g_array_append_val(clues, clue);
    return TRUE;
}

// Those of the rules that take facts from the file.
static GPtrArray *rules_for(const GPtrArray *rules, const SourceFile *file) {
    GPtrArray *applying = g_ptr_array_new();
    for (guint i = 0; i < rules->len; i++) {
        Rule *rule = rules->pdata[i];
        if (rule->role != ROLE_SKIPS && patterns_match(rule->files, file->path, '/'))
            g_ptr_array_add(applying, rule);
    }
    return applying;
}

static gboolean may_hold_match(const Node *function, Name name, const void *context) {
    const GPtrArray *rules = context;
    for (guint i = 0; i < rules->len; i++) {
        if (rule_reads_body(rules->pdata[i], function, name))
            return TRUE;
    }
    return FALSE;
}

GArray *facts_for_rules(const GPtrArray *rules, const SourceFile *file) {
    g_autoptr(GPtrArray) applying = rules_for(rules, file);
    return facts_find(applying->len ? file->unit : NULL, may_hold_match, applying);
}

void clues_find(const GPtrArray *rules, const GArray *facts, Vocabulary vocabulary, GArray *clues) {
    if (facts->len == 0)
        return;
    g_autoptr(GPtrArray) applying = rules_for(rules, fact_unit(&g_array_index(facts, Fact, 0))->file);
    guint kinds = 0;
    for (guint i = 0; i < applying->len; i++)
        kinds |= 1U << ((const Rule *)applying->pdata[i])->fact;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        for (guint j = 0; (kinds >> fact->kind & 1) && j < applying->len; j++) {
            if (clues_add(applying->pdata[j], fact, vocabulary, clues))
                break;
        }
    }
}

static gboolean is_impl(const Fact *fact) {
    return fact->kind == FACT_FUNCTION && g_str_has_suffix(fact->name, "Impl");
}

// Where AddRelu stands beside AddReluImpl, all names of that form are helpers.
static void sift_helpers(GArray *clues) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < clues->len; i++) {
        if (g_array_index(clues, Clue, i).fact->kind == FACT_FUNCTION)
            g_hash_table_add(functions, (gpointer)g_array_index(clues, Clue, i).fact->name);
    }
    gboolean has_helpers = FALSE;
    for (guint i = 0; i < clues->len && !has_helpers; i++) {
        const Fact *fact = g_array_index(clues, Clue, i).fact;
        has_helpers =
            is_impl(fact) &&
            g_hash_table_contains(functions, name_intern(fact->name, strlen(fact->name) - strlen("Impl")));
    }
    for (guint i = 0; has_helpers && i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->discarded == NULL && is_impl(clue->fact) && g_str_has_suffix(clue->spelling, "Impl"))
            clue->discarded = "it is the helper of another match";
    }
}

// The `run` of table[OP].run = f; or NULL.
static Name field_of(const Fact *fact) {
    const Node *row = fact->site.row;
    return fact->kind == FACT_ENTRY && row != NULL && row->kind == IR_ASSIGN &&
                   row->kids[0]->kind == IR_MEMBER && row->kids[0] != fact->site.node
               ? row->kids[0]->name
               : NULL;
}

// Where a table has a field for the kernel, one for its cost or its shape implements nothing.
static void sift_side_fields(GArray *clues) {
    gboolean has_kernel_field = FALSE;
    for (guint i = 0; i < clues->len && !has_kernel_field; i++)
        has_kernel_field = words_in(WORDS("running"), field_of(g_array_index(clues, Clue, i).fact));
    for (guint i = 0; has_kernel_field && i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        Name field = field_of(clue->fact);
        if (field != NULL && clue->discarded == NULL && !words_in(WORDS("running"), field) &&
            (words_in(WORDS("side_fields"), field) || words_in(WORDS("looking_alike"), field) ||
             words_in(WORDS("checking"), field)))
            clue->discarded = "it fills a field beside the kernel's";
    }
}

// What a string is compared with, as written; NULL for any other clue.
static Name subject_of(const Clue *clue) {
    const Node *string = clue->fact->site.node, *around = string->parent;
    if (clue->fact->kind != FACT_CASE || !clue->fact->quoted || clue->fact->block != NULL ||
        (around->kind != IR_BINARY && around->kind != IR_CALL))
        return NULL;
    guint index = around->kind == IR_CALL && around->count > 2;
    g_autofree char *text = ir_quote(around->kids[index + (around->kids[index] == string)], SUBJECT_LIMIT);
    return name_of(text);
}

// A function that compares the op's name with many strings also compares attributes' names and values.
static void sift_other_subjects(Clue *clues, guint count) {
    g_autoptr(GHashTable) ops = count >= MANY_COMPARISONS ? g_hash_table_new(NULL, NULL) : NULL;
    guint most = 0;
    for (guint i = 0; ops != NULL && i < count; i++) {
        gpointer subject = clues[i].is_known ? (gpointer)subject_of(&clues[i]) : NULL;
        guint known = subject ? GPOINTER_TO_UINT(g_hash_table_lookup(ops, subject)) + 1 : 0;
        g_hash_table_insert(ops, subject, GUINT_TO_POINTER(known));
        most = MAX(most, known);
    }
    for (guint i = 0; most >= MANY_COMPARISONS && i < count; i++) {
        Name subject = clues[i].discarded ? NULL : subject_of(&clues[i]);
        if (subject != NULL && !clues[i].is_known &&
            10 * GPOINTER_TO_UINT(g_hash_table_lookup(ops, subject)) < most)
            clues[i].discarded = "it is compared with something other than the op";
    }
}

// Where most calls of one kind name this backend, the others are for devices that the scan leaves out.
static void sift_unclaimed(GArray *clues) {
    g_autoptr(GHashTable) leads = NULL; // a context -> by how many the claimed are the most
    for (guint i = 0; leads == NULL && i < clues->len; i++)
        leads = g_array_index(clues, Clue, i).fact->claimed ? g_hash_table_new(NULL, NULL) : NULL;
    for (guint i = 0; leads != NULL && i < clues->len; i++) {
        const Fact *fact = g_array_index(clues, Clue, i).fact;
        int lead = GPOINTER_TO_INT(g_hash_table_lookup(leads, fact->context)) + (fact->claimed ? 1 : -1);
        g_hash_table_insert(leads, (gpointer)fact->context, GINT_TO_POINTER(lead));
    }
    for (guint i = 0; leads != NULL && i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->discarded == NULL && clue->fact->kind == FACT_ARGUMENT && !clue->fact->claimed &&
            !clue->fact->general && GPOINTER_TO_INT(g_hash_table_lookup(leads, clue->fact->context)) > 0)
            clue->discarded = "it is registered for another device";
    }
}

void clues_sift_nested(GArray *clues) {
    sift_unclaimed(clues);
    sift_helpers(clues);
    sift_side_fields(clues);
    for (guint first = 0, end; first < clues->len; first = end) {
        const Node *function = g_array_index(clues, Clue, first).fact->function;
        for (end = first + 1; end < clues->len && g_array_index(clues, Clue, end).fact->function == function;)
            end++;
        sift_other_subjects(&g_array_index(clues, Clue, first), end - first);
    }
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->fact->kind != FACT_CASE || clue->discarded != NULL)
            continue;
        if (g_hash_table_contains(labels, clue->fact->outer))
            clue->discarded = "it is inside another op's case";
        g_hash_table_add(labels, (gpointer)clue->fact->site.node);
    }
}
