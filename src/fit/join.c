#include "fit/join.h"

#include "base/json.h"
#include "catalog/name.h"
#include "fit/absence.h"
#include "fit/decide.h"
#include "fit/ruling.h"
#include "matrix/query.h"

#include <string.h>

typedef struct {
    guint column; // in the report
    const Dialect *dialect;
    gboolean is_unread;      // no cell of it is known
    GHashTable *by_spelling; // as its source has it -> Cell
    Decider *decider;
} Target;

struct Joiner {
    Fit *fit;
    const Catalog *catalog;
    gboolean exact_names;
    Target *targets;
    GHashTable *kinds; // NodeKind
};

// An op that the backend has in place of the node's.
typedef struct {
    const Op *op;
    const Cell *cell;
} Relative;

// How the nodes of one kind fare on one backend.
typedef struct {
    const Cell *cell;      // that decides; or NULL
    gboolean is_native;    // the backend spells the op as the model does
    GArray *relatives;     // Relative; only where there is no such cell
    const Ruling *without; // where neither decides
} Route;

struct NodeKind {
    const Model *model;
    const char *domain, *spelling;
    const char *op, *row_name;
    const Op *entry;        // or NULL
    const Dialect *dialect; // or NULL
    gboolean is_namesake;   // a custom op that has the name of one of the format's own
    guint most_inputs;
    guint route_count;
    Route routes[];
};

static guint hash_kind(const void *kind) {
    return g_str_hash(((const NodeKind *)kind)->spelling) + g_direct_hash(((const NodeKind *)kind)->model);
}

static gboolean kinds_equal(const void *left, const void *right) {
    const NodeKind *a = left, *b = right;
    return a->model == b->model && g_str_equal(a->spelling, b->spelling) &&
           g_strcmp0(a->domain, b->domain) == 0;
}

static void kind_free(void *pointer) {
    NodeKind *kind = pointer;
    for (guint i = 0; i < kind->route_count; i++)
        g_clear_pointer(&kind->routes[i].relatives, g_array_unref);
    g_free(kind);
}

static Target target_of(Joiner *joiner, guint backend) {
    const Report *report = joiner->fit->report;
    guint column = g_array_index(joiner->fit->backends, guint, backend);
    const char *dialect = ((const Backend *)report->backends->pdata[column])->dialect;
    Target target = {column, dialect != NULL ? catalog_dialect(joiner->catalog, dialect) : NULL,
                     report->rows->len > 0, g_hash_table_new(g_str_hash, g_str_equal),
                     decider_new(joiner->fit, column)};
    for (guint i = 0; i < report->rows->len; i++) {
        Cell *cell = ((const Row *)report->rows->pdata[i])->cells->pdata[column];
        target.is_unread &= cell->status == STATUS_UNKNOWN;
        for (guint j = 0; j < cell->evidence->len; j++)
            g_hash_table_insert(target.by_spelling,
                                (char *)g_array_index(cell->evidence, Evidence, j).spelling, cell);
    }
    return target;
}

Joiner *joiner_new(Fit *fit, const Catalog *catalog, gboolean exact_names) {
    Joiner *joiner = g_new(Joiner, 1);
    *joiner = (Joiner){fit, catalog, exact_names, g_new(Target, fit->backends->len),
                       g_hash_table_new_full(hash_kind, kinds_equal, kind_free, NULL)};
    for (guint i = 0; i < fit->backends->len; i++)
        joiner->targets[i] = target_of(joiner, i);
    return joiner;
}

void joiner_free(Joiner *joiner) {
    for (guint i = 0; i < joiner->fit->backends->len; i++) {
        g_hash_table_unref(joiner->targets[i].by_spelling);
        decider_free(joiner->targets[i].decider);
    }
    g_hash_table_unref(joiner->kinds);
    g_free(joiner->targets);
    g_free(joiner);
}

static const Cell *cell_named(const Joiner *joiner, const Target *target, const char *name) {
    const Row *row = report_find_row(joiner->fit->report, name);
    return row != NULL ? row->cells->pdata[target->column] : NULL;
}

static gboolean is_one_of(const Catalog *catalog, const Dialect *dialect, const Op *op) {
    for (char **word = dialect->vocabulary; *word != NULL; word++)
        if (g_ptr_array_find((GPtrArray *)catalog_look_up(catalog, dialect, *word), op, NULL))
            return TRUE;
    return FALSE;
}

