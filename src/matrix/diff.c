#include "matrix/diff.h"

#include "base/strings.h"
#include "matrix/query.h"

#include <string.h>

const char *const CHANGE_NAMES[] = {
    "backend-added",    "backend-removed",    "op-added",    "op-removed",
    "status",           "dtypes-gained",      "dtypes-lost", "dtypes-unknown",
    "conditions-added", "conditions-removed", "test-gained", "test-lost",
    "skips-added",      "skips-removed",      "finding-new", "finding-gone",
};

typedef struct {
    const Report *before, *after;
    GPtrArray *backends; // names, of both reports
    GArray *changes;
} Comparison;

static void change_clear(void *pointer) {
    g_clear_pointer(&((Change *)pointer)->items, g_ptr_array_unref);
}

static void add(Comparison *comparison, Change change, ChangeKind kind, gboolean regression) {
    change.kind = kind;
    change.regression = regression;
    g_array_append_val(comparison->changes, change);
}

// Takes `items`, and adds nothing where there are none.
static void add_items(Comparison *comparison, Change change, ChangeKind kind, gboolean regression,
                      GPtrArray *items) {
    change.items = items;
    if (items->len > 0)
        add(comparison, change, kind, regression);
    else
        g_ptr_array_unref(items);
}

static const Cell *find_cell(const Report *report, const char *op, const char *backend) {
    const Row *row = report_find_row(report, op);
    int index = report_find_backend(report, backend);
    return row != NULL && index >= 0 ? row->cells->pdata[index] : NULL;
}

// A null `backend` stands for any.
static gboolean works(const Report *report, const char *op, const char *backend) {
    const Row *row = report_find_row(report, op);
    for (guint i = 0; row != NULL && i < row->cells->len; i++)
        if (status_works(((Cell *)row->cells->pdata[i])->status) &&
            (backend == NULL || report_find_backend(report, backend) == (int)i))
            return TRUE;
    return FALSE;
}

static GPtrArray *strings_only_in(const GPtrArray *these, const GPtrArray *others) {
    GPtrArray *only = g_ptr_array_new();
    for (guint i = 0; i < these->len; i++)
        if (!strings_contain(others, these->pdata[i]))
            g_ptr_array_add(only, these->pdata[i]);
    return only;
}

static char *skip_key(const Skip *skip) {
    return g_strjoin("\n", skip->pattern, skip->platform, NULL);
}

static int compare_skips(const void *a, const void *b) {
    const Skip *first = *(Skip *const *)a, *second = *(Skip *const *)b;
    int order = strcmp(first->pattern, second->pattern);
    return order != 0 ? order : strcmp(first->platform, second->platform);
}

static GPtrArray *skips_only_in(const Cell *cell, const Cell *other) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; other != NULL && i < other->skips->len; i++)
        g_hash_table_add(seen, skip_key(&g_array_index(other->skips, Skip, i)));
    GPtrArray *only = g_ptr_array_new();
    for (guint i = 0; cell != NULL && i < cell->skips->len; i++)
        if (g_hash_table_add(seen, skip_key(&g_array_index(cell->skips, Skip, i))))
            g_ptr_array_add(only, &g_array_index(cell->skips, Skip, i));
    g_ptr_array_sort(only, compare_skips);
    return only;
}

static void compare_working_cells(Comparison *comparison, Change change, const Cell *was, const Cell *is) {
    if (was->dtypes->len > 0 && is->dtypes->len == 0) {
        add(comparison, change, CHANGE_DTYPES_UNKNOWN, FALSE);
    } else {
        add_items(comparison, change, CHANGE_DTYPES_LOST, is->waiver == NULL,
                  strings_only_in(was->dtypes, is->dtypes));
        add_items(comparison, change, CHANGE_DTYPES_GAINED, FALSE, strings_only_in(is->dtypes, was->dtypes));
    }
    add_items(comparison, change, CHANGE_CONDITIONS_REMOVED, FALSE,
              strings_only_in(was->conditions, is->conditions));
    add_items(comparison, change, CHANGE_CONDITIONS_ADDED, FALSE,
              strings_only_in(is->conditions, was->conditions));
}

