#include "matrix/report.h"

#include "logic/logic.h"

#include <stdlib.h>
#include <string.h>

const char *const STATUS_NAMES[] = {"supported", "partial", "stub", "rejected", "missing", "unknown", NULL};
const char *const TEST_STATUS_NAMES[] = {"runs", "conditional", "skipped", NULL};
const char *const FINDING_IDS[] = {
    "wrong-body",   "test-misses-op",   "wrong-op-message",
    "unregistered", "missing-stage",    "skipped-but-implemented",
    "untested",     "variant-mismatch", "accepts-then-fails",
    NULL,
};

static GArray *array_of(guint element_size) {
    return g_array_new(FALSE, FALSE, element_size);
}

static Cell *cell_new(void) {
    Cell *cell = g_new(Cell, 1);
    *cell = (Cell){
        .status = STATUS_MISSING,
        .limits = array_of(sizeof(Limit)),
        .kernels = g_ptr_array_new(),
        .assumed = g_ptr_array_new(),
        .path = array_of(sizeof(PathStep)),
        .dtypes = g_ptr_array_new(),
        .conditions = g_ptr_array_new(),
        .evidence = array_of(sizeof(Evidence)),
        .discarded = array_of(sizeof(Evidence)),
        .skips = array_of(sizeof(Skip)),
        .composed_of = g_ptr_array_new(),
        .edit = array_of(sizeof(EditPlace)),
    };
    return cell;
}

static void cell_free(void *pointer) {
    Cell *cell = pointer;
    g_array_unref(cell->limits);
    g_ptr_array_unref(cell->kernels);
    g_ptr_array_unref(cell->assumed);
    g_array_unref(cell->path);
    g_ptr_array_unref(cell->dtypes);
    g_ptr_array_unref(cell->conditions);
    g_array_unref(cell->evidence);
    g_array_unref(cell->discarded);
    g_array_unref(cell->skips);
    g_ptr_array_unref(cell->composed_of);
    g_array_unref(cell->edit);
    g_free(cell);
}

static void row_free(void *pointer) {
    Row *row = pointer;
    g_ptr_array_unref(row->spellings);
    g_array_unref(row->tests);
    g_ptr_array_unref(row->cells);
    g_free(row);
}

static void backend_free(void *pointer) {
    Backend *backend = pointer;
    g_ptr_array_unref(backend->packs);
    g_array_unref(backend->enum_dtypes);
    cell_free(backend->otherwise);
    logic_unref(backend->logic);
    g_free(backend);
}

static void inferred_rule_clear(void *pointer) {
    g_ptr_array_unref(((InferredRule *)pointer)->unrecognised);
}

Report *report_new(void) {
    Report *report = g_new(Report, 1);
    *report = (Report){
        .backends = g_ptr_array_new_with_free_func(backend_free),
        .rows = g_ptr_array_new_with_free_func(row_free),
        .findings = array_of(sizeof(Finding)),
        .diagnostics = array_of(sizeof(Diagnostic)),
        .left_out = array_of(sizeof(LeftOut)),
        .unattributed = array_of(sizeof(Test)),
        .inferred = array_of(sizeof(InferredRule)),
        .waivers = array_of(sizeof(Waiver)),
        .strings = g_string_chunk_new(1 << 16),
        .keeping = PTHREAD_MUTEX_INITIALIZER,
    };
    g_array_set_clear_func(report->inferred, inferred_rule_clear);
    return report;
}

void report_free(Report *report) {
    g_ptr_array_unref(report->backends);
    g_ptr_array_unref(report->rows);
    g_array_unref(report->findings);
    g_array_unref(report->diagnostics);
    g_array_unref(report->left_out);
    g_array_unref(report->unattributed);
    g_array_unref(report->inferred);
    g_array_unref(report->waivers);
    g_string_chunk_free(report->strings);
    g_free(report);
}

const char *report_keep(Report *report, const char *text) {
    if (text == NULL)
        return NULL;
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    pthread_mutex_lock(&report->keeping);
    const char *kept = g_string_chunk_insert(report->strings, valid ? valid : text);
    pthread_mutex_unlock(&report->keeping);
    return kept;
}

const char *report_printf(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return report_keep(report, text);
}

Backend *report_add_backend(Report *report, const char *name) {
    Backend *backend = g_new(Backend, 1);
    *backend = (Backend){.name = report_keep(report, name),
                         .packs = g_ptr_array_new(),
                         .logic = logic_new(),
                         .built = COND_TRUE,
                         .enum_dtypes = array_of(sizeof(EnumDtype)),
                         .otherwise = cell_new()};
    g_ptr_array_add(report->backends, backend);
    return backend;
}

void backend_set_logic(Backend *backend, Logic *logic) {
    logic_ref(logic);
    logic_unref(backend->logic);
    backend->logic = logic;
}

Row *report_add_row(Report *report, const char *name, const char *class) {
    Row *row = g_new(Row, 1);
    *row = (Row){
        .name = report_keep(report, name),
        .class = report_keep(report, class),
        .spellings = g_ptr_array_new(),
        .tests = array_of(sizeof(Test)),
        .cells = g_ptr_array_new_with_free_func(cell_free),
    };
    for (guint i = 0; i < report->backends->len; i++)
        g_ptr_array_add(row->cells, cell_new());
    g_ptr_array_add(report->rows, row);
    return row;
}

static int compare_rows(const void *a, const void *b) {
    return strcmp((*(Row *const *)a)->name, (*(Row *const *)b)->name);
}

void report_sort_rows(Report *report) {
    g_ptr_array_sort(report->rows, compare_rows);
}

Row *report_find_row(const Report *report, const char *name) {
    if (report->rows->len == 0)
        return NULL;
    const Row *key = &(Row){.name = name};
    Row **found = bsearch(&key, report->rows->pdata, report->rows->len, sizeof(Row *), compare_rows);
    return found ? *found : NULL;
}

int report_find_backend(const Report *report, const char *name) {
    for (guint i = 0; i < report->backends->len; i++)
        if (g_str_equal(((Backend *)report->backends->pdata[i])->name, name))
            return (int)i;
    return -1;
}

gboolean cell_is_assumed(const Cell *cell) {
    return status_works(cell->status) && cell->assumed->len > 0;
}

gboolean status_works(Status status) {
    return status == STATUS_SUPPORTED || status == STATUS_PARTIAL;
}
