#include "scaffold/request.h"

#include "base/error.h"
#include "base/suggest.h"
#include "catalog/name.h"
#include "scaffold/manifest.h"

#include <float.h>
#include <math.h>

static gboolean check_backend(const cJSON *report, const char *path, const char *name, GError **error) {
    Suggestion suggestion = suggestion_for(name);
    const cJSON *backend;
    cJSON_ArrayForEach(backend, json_get(report, "backends")) {
        const char *known = json_string(backend, "name");
        if (g_strcmp0(known, name) == 0)
            return TRUE;
        if (known != NULL)
            suggestion_consider(&suggestion, known);
    }
    return suggestion_fail(&suggestion, error, "%s has no backend \"%s\"", path, name);
}

static gboolean is_gap(const cJSON *row, char **backends) {
    static const char *const GAPS[] = {"missing", "stub", "rejected", NULL};
    const cJSON *cell;
    cJSON_ArrayForEach(cell, json_get(row, "backends")) {
        const char *status = json_string(cell, "status");
        if (status != NULL && g_strv_contains(GAPS, status) &&
            (backends == NULL || g_strv_contains((const char *const *)backends, cell->string)))
            return TRUE;
    }
    return FALSE;
}

// A row's name comes from scanned source, and ends up in file names and in C.
static void add_gap(Plan *plan, const char *row_name, GPtrArray *ops) {
    g_autofree char *words = name_snake_case(row_name);
    g_autofree char *name =
        g_strconcat(g_ascii_isdigit(words[0]) || kernel_name_is_reserved(words) ? "op_" : "", words, NULL);
    if (!kernel_name_is_valid(name)) {
        g_ptr_array_add(plan->notes,
                        g_strdup_printf("left out \"%.60s\", which gives no name for C", row_name));
        return;
    }
    // A report made with --exact-names has rows for synonyms.
    const char *known = plan_resolve(plan, name, NULL, NULL);
    g_ptr_array_add(ops, g_strdup(known ? known : name));
}

gboolean request_read_gaps(Plan *plan, const char *path, char **backends, GPtrArray *ops, GError **error) {
    g_autoptr(cJSON) report = json_read_file(path, error);
    if (report == NULL)
        return FALSE;
    if (json_int(report, "schema", 0) != 1 || !cJSON_IsArray(json_get(report, "ops")))
        return fail(error, "%s is not a report of `opcov scan --format json` with schema 1", path);
    for (char **backend = backends; backend != NULL && *backend != NULL; backend++)
        if (!check_backend(report, path, *backend, error))
            return FALSE;
    const cJSON *row;
    cJSON_ArrayForEach(row, json_get(report, "ops")) {
        if (json_string(row, "name") == NULL || !cJSON_IsObject(json_get(row, "backends")))
            return fail(error, "%s: every op needs a \"name\" and \"backends\"", path);
        if (is_gap(row, backends))
            add_gap(plan, json_string(row, "name"), ops);
    }
    return TRUE;
}

static gboolean read_formula(Plan *plan, const cJSON *entry, GError **error) {
    static const JsonField FIELDS[] = {
        {"formula", JSON_STRING | JSON_REQUIRED},
        {"parameters", JSON_OBJECT},
        {NULL, 0},
    };
    g_autofree char *where = g_strconcat("formulas.", entry->string, NULL);
    if (!cJSON_IsString(entry) && !json_check(entry, FIELDS, where, error))
        return FALSE;
    const char *text = cJSON_IsString(entry) ? entry->valuestring : json_string(entry, "formula");
    Formula *formula = plan_define(plan, entry->string, text, error);
    if (formula == NULL)
        return FALSE;
    const cJSON *parameter;
    cJSON_ArrayForEach(parameter, json_get(entry, "parameters")) {
        if (!cJSON_IsNumber(parameter) || fabs(parameter->valuedouble) > FLT_MAX)
            return fail(error, "%s: the default of \"%s\" must be a number that fits a float", where,
                        parameter->string);
        if (!formula_set_default(formula, parameter->string, parameter->valuedouble))
            return fail(error, "%s: the formula has no parameter \"%s\"", where, parameter->string);
    }
    return TRUE;
}

gboolean request_read_formulas(Plan *plan, const char *path, GError **error) {
    g_autoptr(cJSON) configuration = json_read_file(path, error);
    if (configuration == NULL)
        return FALSE;
    const cJSON *formulas = json_get(configuration, "formulas");
    if (formulas != NULL && !cJSON_IsObject(formulas))
        return fail(error, "%s: \"formulas\" must be an object, such as {\"cube\": \"x^3\"}", path);
    const cJSON *entry;
    cJSON_ArrayForEach(entry, formulas) {
        if (!read_formula(plan, entry, error)) {
            g_prefix_error(error, "%s: ", path);
            return FALSE;
        }
    }
    return TRUE;
}

void request_recall_formulas(Plan *plan, const char *folder) {
    g_autoptr(Manifest) manifest = manifest_read(folder, NULL); // Writing reports a damaged one.
    for (guint i = 0; manifest != NULL && i < manifest->kernels->len; i++) {
        const Kernel *kernel = manifest->kernels->pdata[i];
        if (kernel->formula == NULL || plan_formula(plan, kernel->op) != NULL)
            continue;
        Formula *formula = plan_define(plan, kernel->op, kernel->formula, NULL);
        for (guint k = 0; formula != NULL && k < kernel->parameters->len; k++) {
            const KernelParameter *parameter = &g_array_index(kernel->parameters, KernelParameter, k);
            formula_set_default(formula, parameter->name, parameter->value);
        }
    }
}
