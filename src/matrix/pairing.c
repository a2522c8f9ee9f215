#include "matrix/pairing.h"

#include "base/strings.h"
#include "matrix/query.h"

// One backend's cells in one report; `index` is -1 where the report lacks it.
typedef struct {
    const Report *report;
    int index;
} Column;

static const Backend *backend_of(Column column) {
    return column.index >= 0 ? column.report->backends->pdata[column.index] : NULL;
}

static const Cell *cell_of(Column column, const Row *row) {
    return row != NULL && column.index >= 0 ? row->cells->pdata[column.index] : NULL;
}

static gboolean has_when(const Report *report) {
    for (guint i = 0; i < report->rows->len; i++) {
        const Row *row = report->rows->pdata[i];
        for (guint j = 0; j < row->cells->len; j++)
            if (((Cell *)row->cells->pdata[j])->has_when)
                return TRUE;
    }
    return FALSE;
}

static gboolean share_spelling(const Cell *a, const Cell *b) {
    for (guint i = 0; a != NULL && b != NULL && i < a->evidence->len; i++)
        for (guint j = 0; j < b->evidence->len; j++)
            if (spellings_are_alike(g_array_index(a->evidence, Evidence, i).spelling,
                                    g_array_index(b->evidence, Evidence, j).spelling))
                return TRUE;
    return FALSE;
}

// The rows of `to` that have the spelling of `cell`, and did not have it under their own name in `from`.
static GPtrArray *rows_spelt_as(const Cell *cell, Column from, Column to) {
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; cell != NULL && cell->evidence->len > 0 && i < to.report->rows->len; i++) {
        const Row *row = to.report->rows->pdata[i];
        if (share_spelling(cell, cell_of(to, row)) &&
            !share_spelling(cell_of(from, report_find_row(from.report, row->name)), cell_of(to, row)))
            g_ptr_array_add(rows, (Row *)row);
    }
    return rows;
}

// Where a row's own name no longer has its spelling, the best of those that have; but two names that an older
// reader kept apart may now be one.
static const Row *follow_spelling(CellPair *pair, Column old, Column new, const Row *named) {
    g_autoptr(GPtrArray) rows = rows_spelt_as(pair->was, old, new);
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_extend(pair->dtypes_elsewhere, cell_of(new, rows->pdata[i])->dtypes, NULL, NULL);
    if (pair->was == NULL || pair->was->evidence->len == 0 || share_spelling(pair->was, cell_of(new, named)))
        return named;
    const Row *best = NULL;
    for (guint i = 0; i < new.report->rows->len; i++) {
        const Row *row = new.report->rows->pdata[i];
        const Cell *cell = cell_of(new, row);
        if (!share_spelling(pair->was, cell) || (best != NULL && cell->status >= cell_of(new, best)->status))
            continue;
        // Ops of one family share a spelling, and a sibling that both reports have is not this op.
        if (!share_spelling(pair->was, cell_of(old, report_find_row(old.report, row->name))))
            best = row;
    }
    if (best != NULL)
        return best;
    // Its name may now stand for what was another op.
    g_autoptr(GPtrArray) rivals = rows_spelt_as(cell_of(new, named), new, old);
    return rivals->len == 0 ? named : NULL;
}

static CellPair pair_of(Column old, Column new, const char *op) {
    return (CellPair){op, op, backend_of(old), backend_of(new), .dtypes_elsewhere = g_ptr_array_new()};
}

static void pair_columns(Pairing *pairing, Column old, Column new) {
    g_array_append_vals(pairing->backends, &(BackendPair){backend_of(old), backend_of(new)}, 1);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    // Those with evidence go first, as they may take a row from one that had only its name.
    for (int has_evidence = TRUE; has_evidence >= FALSE && old.index >= 0; has_evidence--) {
        for (guint i = 0; i < old.report->rows->len; i++) {
            const Row *was = old.report->rows->pdata[i], *is = report_find_row(new.report, was->name);
            if ((cell_of(old, was)->evidence->len > 0) != has_evidence ||
                (!has_evidence && g_hash_table_contains(paired, is) &&
                 !status_works(cell_of(old, was)->status)))
                continue;
            CellPair pair = pair_of(old, new, was->name);
            pair.was = cell_of(old, was);
            if (pairing->is_from_older_reader && new.index >= 0)
                is = follow_spelling(&pair, old, new, is);
            pair.is = cell_of(new, is);
            if (is != NULL) {
                pair.op = is->name;
                g_hash_table_add(paired, (Row *)is);
            }
            g_array_append_val(pairing->cells, pair);
        }
    }
    for (guint i = 0; i < new.report->rows->len &&new.index >= 0; i++) {
        const Row *is = new.report->rows->pdata[i];
        if (g_hash_table_contains(paired, is))
            continue;
        CellPair pair = pair_of(old, new, is->name);
        pair.is = cell_of(new, is);
        g_array_append_val(pairing->cells, pair);
    }
}

