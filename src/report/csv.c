// One record for each cell.
#include "base/escape.h"
#include "base/strings.h"
#include "report/annotations.h"
#include "report/format.h"

static void append_field(GString *out, const char *text) {
    escape_csv(out, text ? text : "");
    g_string_append_c(out, ',');
}

static void append_list(GString *out, const GPtrArray *strings, const char *separator) {
    g_autofree char *joined = strings_join(strings, separator);
    append_field(out, joined);
}

static void append_place(GString *out, const char *file, int line) {
    append_field(out, file);
    if (file != NULL)
        g_string_append_printf(out, "%d", line);
    g_string_append_c(out, ',');
}

static void append_record(GString *out, CellAt at, const GPtrArray *findings) {
    const Evidence *best = cell_best(at.cell);
    const Test *test = at.row->tests->len > 0 ? &g_array_index(at.row->tests, Test, 0) : NULL;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; findings != NULL && i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->backend == NULL || g_str_equal(finding->backend, at.backend))
            strings_add_once(ids, finding->id);
    }
    append_field(out, at.row->name);
    append_field(out, at.row->class);
    append_field(out, at.backend);
    append_field(out, STATUS_NAMES[at.cell->status]);
    append_list(out, at.cell->dtypes, " ");
    append_place(out, best ? best->file : NULL, best ? best->line : 0);
    append_field(out, best ? best->symbol : NULL);
    append_list(out, at.cell->conditions, "; ");
    g_autofree char *assumption = assumption_describe(at.cell);
    append_field(out, assumption ? assumption : at.cell->reason);
    append_field(out, at.cell->waiver);
    append_place(out, test ? test->file : NULL, test ? test->line : 0);
    append_field(out, test ? TEST_STATUS_NAMES[test->status] : NULL);
    append_list(out, ids, " ");
    out->str[out->len - 1] = '\n';
}

void format_csv(GString *out, const Selection *selection, const Style *style G_GNUC_UNUSED) {
    g_string_append(out, "op,class,backend,status,dtypes,file,line,symbol,conditions,reason,waiver,"
                         "test_file,test_line,test_status,findings\n");
    g_autoptr(GHashTable) findings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < selection->findings->len; i++) {
        Finding *finding = selection->findings->pdata[i];
        if (!g_hash_table_contains(findings, finding->op))
            g_hash_table_insert(findings, (char *)finding->op, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(findings, finding->op), finding);
    }
    g_autoptr(GArray) cells = selection_cells(selection, ALL_STATUSES);
    for (guint i = 0; i < cells->len; i++) {
        CellAt at = g_array_index(cells, CellAt, i);
        append_record(out, at, g_hash_table_lookup(findings, at.row->name));
    }
}
