#include "matrix/filter.h"

#include "base/choose.h"
#include "base/strings.h"

#include <string.h>

int filter_find_backend(const Report *report, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < report->backends->len; i++)
        g_ptr_array_add(names, (char *)((Backend *)report->backends->pdata[i])->name);
    int exact = report_find_backend(report, name);
    return exact >= 0 ? exact : choose("backend", name, strings_terminated(names), error);
}

static gboolean choose_columns(Selection *selection, char **names, GError **error) {
    const Report *report = selection->report;
    g_autofree gboolean *chosen = g_new0(gboolean, report->backends->len + 1);
    for (char **name = names; name != NULL && *name != NULL; name++) {
        int backend = filter_find_backend(report, *name, error);
        if (backend < 0)
            return FALSE;
        chosen[backend] = TRUE;
    }
    for (guint i = 0; i < report->backends->len; i++)
        if (names == NULL || chosen[i])
            g_array_append_val(selection->columns, i);
    return TRUE;
}

static gboolean choose_statuses(Selection *selection, char **names, GError **error) {
    selection->statuses = names == NULL ? ALL_STATUSES : 0;
    for (; names != NULL && *names != NULL; names++) {
        gboolean any_gap = g_ascii_strcasecmp(*names, "gap") == 0;
        int status = any_gap ? 0 : choose("status", *names, STATUS_NAMES, error);
        if (status < 0)
            return FALSE;
        selection->statuses |= any_gap ? GAP_STATUSES : 1U << status;
    }
    return TRUE;
}

static gboolean choose_classes(const Report *report, char **names, GPtrArray *chosen, GError **error) {
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    for (guint i = 0; i < report->rows->len; i++)
        strings_add_once(classes, ((Row *)report->rows->pdata[i])->class);
    g_ptr_array_sort(classes, strings_compare);
    for (; names != NULL && *names != NULL; names++) {
        int class = choose("class", *names, strings_terminated(classes), error);
        if (class < 0)
            return FALSE;
        g_ptr_array_add(chosen, classes->pdata[class]);
    }
    return TRUE;
}

// A null `backend` stands for any of the chosen ones.
static gboolean has_chosen_cell(const Selection *selection, const Row *row, const char *backend) {
    for (guint column = 0; column < selection->columns->len; column++) {
        CellAt at = selection_cell(selection, row, column);
        if ((selection->statuses & 1U << at.cell->status) && (!backend || g_str_equal(backend, at.backend)))
            return TRUE;
    }
    return selection->columns->len == 0;
}

static gboolean is_shown(const Selection *selection, const GPtrArray *classes, const Row *row,
                         const char *backend) {
    return (classes->len == 0 || strings_contain(classes, row->class)) &&
           has_chosen_cell(selection, row, backend);
}

Selection *selection_new(const Report *report, const Filter *filter, GError **error) {
    g_autoptr(Selection) selection = g_new(Selection, 1);
    *selection = (Selection){
        .report = report,
        .columns = g_array_new(FALSE, FALSE, sizeof(guint)),
        .rows = g_ptr_array_new(),
        .findings = g_ptr_array_new(),
        .filtered = filter->backends || filter->statuses || filter->classes,
    };
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    if (!choose_columns(selection, filter->backends, error) ||
        !choose_statuses(selection, filter->statuses, error) ||
        !choose_classes(report, filter->classes, classes, error))
        return NULL;
    for (guint i = 0; i < report->rows->len; i++)
        if (is_shown(selection, classes, report->rows->pdata[i], NULL))
            g_ptr_array_add(selection->rows, report->rows->pdata[i]);
    for (guint i = 0; i < report->findings->len; i++) {
        Finding *finding = &g_array_index(report->findings, Finding, i);
        const Row *row = report_find_row(report, finding->op);
        if (row == NULL || is_shown(selection, classes, row, finding->backend))
            g_ptr_array_add(selection->findings, finding);
    }
    return g_steal_pointer(&selection);
}

void selection_free(Selection *selection) {
    g_array_unref(selection->columns);
    g_ptr_array_unref(selection->rows);
    g_ptr_array_unref(selection->findings);
    g_free(selection);
}

guint selection_backend(const Selection *selection, guint column) {
    return g_array_index(selection->columns, guint, column);
}

const char *selection_name(const Selection *selection, guint column) {
    return ((Backend *)selection->report->backends->pdata[selection_backend(selection, column)])->name;
}

CellAt selection_cell(const Selection *selection, const Row *row, guint column) {
    guint index = selection_backend(selection, column);
    const Backend *backend = selection->report->backends->pdata[index];
    return (CellAt){row, backend->name, row->cells->pdata[index], backend->logic};
}

GArray *selection_cells(const Selection *selection, unsigned statuses) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(CellAt));
    for (guint i = 0; i < selection->rows->len; i++)
        for (guint column = 0; column < selection->columns->len; column++) {
            CellAt at = selection_cell(selection, selection->rows->pdata[i], column);
            if (statuses & selection->statuses & 1U << at.cell->status)
                g_array_append_val(cells, at);
        }
    return cells;
}

static int compare_classes(const void *a, const void *b) {
    return strcmp((*(Row *const *)a)->class, (*(Row *const *)b)->class);
}

GPtrArray *selection_rows_by_class(const Selection *selection) {
    GPtrArray *rows = g_ptr_array_copy(selection->rows, NULL, NULL);
    g_ptr_array_sort(rows, compare_classes); // stable
    return rows;
}

GArray *selection_column(const Selection *selection, guint column, unsigned statuses) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(CellAt));
    g_autoptr(GPtrArray) rows = selection_rows_by_class(selection);
    for (guint i = 0; i < rows->len; i++) {
        CellAt at = selection_cell(selection, rows->pdata[i], column);
        if (statuses & selection->statuses & 1U << at.cell->status)
            g_array_append_val(cells, at);
    }
    return cells;
}

gboolean selection_shows_backend(const Selection *selection, const char *backend) {
    for (guint column = 0; backend != NULL && column < selection->columns->len; column++)
        if (g_str_equal(backend, selection_name(selection, column)))
            return TRUE;
    return backend == NULL || report_find_backend(selection->report, backend) < 0;
}
