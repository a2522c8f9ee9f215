#include "matrix/diff.h"

#include "base/strings.h"
#include "logic/phrases.h"
#include "matrix/narrowing.h"
#include "matrix/pairing.h"
#include "matrix/query.h"

#include <string.h>

const char *const CHANGE_NAMES[] = {
    "backend-added", "backend-removed", "op-added",       "op-removed",       "status",
    "dtypes-gained", "dtypes-lost",     "dtypes-unknown", "conditions-added", "conditions-removed",
    "test-gained",   "test-lost",       "skips-added",    "skips-removed",    "finding-new",
    "finding-gone",  "kernel-lost",     "kernel-assumed", "work-lost",
};

typedef struct {
    const Report *before, *after;
    Pairing *pairing;
    GArray *changes;
} Comparison;

static void change_clear(void *pointer) {
    g_clear_pointer(&((Change *)pointer)->items, g_ptr_array_unref);
    g_free(((Change *)pointer)->needs);
}

static void add(Comparison *comparison, Change change, ChangeKind kind, gboolean regression) {
    change.kind = kind;
    change.regression = regression;
    change.is_from_older_reader = comparison->pairing->is_from_older_reader;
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

// Returns whether it lost any.
static gboolean compare_dtypes(Comparison *comparison, Change change, const CellPair *pair,
                               gboolean may_gain) {
    const GPtrArray *was = pair->was->dtypes, *is = pair->is->dtypes;
    if (was->len > 0 && is->len == 0) {
        add(comparison, change, CHANGE_DTYPES_UNKNOWN, FALSE);
        return FALSE;
    }
    GPtrArray *lost = strings_only_in(was, is);
    for (guint i = lost->len; i-- > 0;)
        if (strings_contain(pair->dtypes_elsewhere, lost->pdata[i]))
            g_ptr_array_remove_index(lost, i);
    gboolean has_lost = lost->len > 0;
    add_items(comparison, change, CHANGE_DTYPES_LOST, pair->is->waiver == NULL, lost);
    if (may_gain)
        add_items(comparison, change, CHANGE_DTYPES_GAINED, FALSE, strings_only_in(is, was));
    return has_lost;
}

static GPtrArray *copies_of(const GPtrArray *strings) {
    GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < strings->len; i++)
        g_ptr_array_add(copies, g_strdup(strings->pdata[i]));
    return copies;
}

// One loss is one regression: the change of status, or else of dtypes, or else of conditions.
static void compare_formulas(Comparison *comparison, Change change, const CellPair *pair, gboolean may_gain) {
    g_auto(Narrowing) narrowing = narrowing_of(pair->old_backend, pair->was, pair->new_backend, pair->is);
    gboolean fails = narrowing.needs->len > 0 && pair->is->waiver == NULL;
    if (change.from != change.to) {
        Change status = change;
        status.needs = narrowing.needs->len > 0 ? phrases_join(narrowing.needs) : NULL;
        add(comparison, status, CHANGE_STATUS, fails && change.to > change.from);
        fails = fails && change.to < change.from;
    }
    if (compare_dtypes(comparison, change, pair, may_gain) && narrowing.is_by_dtypes_alone)
        g_ptr_array_set_size(narrowing.needs, 0);
    if (may_gain)
        add_items(comparison, change, CHANGE_CONDITIONS_REMOVED, FALSE, copies_of(narrowing.needed));
    if (narrowing.limit != NULL) {
        change.file = narrowing.limit->file;
        change.line = narrowing.limit->line;
    }
    add_items(comparison, change, CHANGE_CONDITIONS_ADDED, fails, copies_of(narrowing.needs));
}

// Whether the cell read that function, or a method of that class.
static gboolean has_read(const Cell *cell, const char *name) {
    for (guint i = 0; i < cell->kernels->len; i++) {
        const char *kernel = cell->kernels->pdata[i];
        if (g_str_has_prefix(kernel, name) && strchr(":.", kernel[strlen(name)]) != NULL)
            return TRUE;
    }
    return FALSE;
}

