#include "check/shapes.h"

#include "base/error.h"
#include "base/strings.h"
#include "check/result.h"

#include <string.h>

static const char REFUSED[] = "refused_shapes";

// What follows "OP:", if that is there.
static const char *sizes_of(const char *shape) {
    const char *colon = strchr(shape, ':');
    return colon ? colon + 1 : shape;
}

static gboolean is_for(const char *shape, const Catalog *catalog, const Subject *subject) {
    g_autofree char *spelling = g_strndup(shape, strcspn(shape, ":"));
    const Op *op = catalog_require(catalog, spelling, NULL);
    return subject->shaped != NULL &&
           (sizes_of(shape) == shape || (op && g_str_equal(op->name, subject->kernel->op)));
}

// The text goes into a C string and into a line of results.
static gboolean add_shape(Subject *subject, const char *sizes, GError **error) {
    if (!g_regex_match_simple("^[\\w.=, +-]{1,1000}$", sizes, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return fail(error, "\"%.80s\" is no shape; write it as m=8,n=64,k=512", sizes);
    if (!strings_contain(subject->shapes, sizes))
        words_add(subject->shapes, sizes, NULL);
    return TRUE;
}

gboolean shapes_choose(Subject *subject, const Catalog *catalog, const CheckRequest *request,
                       GError **error) {
    for (char **shape = request->shapes; shape != NULL && *shape != NULL; shape++)
        if (is_for(*shape, catalog, subject) && !add_shape(subject, sizes_of(*shape), error))
            return FALSE;
    for (guint i = 0; subject->shaped != NULL && i < subject->kernel->shapes->len; i++)
        if (!add_shape(subject, subject->kernel->shapes->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean shapes_find_takers(const Subjects *subjects, const CheckRequest *request, GError **error) {
    for (char **shape = request->shapes; shape != NULL && *shape != NULL; shape++) {
        gboolean has_taker = FALSE;
        for (guint i = 0; i < subjects->items->len; i++)
            has_taker |= is_for(*shape, subjects->catalog, subjects->items->pdata[i]);
        if (!has_taker)
            return fail(error, "--shape %s is for none of these kernels; an elementwise one takes no shape",
                        *shape);
    }
    return TRUE;
}

void shapes_record(cJSON *result, const cJSON *event) {
    const char *problem = json_string(event, "problem"), *key = problem ? REFUSED : "shapes";
    if (json_get(result, key) == NULL)
        result_set(result, key, problem ? cJSON_CreateObject() : cJSON_CreateArray());
    if (problem != NULL)
        json_add_text((cJSON *)json_get(result, key), json_string(event, "text"), problem);
    else
        cJSON_AddItemToArray((cJSON *)json_get(result, key), json_text(json_string(event, "text")));
}

static gboolean check_taken(const cJSON *report, const char *shape, GError **error) {
    const cJSON *result, *refuser = NULL;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        g_auto(GStrv) taken = json_strings(json_get(result, "shapes"));
        if (g_strv_contains((const char *const *)taken, sizes_of(shape)))
            return TRUE;
        if (refuser == NULL && json_get(json_get(result, REFUSED), sizes_of(shape)) != NULL)
            refuser = result;
    }
    return refuser == NULL || fail(error, "--shape %s does not fit %s: %s", shape, json_string(refuser, "op"),
                                   json_string(json_get(refuser, REFUSED), sizes_of(shape)));
}

gboolean shapes_settle(cJSON *report, const CheckRequest *request, GError **error) {
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    for (char **shape = request->shapes; shape != NULL && *shape != NULL; shape++) {
        if (!check_taken(report, *shape, error))
            return FALSE;
        g_ptr_array_add(asked, *shape);
    }
    cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        g_autoptr(cJSON) refused = cJSON_DetachItemFromObjectCaseSensitive(result, REFUSED);
        const cJSON *shape;
        cJSON_ArrayForEach(shape, refused) {
            if (!strings_contain(asked, shape->string))
                result_note(result, "the shape %s was not tried: %s", shape->string, shape->valuestring);
        }
    }
    return TRUE;
}