static void name_kind(const Joiner *joiner, const ModelNode *node, NodeKind *kind) {
    const Catalog *catalog = joiner->catalog;
    const Dialect *format = kind->model->dialect ? catalog_dialect(catalog, kind->model->dialect) : NULL;
    const Dialect *own =
        node->domain != NULL && *node->domain != '\0' ? catalog_domain_dialect(catalog, node->domain) : NULL;
    kind->dialect = own != NULL ? own : format;
    const GPtrArray *meanings = (kind->model->is_workload ? catalog_look_up_listed : catalog_look_up)(
        catalog, kind->dialect, node->spelling);
    kind->entry = meanings != NULL ? meanings->pdata[0] : NULL;
    kind->most_inputs = dialect_most_inputs(kind->dialect, kind->entry);
    g_autofree char *snake = name_snake_case(node->spelling);
    kind->row_name = kind->entry != NULL && !joiner->exact_names ? kind->entry->name
                     : *snake != '\0'                            ? snake
                                                                 : node->spelling;
    kind->op = kind->row_name = fit_printf(joiner->fit, "%s", kind->row_name);
    kind->is_namesake =
        node->is_custom && kind->entry != NULL && format != NULL && is_one_of(catalog, format, kind->entry);
    if (kind->is_namesake) {
        g_autofree char *prefix = name_snake_case(node->domain != NULL ? node->domain : "custom");
        kind->op = fit_printf(joiner->fit, "%s_%s", prefix, snake);
    }
}

// A row that the catalogue lacks is named after some backend's spelling, whose words may be cut differently.
static const Cell *cell_folded_alike(const Joiner *joiner, const Target *target, const char *name) {
    char wanted[NAME_SIZE], folded[NAME_SIZE];
    const GPtrArray *rows = joiner->fit->report->rows;
    for (guint i = 0; i < rows->len && (i > 0 || name_fold(name, strlen(name), wanted)); i++) {
        const Row *row = rows->pdata[i];
        if (row->name[0] == name[0] && name_fold(row->name, strlen(row->name), folded) &&
            g_str_equal(folded, wanted))
            return row->cells->pdata[target->column];
    }
    return NULL;
}

static gboolean speaks_alike(const Dialect *a, const Dialect *b) {
    return a != NULL && b != NULL && (a == b || (a->domain != NULL && b->domain != NULL));
}

// As global_avg_pool2d is a case of avg_pool2d, and so of pool2d.
static gboolean is_within(const Catalog *catalog, const Op *op, const Op *wider) {
    while (op != NULL && g_strcmp0(op->case_of, wider->name) != 0)
        op = op->case_of != NULL ? catalog_op(catalog, op->case_of) : NULL;
    return op != NULL;
}

static GArray *find_relatives(const Joiner *joiner, const Target *target, const Op *entry) {
    GArray *relatives = g_array_new(FALSE, FALSE, sizeof(Relative));
    for (guint i = 0; i < joiner->catalog->ops->len; i++) {
        const Op *op = joiner->catalog->ops->pdata[i];
        if (g_strcmp0(op->case_of, entry->name) != 0 && !is_within(joiner->catalog, entry, op))
            continue;
        Relative relative = {op, cell_named(joiner, target, op->name)};
        if (relative.cell != NULL && status_works(relative.cell->status))
            g_array_append_val(relatives, relative);
    }
    return relatives;
}

static Route find_route(Joiner *joiner, const Target *target, const NodeKind *kind) {
    const Cell *cell = cell_named(joiner, target, kind->row_name);
    const Cell *spelt_alike = g_hash_table_lookup(target->by_spelling, kind->spelling);
    if (cell == NULL && (kind->entry == NULL || joiner->exact_names))
        cell = cell_folded_alike(joiner, target, kind->row_name);
    // Where the scan could not tell a dialect, the model's own word for the op shows it.
    if (spelt_alike != NULL && target->dialect == NULL && (cell == NULL || cell->status == STATUS_MISSING))
        cell = spelt_alike;
    Route route = {.is_native = (cell != NULL && cell == spelt_alike && target->dialect == NULL) ||
                                speaks_alike(target->dialect, kind->dialect)};
    Absence absence = {kind->spelling, kind->op, kind->is_namesake, route.is_native || cell != NULL,
                       target->is_unread};
    route.without =
        rule_absence(joiner->fit, joiner->fit->report->backends->pdata[target->column], cell, absence);
    if (cell != NULL && cell->status != STATUS_UNKNOWN &&
        (status_works(cell->status) || cell->accepts != COND_FALSE))
        route.cell = !kind->is_namesake || decider_sees_domain(target->decider, cell) ? cell : NULL;
    else if (kind->entry != NULL && !route.is_native && !kind->is_namesake && !joiner->exact_names &&
             (cell == NULL || cell->status == STATUS_MISSING))
        route.relatives = find_relatives(joiner, target, kind->entry);
    return route;
}

