#include "scaffold/gaps.h"

#include "base/error.h"
#include "base/strings.h"
#include "base/suggest.h"
#include "catalog/name.h"
#include "scaffold/node.h"

typedef struct {
    Plan *plan;
    const GapRequest *request;
    const cJSON *report;
    guint undecided; // nodes that may or may not run
} Reader;

static gboolean is_chosen(const Reader *reader, const char *backend) {
    char **backends = reader->request->backends;
    return backends == NULL || g_strv_contains((const char *const *)backends, backend);
}

// A dialect that this version lacks is taken for none.
static const char *known_dialect(const Reader *reader, const char *name) {
    if (reader->request->dialect != NULL)
        return reader->request->dialect;
    const Dialect *dialect = name ? catalog_dialect(reader->plan->catalog, name) : NULL;
    return dialect ? dialect->name : NULL;
}

static const char *dialect_of(const Reader *reader, const char *name) {
    const cJSON *backend;
    cJSON_ArrayForEach(backend, json_get(reader->report, "backends")) {
        if (g_strcmp0(json_string(backend, "name"), name) == 0)
            return known_dialect(reader, json_string(backend, "dialect"));
    }
    return known_dialect(reader, NULL);
}

// A fit report need not list its backends apart from its nodes.
static gboolean check_backend(const Reader *reader, const char *name, GError **error) {
    const cJSON *model = cJSON_GetArrayItem(json_get(reader->report, "models"), 0), *backend;
    const cJSON *of_node = json_get(cJSON_GetArrayItem(json_get(model, "nodes"), 0), "backends");
    Suggestion suggestion = suggestion_for(name);
    cJSON_ArrayForEach(backend, (of_node ? of_node : json_get(reader->report, "backends"))) {
        const char *known = of_node ? backend->string : json_string(backend, "name");
        if (g_strcmp0(known, name) == 0)
            return TRUE;
        if (known != NULL)
            suggestion_consider(&suggestion, known);
    }
    return suggestion_fail(&suggestion, error, "%s has no backend \"%s\"", reader->request->path, name);
}

// A name comes from scanned source, and ends up in file names and in C. NULL where it gives none.
static char *name_for_c(Plan *plan, const char *spelling) {
    g_autofree char *words = name_snake_case(spelling);
    g_autofree char *name =
        g_strconcat(g_ascii_isdigit(words[0]) || kernel_name_is_reserved(words) ? "op_" : "", words, NULL);
    if (!kernel_name_is_valid(name)) {
        plan_note(plan, "left out \"%.60s\", which gives no name for C", spelling);
        return NULL;
    }
    // A report made with --exact-names has rows for synonyms.
    const char *known = plan_resolve(plan, name, NULL, NULL);
    return g_strdup(known ? known : name);
}

// A backend whose dialect is not known takes whatever the others mean.
static gboolean add_row(Reader *reader, const cJSON *row, GError **error) {
    static const char *const GAPS[] = {"missing", "stub", "rejected", NULL};
    if (json_string(row, "name") == NULL || !cJSON_IsObject(json_get(row, "backends")))
        return fail(error, "%s: every op needs a \"name\" and \"backends\"", reader->request->path);
    g_autoptr(GPtrArray) dialects = g_ptr_array_new();
    gboolean is_gap = FALSE;
    const cJSON *cell;
    cJSON_ArrayForEach(cell, json_get(row, "backends")) {
        const char *status = json_string(cell, "status");
        if (status == NULL || !g_strv_contains(GAPS, status) || !is_chosen(reader, cell->string))
            continue;
        is_gap = TRUE;
        if (dialect_of(reader, cell->string) != NULL)
            strings_add_once(dialects, dialect_of(reader, cell->string));
    }
    g_autofree char *op = is_gap ? name_for_c(reader->plan, json_string(row, "name")) : NULL;
    for (guint i = 0; op != NULL && i < MAX(dialects->len, 1); i++)
        if (!plan_add(reader->plan,
                      &(Wish){op, reader->request->dtypes, strings_terminated(dialects)[i], FALSE}, error))
            return FALSE;
    return TRUE;
}

