// Lays out what a page has gathered. The strings are already escaped for their markup.
#pragma once

#include "report/style.h"

typedef struct {
    guint first_row;
    const char *title;
} TableGroup;

// The last row is whole.
typedef struct {
    guint aligned;
    GPtrArray *titles;
    GPtrArray *cells; // strings, row by row
    GArray *groups;   // TableGroup
} Table;

static inline guint table_rows(const Table *table) {
    return table->cells->len / table->titles->len;
}

static inline const char *table_cell(const Table *table, guint row, guint column) {
    return table->cells->pdata[row * table->titles->len + column];
}

// Every column lines up, under its title.
static inline gboolean table_is_grid(const Table *table) {
    return table->aligned == table->titles->len;
}

// The title of the group that starts at `row`, or NULL.
const char *table_group_at(const Table *table, guint row);

void table_to_markdown(GString *out, const Table *table);
void table_to_terminal(GString *out, const Table *table, const Style *style);

// Appends lines of at most `width` columns, broken at spaces; the first starts with `lead`, and the rest are
// indented as far. A word is never cut, so that a path stays whole.
void terminal_wrap(GString *out, const char *lead, const char *text, int width);

// Comes out as a space, at which a line is broken only if nothing else makes it fit.
#define TERMINAL_GLUE "\037"
#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_DIM "\033[2m"
#define TERMINAL_PLAIN "\033[0m"
