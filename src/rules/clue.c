#include "rules/clue.h"

#include "catalog/name.h"
#include "base/words.h"

// Enumerators and labels that stand among ops and are none.
static const char SENTINELS[] =
    "done default count end last first invalid unknown undefined unsupported num "
    "numops maxenum maxvalue begin common base util utils helper helpers main registry internal types ops "
    "null nullptr init destroy deinit create free release name userdata";

const GPtrArray *vocabulary_find(Vocabulary vocabulary, const char *spelling, gsize length) {
    char folded[NAME_SIZE];
    return name_fold(spelling, length, folded)
               ? catalog_meanings(vocabulary.catalog, vocabulary.dialect, folded)
               : NULL;
}

const SourceFile *fact_file(const Fact *fact) {
    return unit_origin(fact->unit, fact->at);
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
static gboolean bounds_its_enum(const Clue *clue, gboolean is_known) {
    TokenRange item = clue->fact->row;
    if (clue->fact->kind != FACT_ENUMERATOR)
        return FALSE;
    gboolean is_last = item.end->kind == '}' || item.end[1].kind == '}';
    gboolean is_alias = item.end - item.begin == 3 && item.end[-1].kind == TOKEN_NAME;
    if (is_known)
        return (is_last || is_alias) && strlen(clue->spelling) == 3 &&
               words_in_string(clue->spelling, "min max");
    return is_last && words_in_string(clue->spelling, "max* cnt count num last end total size");
}

static const char *why_discarded(const Clue *clue, Vocabulary vocabulary) {
    char folded[NAME_SIZE];
    if (!name_fold(clue->spelling, strlen(clue->spelling), folded) || !g_ascii_isalpha(folded[0]))
        return "it is no name";
    if (clue->rule->except && clue->rule->except[0] &&
        patterns_match(clue->rule->except, clue->spelling, ':'))
        return "the rule excepts it";
    gboolean is_known = catalog_meanings(vocabulary.catalog, vocabulary.dialect, folded) != NULL;
    if (bounds_its_enum(clue, is_known))
        return "it only bounds its enum";
    if (is_known)
        return NULL;
    if (clue->rule->known_only)
        return "the rule takes only ops of the catalogue";
    return token_among(&(Token){.text = folded, .length = strlen(folded)}, SENTINELS) ? "it marks no op"
                                                                                      : NULL;
}

gboolean clues_add(const Rule *rule, const Fact *fact, Vocabulary vocabulary, GArray *clues) {
    Capture capture;
    if (!rule_match(rule, fact, &capture))
        return FALSE;
    Clue clue = {rule, fact, g_strndup(capture.op, capture.op_length), capture.dtype, NULL};
    clue.discarded = why_discarded(&clue, vocabulary);
    g_array_append_val(clues, clue);
    return TRUE;
}

void clues_find(const GPtrArray *rules, const SourceFile *file, Vocabulary vocabulary, GArray *clues) {
    g_autoptr(GPtrArray) applying = g_ptr_array_new();
    guint kinds = 0;
    for (guint i = 0; i < rules->len; i++) {
        Rule *rule = rules->pdata[i];
        if (rule->role != ROLE_SKIPS && patterns_match(rule->files, file->path, '/')) {
            g_ptr_array_add(applying, rule);
            kinds |= 1U << rule->fact;
        }
    }
    for (guint i = 0; file->unit != NULL && i < file->unit->facts->len; i++) {
        const Fact *fact = &g_array_index(file->unit->facts, Fact, i);
        for (guint j = 0; (kinds >> fact->kind & 1) && j < applying->len; j++) {
            if (clues_add(applying->pdata[j], fact, vocabulary, clues))
                break;
        }
    }
}

void clues_sift_nested(GArray *clues) {
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->fact->kind != FACT_CASE || clue->discarded != NULL)
            continue;
        if (g_hash_table_contains(labels, clue->fact->outer))
            clue->discarded = "it is inside another op's case";
        g_hash_table_add(labels, (gpointer)clue->fact->at);
    }
}
