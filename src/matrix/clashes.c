#include "matrix/clashes.h"

#include "catalog/name.h"

// The masks have a bit for each backend; past 64, backends share bits.
typedef struct {
    const char *spelling;
    const Op *op;
    guint64 registered;
    guint64 works;
} Use;

static void add_uses(const Survey *survey, guint index, GPtrArray *uses, GHashTable *by_name) {
    const BackendScan *backend = survey_backend(survey, index);
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        char folded[NAME_SIZE];
        if (clue->discarded != NULL || clue->rule->role != ROLE_IMPLEMENTS ||
            !name_fold(clue->spelling, strlen(clue->spelling), folded))
            continue;
        const GPtrArray *ops =
            catalog_meanings(backend->vocabulary.catalog, backend->vocabulary.dialect, folded);
        if (ops == NULL || ops->len > 1)
            continue;
        Use *use = g_hash_table_lookup(by_name, folded);
        if (use == NULL) {
            use = g_memdup2(&(Use){clue->spelling, ops->pdata[0], 0, 0}, sizeof *use);
            g_ptr_array_add(uses, use);
            g_hash_table_insert(by_name, g_strdup(folded), use);
        }
        use->registered |= (guint64)1 << index % 64;
        use->works |= (guint64)(g_array_index(backend->verdicts, Verdict, i).outcome == OUTCOME_WORKS)
                      << index % 64;
    }
}

GPtrArray *clashes_find(const Survey *survey) {
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < survey->backends->len; i++)
        add_uses(survey, i, uses, by_name);
    GPtrArray *rivals = g_ptr_array_new();
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = uses->pdata[i];
        gboolean has_rival = FALSE;
        for (guint j = 0; j < uses->len && !has_rival; j++) {
            const Use *other = uses->pdata[j];
            has_rival =
                other->op == use->op && (other->registered & use->registered) && other->works != use->works;
        }
        if (has_rival)
            g_ptr_array_add(rivals, (gpointer)use->spelling);
    }
    return rivals;
}