NodeKind *joiner_kind(Joiner *joiner, const Model *model, const ModelNode *node) {
    NodeKind key = {.model = model,
                    .spelling = node->spelling,
                    .domain = node->domain      ? node->domain
                              : node->is_custom ? ""
                                                : NULL};
    NodeKind *kind = g_hash_table_lookup(joiner->kinds, &key);
    if (kind != NULL)
        return kind;
    key.route_count = joiner->fit->backends->len;
    kind = memcpy(g_malloc(sizeof key + key.route_count * sizeof(Route)), &key, sizeof key);
    name_kind(joiner, node, kind);
    for (guint i = 0; i < kind->route_count; i++)
        kind->routes[i] = find_route(joiner, &joiner->targets[i], kind);
    g_hash_table_add(joiner->kinds, kind);
    return kind;
}

const char *node_kind_op(const NodeKind *kind) {
    return kind->op;
}

static int rank_of(const ModelNode *node) {
    const Tensor *input = tensor_at(node->inputs, 0), *output = tensor_at(node->outputs, 0);
    const Attribute *window = model_attribute(node, "kernel_shape");
    int rank = MAX(input != NULL ? input->rank : RANK_UNKNOWN, output != NULL ? output->rank : RANK_UNKNOWN);
    return rank == RANK_UNKNOWN && window != NULL && window->count > 0 ? (int)window->count + 2 : rank;
}

static Maybe certain(gboolean truth) {
    return truth ? MAYBE_YES : MAYBE_NO;
}

// Whether the node has the rank or the attribute that a case of its op asks for.
static Maybe meets(const Model *model, const ModelNode *node, OpParameter wanted) {
    gint64 number = g_ascii_strtoll(wanted.value, NULL, 10);
    if (g_str_equal(wanted.name, "rank"))
        return rank_of(node) == RANK_UNKNOWN ? MAYBE_EITHER : certain(rank_of(node) == number);
    const Attribute *attribute = model_attribute(node, wanted.name);
    const cJSON *usual =
        node->signature && !model->is_workload ? json_get(node->signature->attributes, wanted.name) : NULL;
    if (attribute != NULL ? attribute->count != 1 : usual == NULL)
        return MAYBE_EITHER;
    const char *text = attribute == NULL                 ? usual->valuestring
                       : attribute->kind == SETTING_TEXT ? attribute->settings->text
                                                         : NULL;
    if (text != NULL)
        return certain(g_str_equal(text, wanted.value));
    gint64 value = attribute != NULL ? attribute->settings->integer : usual->valueint;
    if (!g_str_equal(wanted.value, "channels"))
        return certain(value == number);
    // With a group for each channel, the weights have one channel for each group.
    const Tensor *weights = tensor_at(node->inputs, 1);
    if (weights == NULL || weights->rank < 2 || weights->shape[1] == SIZE_UNKNOWN)
        return value == 1 ? MAYBE_NO : MAYBE_EITHER;
    return certain(weights->shape[1] == 1);
}

// Whether the relative computes what the node does.
static Maybe stands_in(const NodeKind *kind, const ModelNode *node, const Op *relative) {
    if (g_strcmp0(kind->entry->case_of, relative->name) == 0)
        return kind->entry->case_when_count > 0 ? MAYBE_YES : MAYBE_EITHER;
    if (g_strcmp0(relative->case_of, kind->entry->name) != 0)
        return MAYBE_EITHER;
    Maybe all = relative->case_when_count > 0 ? MAYBE_YES : MAYBE_EITHER;
    for (guint i = 0; i < relative->case_when_count && all != MAYBE_NO; i++) {
        Maybe one = meets(kind->model, node, relative->case_when[i]);
        all = one == MAYBE_YES ? all : one;
    }
    return all;
}

static Question converted(const NodeKind *kind, const ModelNode *node, const Target *target,
                          const Op *taken_as) {
    return (Question){
        .model = kind->model,
        .node = node,
        .is_converted = TRUE,
        .shared_inputs = kind->entry == NULL      ? 1
                         : kind->entry->arity < 0 ? node->inputs.count
                                                  : (guint)kind->entry->arity,
        .node_data_input = dialect_data_input(kind->dialect, kind->entry),
        .backend_data_input = dialect_data_input(target->dialect, taken_as),
    };
}

