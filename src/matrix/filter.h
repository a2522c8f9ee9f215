// The part of a report that the user asked to see. Coverage and gates always speak of the whole report.
#pragma once

#include "matrix/query.h"

// Each is a null-terminated list, or NULL for everything.
typedef struct {
    char **backends;
    char **statuses;
    char **classes;
} Filter;

// Borrows from the report.
typedef struct {
    const Report *report;
    GArray *columns;     // guint: indexes of the chosen backends
    GPtrArray *rows;     // Row: of a chosen class, with a chosen status in a chosen backend
    GPtrArray *findings; // Finding: on those rows and backends
    unsigned statuses;   // a bit for each chosen Status
    gboolean filtered;   // whether any filter was given
} Selection;

enum {
    WORKING_STATUSES = 1 << STATUS_SUPPORTED | 1 << STATUS_PARTIAL,
    ALL_STATUSES = (1 << STATUS_COUNT) - 1,
    GAP_STATUSES = ALL_STATUSES & ~WORKING_STATUSES,
};

// Fails on a name that the report does not have.
Selection *selection_new(const Report *report, const Filter *filter, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

// A cell, with where it stands.
typedef struct {
    const Row *row;
    const char *backend;
    const Cell *cell;
    Logic *logic; // of its conditions
} CellAt;

// `column` counts the chosen backends.
guint selection_backend(const Selection *selection, guint column);
const char *selection_name(const Selection *selection, guint column);
CellAt selection_cell(const Selection *selection, const Row *row, guint column);

// The chosen cells (CellAt) whose status is among `statuses`, by row and then backend. The caller frees it.
GArray *selection_cells(const Selection *selection, unsigned statuses);

// The same for one backend, by class and then op.
GArray *selection_column(const Selection *selection, guint column, unsigned statuses);

// The chosen rows (Row), by class and then op. The caller frees the array.
GPtrArray *selection_rows_by_class(const Selection *selection);

// Whether the filters let a backend through; NULL always passes.
gboolean selection_shows_backend(const Selection *selection, const char *backend);

// The index in the report of the backend that a user names, or -1 with an error.
int filter_find_backend(const Report *report, const char *name, GError **error);