// Returns whether the new cell can be better than the old: code that is no longer read only looks so.
static gboolean compare_kernels(Comparison *comparison, Change change, const Cell *was, const Cell *is) {
    if (!was->has_when || was->status >= STATUS_MISSING || !cell_is_assumed(is))
        return TRUE;
    g_autoptr(GPtrArray) unread = strings_only_in(is->assumed, was->assumed);
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (guint i = 0; i < unread->len; i++)
        if (has_read(was, unread->pdata[i]))
            g_ptr_array_add(lost, unread->pdata[i]);
    if (lost->len > 0)
        add_items(comparison, change, CHANGE_KERNEL_LOST, is->waiver == NULL, g_ptr_array_ref(lost));
    else if (status_works(was->status) && was->assumed->len == 0)
        add_items(comparison, change, CHANGE_KERNEL_ASSUMED, FALSE, g_ptr_array_ref(unread));
    else
        return TRUE;
    return FALSE;
}

static void compare_cells(Comparison *comparison, const CellPair *pair) {
    const Cell *was = pair->was, *is = pair->is;
    Change change = {
        .op = pair->op,
        .backend = (pair->new_backend ? pair->new_backend : pair->old_backend)->name,
        .from = was ? was->status : STATUS_MISSING,
        .to = is ? is->status : STATUS_MISSING,
        .is_assumed = is != NULL && cell_is_assumed(is),
    };
    if (is != NULL && cell_best(is) != NULL) {
        change.file = cell_best(is)->file;
        change.line = cell_best(is)->line;
    }
    gboolean may_gain = was == NULL || is == NULL || compare_kernels(comparison, change, was, is);
    if (!may_gain && change.to < change.from)
        change.from = change.to;
    gboolean both_work = was != NULL && is != NULL && status_works(was->status) && status_works(is->status);
    if (both_work && was->has_when && is->has_when) {
        compare_formulas(comparison, change, pair, may_gain);
        if (is->is_idle && !was->is_idle)
            add(comparison, change, CHANGE_WORK_LOST, is->waiver == NULL);
    } else {
        // One kind of gap is no worse than another: deleting a stub loses nothing.
        gboolean worse = status_works(change.from) && change.to > change.from;
        if (change.from != change.to)
            add(comparison, change, CHANGE_STATUS, worse && (is == NULL || is->waiver == NULL));
        if (both_work)
            compare_dtypes(comparison, change, pair, TRUE);
        // An older reader's conditions are source text, and would all differ.
        if (both_work && was->has_when == is->has_when) {
            add_items(comparison, change, CHANGE_CONDITIONS_REMOVED, FALSE,
                      strings_only_in(was->conditions, is->conditions));
            add_items(comparison, change, CHANGE_CONDITIONS_ADDED, FALSE,
                      strings_only_in(is->conditions, was->conditions));
        }
    }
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

static void compare_listing(Comparison *comparison, const Report *report, const Report *other,
                            ChangeKind alone) {
    for (guint i = 0; i < report->rows->len; i++) {
        const Row *row = report->rows->pdata[i];
        if (!row_works_anywhere(row) && report_find_row(other, row->name) == NULL)
            add(comparison, (Change){.op = row->name}, alone, FALSE);
    }
}

static void compare_tests(Comparison *comparison) {
    for (guint i = 0; i < comparison->before->rows->len; i++) {
        const Row *was = comparison->before->rows->pdata[i];
        if (row_running_test(was) != NULL && !pairing_keeps_test(comparison->pairing, was))
            add(comparison, (Change){.op = was->name}, CHANGE_TEST_LOST,
                !needs_no_test(comparison->after, was->name));
    }
    for (guint i = 0; i < comparison->after->rows->len; i++) {
        const Row *is = comparison->after->rows->pdata[i];
        const Test *test = row_running_test(is);
        if (test != NULL && row_running_test(report_find_row(comparison->before, is->name)) == NULL)
            add(comparison, (Change){.op = is->name, .file = test->file, .line = test->line},
                CHANGE_TEST_GAINED, FALSE);
    }
}

// In the new report's names.
static char *finding_key(const Comparison *comparison, const Report *report, const Finding *finding) {
    if (report == comparison->after)
        return g_strjoin("\n", finding->id, finding->op, finding->backend, NULL);
    return g_strjoin("\n", finding->id, pairing_new_op(comparison->pairing, finding->op, finding->backend),
                     pairing_new_backend(comparison->pairing, finding->backend), NULL);
}

// A test that is only reworded can bring the finding to light, and no node fails that did not.
static gboolean fails_anew(const Comparison *comparison, const Finding *finding) {
    for (guint i = 0; i < comparison->pairing->cells->len; i++) {
        const CellPair *pair = &g_array_index(comparison->pairing->cells, CellPair, i);
        if (pair->was != NULL && pair->is != NULL && g_str_equal(pair->op, finding->op) &&
            g_strcmp0(pair->new_backend->name, finding->backend) == 0)
            return !pair->was->has_when || !status_works(pair->is->status) ||
                   lets_more_fail(pair->old_backend, pair->was, pair->new_backend, pair->is);
    }
    return TRUE;
}

static gboolean is_regression(const Comparison *comparison, const Finding *finding) {
    // An older reader did not look for it, so it may always have been so.
    if (comparison->pairing->is_from_older_reader && g_str_equal(finding->id, "accepts-then-fails"))
        return FALSE;
    if (g_str_equal(finding->id, "accepts-then-fails") && !fails_anew(comparison, finding))
        return FALSE;
    return finding->waiver == NULL && pairing_worked(comparison->pairing, finding->op, finding->backend);
}

static void add_findings_only_in(Comparison *comparison, const Report *report, const Report *other,
                                 ChangeKind kind) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < other->findings->len; i++)
        g_hash_table_add(known, finding_key(comparison, other, &g_array_index(other->findings, Finding, i)));
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = &g_array_index(report->findings, Finding, i);
        if (!g_hash_table_add(known, finding_key(comparison, report, finding)))
            continue;
        Change change = {.op = finding->op, .backend = finding->backend, .finding = finding};
        gboolean is_new = kind == CHANGE_FINDING_NEW;
        change.file = is_new ? finding->file : NULL;
        change.line = finding->line;
        add(comparison, change, kind, is_new && is_regression(comparison, finding));
    }
}