static const Ruling *rule_by_relatives(Joiner *joiner, const NodeKind *kind, const ModelNode *node,
                                       guint backend) {
    const Route *route = &kind->routes[backend];
    const Target *target = &joiner->targets[backend];
    const Ruling *best = NULL;
    for (guint i = 0; i < route->relatives->len; i++) {
        Relative relative = g_array_index(route->relatives, Relative, i);
        Maybe fits = stands_in(kind, node, relative.op);
        if (fits == MAYBE_NO)
            continue;
        Question question = converted(kind, node, target, relative.op);
        const Ruling *ruling = decide(target->decider, relative.cell, question);
        if (fits == MAYBE_EITHER && ruling->verdict == FIT_FAILS)
            continue;
        if (fits == MAYBE_EITHER) {
            Ruling doubt = {FIT_DEPENDS, CAUSE_OP,
                            .reason = fit_printf(
                                joiner->fit,
                                "the backend lacks %s but has %s, to which a converter may map this node",
                                kind->spelling, relative.op->name)};
            ruling_add_evidence(&doubt, cell_best(relative.cell));
            ruling = fit_rule(joiner->fit, doubt);
        }
        best = best == NULL || ruling->verdict < best->verdict ? ruling : best;
    }
    return best != NULL ? best : route->without;
}

// ONNX has one op for pooling over any number of axes, which shares its row with others' 2-D pooling.
static const Ruling *rule_other_rank(Joiner *joiner, const NodeKind *kind, const ModelNode *node,
                                     const Target *target) {
    const char *name =
        fit_printf(joiner->fit, "%.*s%dd", (int)strlen(kind->op) - 2, kind->op, rank_of(node) - 2);
    const Cell *cell = cell_named(joiner, target, name);
    Question question = converted(kind, node, target, NULL);
    if (cell != NULL && status_works(cell->status))
        return decide(target->decider, cell, question);
    return fit_rule(
        joiner->fit,
        (Ruling){FIT_FAILS, CAUSE_SHAPE, .lack = fit_printf(joiner->fit, "rank %d", rank_of(node)),
                 .reason = fit_printf(joiner->fit, "input 0 has rank %d; the backend has %s and lacks %s",
                                      rank_of(node), kind->op, name)});
}

static gboolean is_two_dimensional(const Cell *cell) {
    const char *spelling = cell_best(cell) != NULL ? cell_best(cell)->spelling : "";
    return g_str_has_suffix(spelling, "2d") || g_str_has_suffix(spelling, "2D");
}

// A runtime that changes a node's layout for a backend gives the node a domain of its own. NULL if that is no
// help.
static const Ruling *rule_if_moved(Joiner *joiner, const NodeKind *kind, const Target *target,
                                   const Cell *cell, Question question) {
    ModelNode moved = *question.node;
    moved.domain = kind->dialect != NULL ? kind->dialect->internal_domain : NULL;
    question.node = &moved;
    if (moved.domain == NULL || !decider_sees_domain(target->decider, cell) ||
        decide(target->decider, cell, question)->verdict == FIT_FAILS)
        return NULL;
    Ruling doubt = {FIT_DEPENDS, CAUSE_OP,
                    .reason =
                        fit_printf(joiner->fit,
                                   "the backend takes this %s only if the runtime moves it to the domain %s",
                                   kind->spelling, moved.domain)};
    ruling_add_evidence(&doubt, cell_best(cell));
    return fit_rule(joiner->fit, doubt);
}

const Ruling *joiner_rule(Joiner *joiner, NodeKind *kind, const ModelNode *node, guint backend) {
    const Route *route = &kind->routes[backend];
    const Target *target = &joiner->targets[backend];
    if (route->cell == NULL)
        return route->relatives != NULL ? rule_by_relatives(joiner, kind, node, backend) : route->without;
    if (!route->is_native && node->signature != NULL && rank_of(node) > 2 && rank_of(node) != 4 &&
        g_str_has_suffix(kind->op, "2d") && is_two_dimensional(route->cell))
        return rule_other_rank(joiner, kind, node, target);
    // A backend in no known dialect is taken at its word: its input 1 is the node's, and so is its "axis".
    gboolean is_converted = !route->is_native && target->dialect != NULL && kind->dialect != NULL;
    Question question =
        is_converted
            ? converted(kind, node, target, kind->entry)
            : (Question){kind->model, node, .is_native = route->is_native, .most_inputs = kind->most_inputs,
                         .pads_shapes = kind->dialect != NULL && kind->dialect->pads_shapes};
    const Ruling *ruling = decide(target->decider, route->cell, question);
    const Ruling *moved = ruling->verdict == FIT_FAILS && ruling->cause == CAUSE_OP
                              ? rule_if_moved(joiner, kind, target, route->cell, question)
                              : NULL;
    return moved != NULL ? moved : ruling;
}
