#include "check/shapes.h"

#include "base/error.h"
#include "base/strings.h"
#include "check/result.h"
#include "scaffold/node.h"

#include <string.h>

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

// Those of every node that the kernel computes, whether or not a backend takes it.
static void add_nodes(Subject *subject, const Subjects *subjects) {
    const cJSON *model, *json;
    cJSON_ArrayForEach(model, json_get(subjects->fit, "models")) {
        cJSON_ArrayForEach(json, json_get(model, "nodes")) {
            const Node node = {json, json_string(model, "dialect"), subjects->library};
            if (g_strcmp0(node_op(&node), subject->kernel->op) != 0)
                continue;
            g_autofree char *shape = node_shape(&node, &subject->interface);
            if (shape != NULL)
                add_shape(subject, shape, NULL);
        }
    }
}

gboolean shapes_choose(Subject *subject, const Subjects *subjects, const CheckRequest *request,
                       GError **error) {
    for (char **shape = request->shapes; shape != NULL && *shape != NULL; shape++)
        if (is_for(*shape, subjects->catalog, subject) && !add_shape(subject, sizes_of(*shape), error))
            return FALSE;
    if (subject->shaped != NULL)
        add_nodes(subject, subjects);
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

static gboolean check_taken(const cJSON *report, const char *shape, GError **error) {
    const cJSON *result, *refuser = NULL;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        g_auto(GStrv) taken = json_strings(json_get(result, "shapes"));
        if (g_strv_contains((const char *const *)taken, sizes_of(shape)))
            return TRUE;
        if (refuser == NULL && json_get(json_get(result, RESULT_REFUSED_SHAPES), sizes_of(shape)) != NULL)
            refuser = result;
    }
    return refuser == NULL || fail(error, "--shape %s does not fit %s: %s", shape, json_string(refuser, "op"),
                                   json_string(json_get(refuser, RESULT_REFUSED_SHAPES), sizes_of(shape)));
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
        g_autoptr(cJSON) refused = cJSON_DetachItemFromObjectCaseSensitive(result, RESULT_REFUSED_SHAPES);
        const cJSON *shape;
        cJSON_ArrayForEach(shape, refused) {
            if (!strings_contain(asked, shape->string))
                result_note(result, "the shape %s was not tried: %s", shape->string, shape->valuestring);
        }
    }
    return TRUE;
}