static gboolean is_needed(Reader *reader, const cJSON *node) {
    gboolean runs = TRUE;
    const cJSON *cell;
    cJSON_ArrayForEach(cell, json_get(node, "backends")) {
        const char *verdict =
            cell->string && is_chosen(reader, cell->string) ? json_string(cell, "verdict") : "runs";
        if (g_strcmp0(verdict, "fails") == 0)
            return TRUE;
        runs &= g_strcmp0(verdict, "runs") == 0;
    }
    reader->undecided += !runs && !reader->request->every_node;
    return reader->request->every_node;
}

// A node means what its model's dialect does. One with a role is a constant or a call, and computes nothing.
static gboolean add_node(Reader *reader, const cJSON *model, const cJSON *json, GError **error) {
    Plan *plan = reader->plan;
    const Node node = {json, json_string(model, "dialect"), plan->library};
    const char *spelling = node_op(&node) ? node_op(&node) : json_string(json, "spelling");
    g_autofree char *op = spelling && json_get(json, "role") == NULL && is_needed(reader, json)
                              ? name_for_c(plan, spelling)
                              : NULL;
    if (op == NULL)
        return TRUE;
    const char *const own[] = {node_dtype(&node, op), NULL};
    const Wish wish = {op, own[0] ? own : reader->request->dtypes, known_dialect(reader, node.dialect),
                       own[0] != NULL};
    if (!plan_add(plan, &wish, error))
        return FALSE;
    for (const char *const *dtype = wish.dtypes; *dtype != NULL; dtype++) {
        const PlannedKernel *planned = plan_find(plan, op, *dtype);
        const Shaped *shaped = planned ? plan_shaped(plan->library, planned->kernel) : NULL;
        g_autofree char *shape = shaped ? node_shape(&node, &shaped->interface) : NULL;
        if (shape != NULL)
            kernel_add_shape(planned->kernel, shape);
    }
    // A planned form has a clamp of its own.
    const PlannedKernel *planned = plan_find(plan, op, wish.dtypes[0]);
    const char *fused =
        planned && node_activation(&node) ? plan_resolve(plan, node_activation(&node), NULL, NULL) : NULL;
    return fused == NULL || !plan_has_kernel(plan, fused) ||
           (planned->kernel->planned && library_lists(plan->library, "clamps", fused)) ||
           plan_add(plan, &(Wish){fused, wish.dtypes, wish.dialect, TRUE}, error);
}

static gboolean add_nodes(Reader *reader, GError **error) {
    const cJSON *model, *node;
    cJSON_ArrayForEach(model, json_get(reader->report, "models")) {
        cJSON_ArrayForEach(node, json_get(model, "nodes")) {
            if (!add_node(reader, model, node, error))
                return FALSE;
        }
    }
    if (reader->undecided > 0)
        plan_note(reader->plan, "left out %u node%s that may run as it is; --every-node takes all",
                  reader->undecided, plural(reader->undecided));
    return TRUE;
}

gboolean gaps_add(Plan *plan, const GapRequest *request, GError **error) {
    g_autoptr(cJSON) report = json_read_file(request->path, error);
    if (report == NULL)
        return FALSE;
    gboolean is_fit = cJSON_IsArray(json_get(report, "models"));
    if (json_int(report, "schema", 0) != 1 || !(is_fit || cJSON_IsArray(json_get(report, "ops"))))
        return fail(error,
                    "%s is not a report of `opcov scan` or `opcov fit` with --format json and schema 1",
                    request->path);
    if (request->every_node && !is_fit)
        return fail(error, "--every-node takes a report of `opcov fit`, and %s is a scan's", request->path);
    Reader reader = {plan, request, report, 0};
    for (char **backend = request->backends; backend != NULL && *backend != NULL; backend++)
        if (!check_backend(&reader, *backend, error))
            return FALSE;
    if (is_fit)
        return add_nodes(&reader, error);
    const cJSON *row;
    cJSON_ArrayForEach(row, json_get(report, "ops")) {
        if (!add_row(&reader, row, error))
            return FALSE;
    }
    return TRUE;
}