static char *test_key(const Test *test) {
    return g_strjoin("\n", test->file, test->symbol, NULL);
}

static void note_running(Pairing *pairing, const GArray *tests) {
    for (guint i = 0; i < tests->len; i++)
        if (g_array_index(tests, Test, i).status != TEST_SKIPPED)
            g_hash_table_add(pairing->running_tests, test_key(&g_array_index(tests, Test, i)));
}

static void pair_clear(void *pair) {
    g_ptr_array_unref(((CellPair *)pair)->dtypes_elsewhere);
}

static gboolean are_lone(const Pairing *pairing) {
    return pairing->before->backends->len == 1 && pairing->after->backends->len == 1;
}

Pairing *pairing_new(const Report *before, const Report *after) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){
        .before = before,
        .after = after,
        .is_from_older_reader = !has_when(before) && has_when(after),
        .backends = g_array_new(FALSE, FALSE, sizeof(BackendPair)),
        .cells = g_array_new(FALSE, FALSE, sizeof(CellPair)),
        .running_tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_array_set_clear_func(pairing->cells, pair_clear);
    for (int i = 0; i < (int)after->backends->len; i++) {
        int old = are_lone(pairing) ? 0 : report_find_backend(before, backend_of((Column){after, i})->name);
        pair_columns(pairing, (Column){before, old}, (Column){after, i});
    }
    for (int i = 0; i < (int)before->backends->len && !are_lone(pairing); i++)
        if (report_find_backend(after, backend_of((Column){before, i})->name) < 0)
            pair_columns(pairing, (Column){before, i}, (Column){after, -1});
    if (pairing->is_from_older_reader) {
        note_running(pairing, after->unattributed);
        for (guint i = 0; i < after->rows->len; i++)
            note_running(pairing, ((Row *)after->rows->pdata[i])->tests);
    }
    return pairing;
}

void pairing_free(Pairing *pairing) {
    g_array_unref(pairing->backends);
    g_array_unref(pairing->cells);
    g_hash_table_unref(pairing->running_tests);
    g_free(pairing);
}

static gboolean is_named(const Backend *backend, const char *name) {
    return backend != NULL && (name == NULL || g_str_equal(backend->name, name));
}

const char *pairing_new_op(const Pairing *pairing, const char *op, const char *backend) {
    for (guint i = 0; pairing->is_from_older_reader && i < pairing->cells->len; i++) {
        const CellPair *pair = &g_array_index(pairing->cells, CellPair, i);
        if (pair->was != NULL && pair->was->evidence->len > 0 && g_str_equal(pair->old_op, op) &&
            is_named(pair->old_backend, backend))
            return pair->op;
    }
    return op;
}

const char *pairing_new_backend(const Pairing *pairing, const char *backend) {
    return backend != NULL && are_lone(pairing) ? backend_of((Column){pairing->after, 0})->name : backend;
}

gboolean pairing_worked(const Pairing *pairing, const char *op, const char *backend) {
    for (guint i = 0; i < pairing->cells->len; i++) {
        const CellPair *pair = &g_array_index(pairing->cells, CellPair, i);
        if (pair->was != NULL && status_works(pair->was->status) && g_str_equal(pair->op, op) &&
            (backend == NULL || is_named(pair->new_backend, backend)))
            return TRUE;
    }
    return FALSE;
}

gboolean pairing_keeps_test(const Pairing *pairing, const Row *was) {
    const char *op = pairing_new_op(pairing, was->name, NULL);
    if (row_running_test(report_find_row(pairing->after, op)) != NULL)
        return TRUE;
    // An older reader may have filed the test under a name that was no op, or another's.
    g_autofree char *key = test_key(row_running_test(was));
    return (!row_works_anywhere(was) || !g_str_equal(op, was->name)) &&
           g_hash_table_contains(pairing->running_tests, key);
}
