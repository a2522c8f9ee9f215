#include "report/json.h"

#include "base/choose.h"
#include "base/error.h"
#include "logic/when.h"

// Keeps the first fault, so that the readers below need not check each field.
typedef struct {
    Report *report;
    GError *error;
} Reader;

static void complain(Reader *reader, const char *key, const char *expected) {
    if (reader->error == NULL)
        fail(&reader->error, "\"%s\" must be %s", key, expected);
}

static const char *read_text(Reader *reader, const cJSON *object, const char *key, const char *fallback) {
    const cJSON *value = json_get(object, key);
    if (value == NULL || cJSON_IsNull(value))
        return fallback;
    if (!cJSON_IsString(value))
        complain(reader, key, "a string");
    return cJSON_IsString(value) ? report_keep(reader->report, value->valuestring) : fallback;
}

static const char *read_required(Reader *reader, const cJSON *object, const char *key) {
    if (json_string(object, key) == NULL)
        complain(reader, key, "there, as a string");
    return read_text(reader, object, key, "");
}

// The first element of an optional array.
static const cJSON *read_list(Reader *reader, const cJSON *object, const char *key) {
    const cJSON *value = json_get(object, key);
    if (value != NULL && !cJSON_IsArray(value))
        complain(reader, key, "an array");
    return value != NULL && cJSON_IsArray(value) ? value->child : NULL;
}

static void read_strings(Reader *reader, const cJSON *object, const char *key, GPtrArray *strings) {
    for (const cJSON *item = read_list(reader, object, key); item != NULL; item = item->next)
        if (cJSON_IsString(item))
            g_ptr_array_add(strings, (char *)report_keep(reader->report, item->valuestring));
        else
            complain(reader, key, "an array of strings");
}

static int read_status(Reader *reader, const char *name, const char *const *names) {
    int index = choose("status", name, names, reader->error == NULL ? &reader->error : NULL);
    return MAX(index, 0);
}

// FALSE where there is none, or it is too large to hold.
static gboolean read_condition(Reader *reader, const cJSON *object, const char *key, Logic *logic,
                               Cond *result) {
    const cJSON *value = json_get(object, key);
    if (value == NULL || cJSON_IsNull(value) || reader->error != NULL)
        return FALSE;
    g_autofree char *where = g_strdup_printf("\"%s\"", key);
    Cond condition = COND_FALSE;
    if (!logic_from_json(logic, value, where, &condition, &reader->error) || logic_take_overflow(logic))
        return FALSE;
    *result = condition;
    return TRUE;
}

static void read_reading(Reader *reader, const cJSON *json, Logic *logic, Cell *cell) {
    cell->has_when = read_condition(reader, json, "when", logic, &cell->when);
    cell->accepts = cell->strict = cell->when;
    if (read_condition(reader, json, "checks", logic, &cell->strict))
        cell->strict = logic_and(logic, cell->strict, cell->when);
    cell->strict = logic_take_overflow(logic) ? cell->when : cell->strict;
    read_condition(reader, json, "accepts", logic, &cell->accepts);
    cell->is_idle = json_flag(json, "idle");
    read_strings(reader, json, "kernels", cell->kernels);
    read_strings(reader, json, "assumed", cell->assumed);
}

static void read_backend(Reader *reader, const cJSON *json) {
    Backend *backend = report_add_backend(reader->report, read_required(reader, json, "name"));
    backend->dialect = read_text(reader, json, "dialect", NULL);
    read_condition(reader, json_get(json, "build"), "when", backend->logic, &backend->built);
    const cJSON *enums = json_get(json, "dtype_enums");
    for (const cJSON *each = cJSON_IsObject(enums) ? enums->child : NULL; each != NULL; each = each->next) {
        g_autoptr(GPtrArray) dtypes = g_ptr_array_new();
        read_strings(reader, enums, each->string, dtypes);
        for (guint i = 0; i < dtypes->len; i++)
            g_array_append_val(backend->enum_dtypes,
                               ((EnumDtype){report_keep(reader->report, each->string), dtypes->pdata[i]}));
    }
}

static void read_cell(Reader *reader, const cJSON *json, Cell *cell) {
    cell->status = read_status(reader, read_required(reader, json, "status"), STATUS_NAMES);
    cell->waiver = read_text(reader, json, "waiver", NULL);
    read_strings(reader, json, "dtypes", cell->dtypes);
    read_strings(reader, json, "conditions", cell->conditions);
    for (const cJSON *item = read_list(reader, json, "evidence"); item != NULL; item = item->next) {
        Evidence evidence = {
            .file = read_text(reader, item, "file", ""),
            .line = json_int(item, "line", 0),
            .symbol = read_text(reader, item, "symbol", ""),
            .spelling = read_text(reader, item, "spelling", ""),
            .rule = read_text(reader, item, "rule", ""),
        };
        g_array_append_val(cell->evidence, evidence);
    }
    for (const cJSON *item = read_list(reader, json, "skips"); item != NULL; item = item->next) {
        Skip skip = {read_required(reader, item, "pattern"), read_text(reader, item, "platform", ""),
                     read_text(reader, item, "file", ""), json_int(item, "line", 0)};
        g_array_append_val(cell->skips, skip);
    }
}

