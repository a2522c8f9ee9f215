#include "check/format.h"

#include "base/escape.h"
#include "check/result.h"

#include <string.h>

// What every format shows of one kernel. Users' text in it is not yet escaped.
typedef struct {
    const cJSON *result;
    const char *op, *dtype, *status;
    char *error, *bound, *inputs, *worst;
    GPtrArray *details; // lines: why it failed, and notes
} Row;

static void row_clear(Row *row) {
    g_free(row->error);
    g_free(row->bound);
    g_free(row->inputs);
    g_free(row->worst);
    g_ptr_array_unref(row->details);
}

int check_count(const cJSON *report, const char *status) {
    int count = 0;
    const cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        count += result_has_status(result, status);
    }
    return count;
}

static char *ulp_text(const cJSON *object, const char *key) {
    double ulp = result_number(object, key);
    if (ulp < 0 || ulp >= RESULT_ERROR_CEILING)
        return g_strdup(ulp < 0 ? "-" : "inf");
    return g_strdup_printf(ulp < 1000 ? "%.5g" : "%.3g",
                           ulp); // 1.0001 is over a bound of 1, and must look it.
}

static char *value_text(const cJSON *point, const char *key) {
    g_autofree char *decimal_key = g_strconcat(key, "_decimal", NULL);
    const char *hex = json_string(point, key), *decimal = json_string(point, decimal_key);
    if (hex == NULL || decimal == NULL)
        return NULL;
    return g_str_equal(hex, decimal) ? g_strdup(hex) : g_strdup_printf("%s (%s)", decimal, hex);
}

static void add_detail(Row *row, const char *label, const char *text) {
    if (text != NULL)
        g_ptr_array_add(row->details, g_strconcat(label, ": ", text, NULL));
}

static void describe_failure(Row *row, const cJSON *failure) {
    add_detail(row, json_string(failure, "kind"), json_string(failure, "detail"));
    g_autoptr(GString) call = g_string_new(NULL);
    if (json_get(failure, "length") != NULL)
        g_string_append_printf(call, ", n = %.0f", result_number(failure, "length"));
    if (json_get(failure, "index") != NULL)
        g_string_append_printf(call, ", element %.0f", result_number(failure, "index"));
    if (json_string(failure, "setting") != NULL)
        g_string_append_printf(call, ", %s", json_string(failure, "setting"));
    add_detail(row, "call", call->len > 0 ? call->str + 2 : NULL);
    for (const char *const *key = (const char *[]){"input", "got", "want", NULL}; *key != NULL; key++) {
        g_autofree char *value = value_text(failure, *key);
        add_detail(row, g_str_equal(*key, "want") ? "wanted" : *key, value);
    }
}

static Row row_of(const cJSON *result) {
    const cJSON *worst = json_get(result, "worst");
    const char *setting = json_string(worst, "setting");
    g_autofree char *input = value_text(worst, "input");
    Row row = {
        .result = result,
        .op = json_string(result, "op"),
        .dtype = json_string(result, "dtype"),
        .status = json_string(result, "status"),
        .error = ulp_text(result, "max_ulp"),
        .bound = ulp_text(result, "bound_ulp"),
        .inputs = g_strdup_printf("%.0f", result_number(result, "inputs")),
        .worst = result_number(result, "max_ulp") <= 0
                     ? g_strdup("-")
                     : g_strconcat(input ? input : "", input && setting ? ", " : "", setting, NULL),
        .details = g_ptr_array_new_with_free_func(g_free),
    };
    if (result_has_status(result, "fail"))
        describe_failure(&row, json_get(result, "failure"));
    const cJSON *failure;
    cJSON_ArrayForEach(failure, json_get(result, "other_failures")) {
        describe_failure(&row, failure);
    }
    if (result_has_status(result, "fail")) {
        add_detail(&row, "good for", json_string(result, "good_range"));
        add_detail(&row, "repeat", json_string(json_get(result, "failure"), "repeat"));
    } else {
        add_detail(&row, "todo", json_string(result, "reason"));
    }
    add_detail(&row, "called as", json_string(result, "signature"));
    add_detail(&row, "swept on", json_string(json_get(result, "exhaustive"), "runner"));
    g_auto(GStrv) notes = json_strings(json_get(result, "notes"));
    for (char **note = notes; *note != NULL; note++)
        add_detail(&row, "note", *note);
    return row;
}

static GArray *rows_of(const cJSON *report) {
    GArray *rows = g_array_new(TRUE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, (GDestroyNotify)row_clear);
    const cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        Row row = row_of(result);
        g_array_append_val(rows, row);
    }
    return rows;
}

// The array ends with a zeroed row.
static const Row *first_row(const GArray *rows) {
    return &g_array_index(rows, Row, 0);
}

static char *summary_of(const cJSON *report) {
    return g_strdup_printf("%d passed, %d failed, %d todo", check_count(report, "pass"),
                           check_count(report, "fail"), check_count(report, "todo"));
}

char *check_conditions(const cJSON *report) {
    GString *text = g_string_new(NULL);
    for (const char *const *key = (const char *[]){"runner", "compiler", "flags", "range", "model", NULL};
         *key != NULL; key++)
        if (json_string(report, *key) != NULL)
            g_string_append_printf(text, "%s%s: %s", text->len > 0 ? "; " : "", *key,
                                   json_string(report, *key));
    for (const char *const *key = (const char *[]){"atol", "rtol", "seed", NULL}; *key != NULL; key++)
        if (json_get(report, *key) != NULL)
            g_string_append_printf(text, "; %s: %.10g", *key, result_number(report, *key));
    const cJSON *allowed, *shard = json_get(report, "shard");
    cJSON_ArrayForEach(allowed, json_get(report, "allowed")) {
        g_string_append_printf(text, "; allowed: %s", cJSON_IsString(allowed) ? allowed->valuestring : "?");
    }
    if (shard != NULL)
        g_string_append_printf(text, "; shard %d/%d", json_int(shard, "index", 0),
                               json_int(shard, "count", 0));
    return g_string_free(text, FALSE);
}