// Flags that most of a backend needs are taken to be set, so a change in them is said and fails nothing.
static void compare_backends(Comparison *comparison, const Backend *was, const Backend *is) {
    Change change = {.backend = (is != NULL ? is : was)->name};
    if (was == NULL || is == NULL) {
        add(comparison, change, was == NULL ? CHANGE_BACKEND_ADDED : CHANGE_BACKEND_REMOVED, FALSE);
    } else if (!comparison->pairing->is_from_older_reader) {
        g_autoptr(GPtrArray) old_flags = logic_words(was->logic, was->built);
        g_autoptr(GPtrArray) new_flags = logic_words(is->logic, is->built);
        add_items(comparison, change, CHANGE_CONDITIONS_REMOVED, FALSE,
                  strings_only_in(old_flags, new_flags));
        add_items(comparison, change, CHANGE_CONDITIONS_ADDED, FALSE, strings_only_in(new_flags, old_flags));
    }
}

static int compare_ops(const void *a, const void *b) {
    return g_strcmp0(((const Change *)a)->op, ((const Change *)b)->op);
}

GArray *diff_reports(const Report *before, const Report *after) {
    g_autoptr(Pairing) pairing = pairing_new(before, after);
    Comparison comparison = {before, after, pairing, g_array_new(FALSE, FALSE, sizeof(Change))};
    g_array_set_clear_func(comparison.changes, change_clear);
    for (guint i = 0; i < pairing->backends->len; i++) {
        BackendPair pair = g_array_index(pairing->backends, BackendPair, i);
        compare_backends(&comparison, pair.was, pair.is);
    }
    compare_listing(&comparison, after, before, CHANGE_OP_ADDED);
    compare_listing(&comparison, before, after, CHANGE_OP_REMOVED);
    for (guint i = 0; i < pairing->cells->len; i++)
        compare_cells(&comparison, &g_array_index(pairing->cells, CellPair, i));
    compare_tests(&comparison);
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
