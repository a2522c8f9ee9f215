#include "matrix/query.h"

#include "base/choose.h"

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

int dtypes_compare(const void *a, const void *b) {
    static const char *const ORDER[] = {"f16", "bf16", "f32", "f64", "i8",   "i16", "i32", "i64",
                                        "u8",  "u16",  "u32", "u64", "bool", "q8",  "qs8", NULL};
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    guint first_rank = choice_index(first, ORDER), second_rank = choice_index(second, ORDER); // -1 ranks last
    return first_rank == second_rank ? strcmp(first, second) : first_rank < second_rank ? -1 : 1;
}