static void append_line(GString *out, const char *before, Escape escape, const char *text,
                        const char *after) {
    g_string_append(out, before);
    escape(out, text);
    g_string_append(out, after);
}

void check_format_text(GString *out, const cJSON *report, gboolean colour) {
    g_autoptr(GArray) rows = rows_of(report);
    int width = (int)strlen("op");
    for (const Row *row = first_row(rows); row->result != NULL; row++) {
        width = MAX(width, (int)strlen(row->op));
    }
    g_string_append_printf(out, "status  %-*s  dtype  worst ULP   bound      inputs  worst input\n", width,
                           "op");
    for (const Row *row = first_row(rows); row->result != NULL; row++) {
        const char *paint = g_str_equal(row->status, "pass")   ? "\033[32m"
                            : g_str_equal(row->status, "fail") ? "\033[1;31m"
                                                               : "\033[33m";
        g_string_append_printf(out, "%s%-6s%s", colour ? paint : "", row->status, colour ? "\033[0m" : "");
        g_autofree char *line = g_strdup_printf("  %-*s  %-5s  %9s  %6s  %10s  %s", width, row->op,
                                                row->dtype, row->error, row->bound, row->inputs, row->worst);
        append_line(out, "", escape_terminal, line, "\n");
        for (guint i = 0; i < row->details->len; i++)
            append_line(out, "          ", escape_terminal, row->details->pdata[i], "\n");
    }
    g_autofree char *summary = summary_of(report), *conditions = check_conditions(report);
    append_line(out, "\n", escape_terminal, summary, "\n");
    append_line(out, "", escape_terminal, conditions, "\n");
}

void check_format_markdown(GString *out, const cJSON *report) {
    g_autoptr(GArray) rows = rows_of(report);
    g_autofree char *summary = summary_of(report), *conditions = check_conditions(report);
    append_line(out, "## Kernel check: ", escape_markdown, summary, "\n\n");
    append_line(out, "", escape_markdown, conditions, "\n\n");
    g_string_append(out, "| Op | Type | Status | Worst ULP | Bound | Inputs | Worst input |\n"
                         "|---|---|---|--:|--:|--:|---|\n");
    for (const Row *row = first_row(rows); row->result != NULL; row++) {
        const char *cells[] = {row->op,    row->dtype,  row->status, row->error,
                               row->bound, row->inputs, row->worst};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            append_line(out, "| ", escape_markdown, cells[i], " ");
        g_string_append(out, "|\n");
    }
    for (const Row *row = first_row(rows); row->result != NULL; row++) {
        g_autofree char *title = g_strdup_printf("%s, %s: %s", row->op, row->dtype, row->status);
        if (row->details->len > 0)
            append_line(out, "\n### ", escape_markdown, title, "\n\n");
        for (guint i = 0; i < row->details->len; i++)
            append_line(out, "    ", escape_terminal, row->details->pdata[i], "\n");
    }
}

void check_format_junit(GString *out, const cJSON *report) {
    g_autoptr(GArray) rows = rows_of(report);
    g_autofree char *conditions = check_conditions(report);
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(
        out, "  <testsuite name=\"opcov check\" tests=\"%u\" failures=\"%d\" errors=\"0\" skipped=\"%d\">\n",
        rows->len, check_count(report, "fail"), check_count(report, "todo"));
    for (const Row *row = first_row(rows); row->result != NULL; row++) {
        const char *reason = json_string(row->result, "reason");
        g_autofree char *name = g_strconcat(row->op, "_", row->dtype, NULL);
        g_autofree char *figures =
            g_strdup_printf("worst ULP: %s; bound: %s; inputs: %s; worst input: %s; %s", row->error,
                            row->bound, row->inputs, row->worst, conditions);
        append_line(out, "    <testcase classname=\"opcov.check\" name=\"", escape_xml, name, "\">\n");
        gboolean failed = result_has_status(row->result, "fail");
        if (!result_has_status(row->result, "pass"))
            append_line(out, failed ? "      <failure message=\"" : "      <skipped message=\"", escape_xml,
                        reason ? reason : "", failed ? "\">" : "\"/>\n");
        if (!failed)
            g_string_append(out, "      <system-out>");
        for (guint i = 0; i < row->details->len; i++)
            append_line(out, "", escape_xml, row->details->pdata[i], "\n");
        append_line(out, "", escape_xml, figures, failed ? "</failure>\n" : "</system-out>\n");
        g_string_append(out, "    </testcase>\n");
    }
    g_string_append(out, "  </testsuite>\n</testsuites>\n");
}

void check_format_json(GString *out, const cJSON *report) {
    g_autoptr(cJSON) copy = cJSON_Duplicate(report, TRUE);
    cJSON *result;
    cJSON_ArrayForEach(result, json_get(copy, "kernels")) {
        if (json_get(copy, "shard") == NULL)
            cJSON_DeleteItemFromObjectCaseSensitive(result, "binades");
    }
    g_autofree char *text = json_print(copy);
    g_string_append(out, text);
}