static void read_row(Reader *reader, const cJSON *json) {
    Report *report = reader->report;
    Row *row = report_add_row(report, read_required(reader, json, "name"),
                              read_text(reader, json, "class", "other"));
    read_strings(reader, json, "spellings", row->spellings);
    for (const cJSON *item = read_list(reader, json, "tests"); item != NULL; item = item->next) {
        Test test = {
            .file = read_text(reader, item, "file", ""),
            .line = json_int(item, "line", 0),
            .symbol = read_text(reader, item, "symbol", ""),
            .spelling = read_text(reader, item, "spelling", ""),
            .status = read_status(reader, read_text(reader, item, "status", "runs"), TEST_STATUS_NAMES),
            .traits_only = json_flag(item, "traits_only"),
        };
        g_array_append_val(row->tests, test);
    }
    for (guint i = 0; i < report->backends->len; i++) {
        const Backend *backend = report->backends->pdata[i];
        const cJSON *cell = json_get(json_get(json, "backends"), backend->name);
        if (!cJSON_IsObject(cell))
            complain(reader, backend->name, "an object under \"backends\"");
        read_cell(reader, cell, row->cells->pdata[i]);
        read_reading(reader, cell, backend->logic, row->cells->pdata[i]);
    }
    g_prefix_error(&reader->error, "op \"%s\": ", row->name);
}

static void read_findings_and_waivers(Reader *reader, const cJSON *root) {
    for (const cJSON *item = read_list(reader, root, "findings"); item != NULL; item = item->next) {
        Finding finding = {
            .id = read_required(reader, item, "id"),
            .op = read_required(reader, item, "op"),
            .backend = read_text(reader, item, "backend", NULL),
            .file = read_text(reader, item, "file", ""),
            .line = json_int(item, "line", 0),
            .message = read_text(reader, item, "message", ""),
            .waiver = read_text(reader, item, "waiver", NULL),
        };
        g_array_append_val(reader->report->findings, finding);
    }
    for (const cJSON *item = read_list(reader, root, "waivers"); item != NULL; item = item->next) {
        Waiver waiver = {read_required(reader, item, "op"), read_text(reader, item, "backend", NULL),
                         read_text(reader, item, "finding", NULL), read_text(reader, item, "reason", ""),
                         json_flag(item, "needed")};
        g_array_append_val(reader->report->waivers, waiver);
    }
}

static gboolean check_is_report(const cJSON *root, const char *path, GError **error) {
    int schema = json_int(root, "schema", 0);
    if (schema > REPORT_SCHEMA)
        return fail(error, "%s has schema %d, and this opcov reads schema %d", path, schema, REPORT_SCHEMA);
    if (schema < 1 || !cJSON_IsArray(json_get(root, "backends")) || !cJSON_IsArray(json_get(root, "ops")))
        return fail(error, "%s is not a scan report; write one with `opcov scan --format json`", path);
    if (json_flag(root, "filtered"))
        return fail(error,
                    "%s holds only part of a scan; write it without --only-backend, --status and --class",
                    path);
    return TRUE;
}

Report *report_read_json(const char *path, GError **error) {
    g_autoptr(cJSON) root = json_read_file(path, error);
    if (root == NULL || !check_is_report(root, path, error))
        return NULL;
    g_autoptr(Report) report = report_new();
    Reader reader = {report, NULL};
    for (const cJSON *item = read_list(&reader, root, "backends"); item != NULL; item = item->next)
        read_backend(&reader, item);
    read_findings_and_waivers(&reader, root);
    for (const cJSON *item = read_list(&reader, root, "ops"); item && !reader.error; item = item->next)
        read_row(&reader, item);
    report_sort_rows(report);
    for (guint i = 1; i < report->rows->len; i++)
        if (g_str_equal(((Row *)report->rows->pdata[i])->name, ((Row *)report->rows->pdata[i - 1])->name))
            complain(&reader, ((Row *)report->rows->pdata[i])->name, "only once in \"ops\"");
    if (reader.error == NULL)
        return g_steal_pointer(&report);
    g_propagate_prefixed_error(error, reader.error, "%s: ", path);
    return NULL;
}
