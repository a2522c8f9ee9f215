#include "project/halves.h"

enum { LEAST_IDLE = 5 };

// The spellings, which are borrowed, of the kernels with that outcome.
static GHashTable *kernels_that(const BackendScan *backend, Outcome outcome) {
    GHashTable *spellings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->discarded == NULL && clue->rule->role == ROLE_IMPLEMENTS &&
            g_array_index(backend->verdicts, Verdict, i).outcome == outcome)
            g_hash_table_add(spellings, clue->spelling);
    }
    return spellings;
}

static gboolean runs_nearly_all(const BackendScan *backend, GHashTable *spellings) {
    g_autoptr(GHashTable) working = kernels_that(backend, OUTCOME_WORKS);
    guint count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, spellings);
    for (gpointer spelling; g_hash_table_iter_next(&each, &spelling, NULL);)
        count += g_hash_table_contains(working, spelling);
    return 10 * count >= 9 * g_hash_table_size(spellings);
}

static gboolean includes_files_of(const BackendScan *user, const BackendScan *used) {
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < used->plan->files->len; i++)
        g_hash_table_add(files, used->plan->files->pdata[i]);
    for (guint i = 0; i < user->plan->files->len; i++) {
        const Unit *unit = ((const SourceFile *)user->plan->files->pdata[i])->unit;
        for (guint j = 0; unit != NULL && j < unit->includes->len; j++) {
            if (g_hash_table_contains(
                    files, sources_find_include(user->sources, unit->file, unit->includes->pdata[j])))
                return TRUE;
        }
    }
    return FALSE;
}

// Members of one folder are rivals, and the empty kernels of one of them are stubs.
static gboolean are_siblings(const BackendScan *a, const BackendScan *b) {
    g_autofree char *left = g_path_get_dirname(a->plan->paths->pdata[0]);
    g_autofree char *right = g_path_get_dirname(b->plan->paths->pdata[0]);
    return g_str_equal(left, right);
}

gboolean halves_find(const Survey *survey, guint index, guint *other) {
    const BackendScan *device = survey_backend(survey, index);
    g_autoptr(GHashTable) idle = kernels_that(device, OUTCOME_IDLE);
    if (g_hash_table_size(idle) < LEAST_IDLE || 3 * g_hash_table_size(idle) < backend_op_count(device))
        return FALSE;
    guint count = 0;
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *builder = survey_backend(survey, i);
        if (!are_siblings(device, builder) && runs_nearly_all(builder, idle) &&
            includes_files_of(builder, device) && !includes_files_of(device, builder)) {
            *other = i;
            count++;
        }
    }
    return count == 1;
}
