#include "report/table.h"

const char *table_group_at(const Table *table, guint row) {
    for (guint i = 0; i < table->groups->len; i++)
        if (g_array_index(table->groups, TableGroup, i).first_row == row)
            return g_array_index(table->groups, TableGroup, i).title;
    return NULL;
}

static gboolean column_has_text(const Table *table, guint column, guint from, guint to) {
    for (guint row = from; row < to; row++)
        if (*table_cell(table, row, column) != '\0')
            return TRUE;
    return FALSE;
}

static void append_rows(GString *out, const Table *table, guint from, guint to) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint column = 0; column < table->titles->len; column++) {
        if (!column_has_text(table, column, from, to))
            continue;
        g_array_append_val(columns, column);
        const char *title = table->titles->pdata[column];
        gboolean flows = column >= table->aligned;
        g_string_append_printf(out, "| %c%s ", flows ? g_ascii_toupper(*title) : *title, title + 1);
    }
    g_string_append(out, "|\n");
    for (guint i = 0; i < columns->len; i++)
        g_string_append(out, "|---");
    g_string_append(out, "|\n");
    for (guint row = from; row < to; row++) {
        if (table_is_grid(table) && table_group_at(table, row) != NULL)
            g_string_append_printf(out, "| **%s** |\n", table_group_at(table, row));
        for (guint i = 0; i < columns->len; i++) {
            g_string_append(g_string_append(out, "| "),
                            table_cell(table, row, g_array_index(columns, guint, i)));
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
}

// A grid stays one table, so that its columns line up from group to group.
void table_to_markdown(GString *out, const Table *table) {
    if (table_is_grid(table)) {
        append_rows(out, table, 0, table_rows(table));
        return;
    }
    for (guint from = 0, to = 0; from < table_rows(table); from = to) {
        for (to = from + 1; to < table_rows(table) && table_group_at(table, to) == NULL;)
            to++;
        if (table_group_at(table, from) != NULL)
            g_string_append_printf(out, "%s### %s\n\n", from > 0 ? "\n" : "", table_group_at(table, from));
        append_rows(out, table, from, to);
    }
}
