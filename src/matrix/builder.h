// What the steps that turn a survey into a report share.
#pragma once

#include "discover/survey.h"
#include "matrix/ledger.h"

// A clue with its verdict, filed under one cell.
typedef struct {
    const Clue *clue;
    const Verdict *verdict;
} Item;

typedef struct {
    const Survey *survey;
    const Catalog *catalog;
    Report *report;
    Ledger ledger;
    GHashTable *items;          // Cell -> GArray of Item
    GHashTable *line_starts;    // SourceFile -> GPtrArray of places in its text
    GHashTable *named_in_tests; // Row: the tests name the op somewhere, so one of them may run it
    pthread_mutex_t lock;       // of `line_starts` and the findings, since columns are decided side by side
} Builder;

Builder builder_for(const Survey *survey, Report *report);
void builder_clear(Builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

static inline Cell *row_cell(const Row *row, guint backend) {
    return row->cells->pdata[backend];
}

// The items (Item) of a cell, in the order found; NULL where it has none.
GArray *builder_items(const Builder *builder, const Cell *cell);
void builder_file_item(Builder *builder, const Cell *cell, Item item);

// `note` may be NULL.
Evidence builder_evidence(Builder *builder, const Clue *clue, const char *note);

// The same, for the IR_FUNCTION that the clue leads to.
Evidence builder_evidence_at(Builder *builder, const Clue *clue, const Node *function);

// `backend` may be NULL.
void builder_finding(Builder *builder, const char *id, const Row *row, const BackendScan *backend,
                     const char *file, int line, const char *format, ...) G_GNUC_PRINTF(7, 8);

void builder_diagnostic(Builder *builder, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