static void compare_cells(Comparison *comparison, const char *op, const char *backend) {
    const Cell *was = find_cell(comparison->before, op, backend);
    const Cell *is = find_cell(comparison->after, op, backend);
    Change change = {
        .op = op,
        .backend = backend,
        .from = was ? was->status : STATUS_MISSING,
        .to = is ? is->status : STATUS_MISSING,
    };
    if (is != NULL && cell_best(is) != NULL) {
        change.file = cell_best(is)->file;
        change.line = cell_best(is)->line;
    }
    // One kind of gap is no worse than another: deleting a stub loses nothing.
    gboolean worse = status_works(change.from) && change.to > change.from;
    if (change.from != change.to)
        add(comparison, change, CHANGE_STATUS, worse && (is == NULL || is->waiver == NULL));
    if (was != NULL && is != NULL && status_works(change.from) && status_works(change.to))
        compare_working_cells(comparison, change, was, is);
    change.file = NULL;
    add_items(comparison, change, CHANGE_SKIPS_REMOVED, FALSE, skips_only_in(was, is));
    add_items(comparison, change, CHANGE_SKIPS_ADDED, FALSE, skips_only_in(is, was));
}

static gboolean needs_no_test(const Report *report, const char *op) {
    for (guint i = 0; i < report->waivers->len; i++) {
        const Waiver *waiver = &g_array_index(report->waivers, Waiver, i);
        if (g_str_equal(waiver->op, op) && g_strcmp0(waiver->finding, "untested") == 0)
            return TRUE;
    }
    return FALSE;
}

static void compare_rows(Comparison *comparison, const char *op) {
    const Row *was = report_find_row(comparison->before, op);
    const Row *is = report_find_row(comparison->after, op);
    Change change = {.op = op};
    if (was == NULL && !works(comparison->after, op, NULL))
        add(comparison, change, CHANGE_OP_ADDED, FALSE);
    if (is == NULL && !works(comparison->before, op, NULL))
        add(comparison, change, CHANGE_OP_REMOVED, FALSE);
    for (guint i = 0; i < comparison->backends->len; i++)
        compare_cells(comparison, op, comparison->backends->pdata[i]);

    const Test *test = row_running_test(is);
    if (test == NULL && row_running_test(was) != NULL)
        add(comparison, change, CHANGE_TEST_LOST, !needs_no_test(comparison->after, op));
    if (test != NULL && row_running_test(was) == NULL)
        add(comparison, (Change){.op = op, .file = test->file, .line = test->line}, CHANGE_TEST_GAINED,
            FALSE);
}

static char *finding_key(const Finding *finding) {
    return g_strjoin("\n", finding->id, finding->op, finding->backend, NULL);
}

static void add_findings_only_in(Comparison *comparison, const Report *report, const Report *other,
                                 ChangeKind kind) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < other->findings->len; i++)
        g_hash_table_add(known, finding_key(&g_array_index(other->findings, Finding, i)));
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = &g_array_index(report->findings, Finding, i);
        if (!g_hash_table_add(known, finding_key(finding)))
            continue;
        Change change = {.op = finding->op, .backend = finding->backend, .finding = finding};
        gboolean is_new = kind == CHANGE_FINDING_NEW;
        change.file = is_new ? finding->file : NULL;
        change.line = finding->line;
        add(comparison, change, kind,
            is_new && finding->waiver == NULL && works(other, finding->op, finding->backend));
    }
}

static void add_backends(Comparison *comparison, const Report *report, const Report *other,
                         ChangeKind alone) {
    for (guint i = 0; i < report->backends->len; i++) {
        const char *name = ((Backend *)report->backends->pdata[i])->name;
        strings_add_once(comparison->backends, name);
        if (report_find_backend(other, name) < 0)
            add(comparison, (Change){.backend = name}, alone, FALSE);
    }
}

static int compare_ops(const void *a, const void *b) {
    return g_strcmp0(((const Change *)a)->op, ((const Change *)b)->op);
}

GArray *diff_reports(const Report *before, const Report *after) {
    g_autoptr(GPtrArray) backends = g_ptr_array_new();
    Comparison comparison = {before, after, backends, g_array_new(FALSE, FALSE, sizeof(Change))};
    g_array_set_clear_func(comparison.changes, change_clear);
    add_backends(&comparison, after, before, CHANGE_BACKEND_ADDED);
    add_backends(&comparison, before, after, CHANGE_BACKEND_REMOVED);
    for (guint i = 0; i < after->rows->len; i++)
        compare_rows(&comparison, ((Row *)after->rows->pdata[i])->name);
    for (guint i = 0; i < before->rows->len; i++)
        if (report_find_row(after, ((Row *)before->rows->pdata[i])->name) == NULL)
            compare_rows(&comparison, ((Row *)before->rows->pdata[i])->name);
    add_findings_only_in(&comparison, before, after, CHANGE_FINDING_GONE);
    add_findings_only_in(&comparison, after, before, CHANGE_FINDING_NEW);
    g_array_sort(comparison.changes, compare_ops); // stable
    return comparison.changes;
}

guint diff_count_regressions(const GArray *changes) {
    guint count = 0;
    for (guint i = 0; i < changes->len; i++)
        count += g_array_index(changes, Change, i).regression;
    return count;
}
