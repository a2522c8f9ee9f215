#include "scaffold/request.h"

#include "base/error.h"
#include "scaffold/manifest.h"

#include <float.h>
#include <math.h>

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
