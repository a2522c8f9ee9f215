#include "matrix/query.h"

#include "catalog/name.h"
#include "logic/phrases.h"

#include <string.h>

const Evidence *cell_best(const Cell *cell) {
    return cell->evidence->len > 0 ? &g_array_index(cell->evidence, Evidence, 0) : NULL;
}

const Test *row_running_test(const Row *row) {
    for (guint i = 0; row != NULL && i < row->tests->len; i++) {
        const Test *test = &g_array_index(row->tests, Test, i);
        if (test->status != TEST_SKIPPED && !test->traits_only)
            return test;
    }
    return NULL;
}

gboolean row_works_anywhere(const Row *row) {
    for (guint i = 0; i < row->cells->len; i++)
        if (status_works(((Cell *)row->cells->pdata[i])->status))
            return TRUE;
    return FALSE;
}

static const char *cell_spelling(const Cell *cell) {
    const Evidence *best = cell != NULL ? cell_best(cell) : NULL;
    return best != NULL && *best->spelling != '\0' ? best->spelling : NULL;
}

const char *row_spelling(const Row *row, const Cell *cell) {
    if (cell_spelling(cell) != NULL)
        return cell_spelling(cell);
    const char *commonest = row->spellings->len > 0 ? row->spellings->pdata[0] : row->name;
    for (guint i = 0, most = 0; i < row->cells->len; i++) {
        const char *spelling = cell_spelling(row->cells->pdata[i]);
        guint count = 0;
        for (guint j = i; spelling != NULL && j < row->cells->len; j++)
            count += g_strcmp0(spelling, cell_spelling(row->cells->pdata[j])) == 0;
        commonest = count > most ? spelling : commonest;
        most = MAX(most, count);
    }
    return commonest;
}

gboolean spellings_are_alike(const char *a, const char *b) {
    char folded_a[NAME_SIZE], folded_b[NAME_SIZE];
    return g_str_equal(a, b) || (name_fold(a, strlen(a), folded_a) && name_fold(b, strlen(b), folded_b) &&
                                 g_str_equal(folded_a, folded_b));
}

const char *limit_sentence(Logic *logic, const Cell *cell, const Limit *limit) {
    Cond apart = cell->when == COND_FALSE
                     ? limit->when
                     : logic_simplify(logic, limit->when, logic_or(logic, cell->when, limit->when));
    return logic_sentence(logic, logic_take_overflow(logic) || apart == COND_TRUE ? limit->when : apart);
}

char *diagnostic_describe(const Diagnostic *diagnostic) {
    if (*diagnostic->file == '\0')
        return g_strdup(diagnostic->message);
    if (diagnostic->line == 0)
        return g_strdup_printf("%s: %s", diagnostic->file, diagnostic->message);
    return g_strdup_printf("%s:%d: %s", diagnostic->file, diagnostic->line, diagnostic->message);
}

char *waiver_describe_unneeded(const Waiver *waiver) {
    return g_strdup_printf("the waiver of %s for %s%s%s is no longer needed",
                           waiver->finding ? waiver->finding : "the gap", waiver->op,
                           waiver->backend ? " in " : "", waiver->backend ? waiver->backend : "");
}
