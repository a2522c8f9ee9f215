#include "fit/gaps.h"

#include "fit/partition.h"

#include <string.h>

// Steps for counting what gaps would join: a few tenths of a second, and enough for all but absurd models.
static const gsize STEP_BUDGET = 200000000;

typedef struct {
    Gap gap;
    GArray *places; // Place, in order
} Group;

typedef struct {
    guint model, node;
} Place;

typedef struct {
    Flow *flow;
    guint8 *runs; // on the backend at hand
} Cutting;

// A gap is one op and what it lacks; where nothing is named, the reason tells gaps apart.
static const char *distinction(const Ruling *ruling) {
    return ruling->verdict == FIT_FAILS && ruling->cause == CAUSE_OP ? NULL
           : ruling->lack                                            ? ruling->lack
                                                                     : ruling->reason;
}

static guint hash_group(const void *group) {
    const Gap *gap = group;
    return g_direct_hash(gap->op) * 31 + g_direct_hash(distinction(gap->ruling));
}

static gboolean groups_equal(const void *left, const void *right) {
    const Gap *a = left, *b = right;
    return a->op == b->op && a->ruling->verdict == b->ruling->verdict &&
           a->ruling->cause == b->ruling->cause && distinction(a->ruling) == distinction(b->ruling);
}

static void group_free(void *pointer) {
    Group *group = pointer;
    g_array_unref(group->places);
    g_free(group);
}

static void add_to_group(GHashTable *index, GPtrArray *groups, Gap one, Place place) {
    Group *group = g_hash_table_lookup(index, &one);
    if (group == NULL) {
        group = g_memdup2(&(Group){one, g_array_new(FALSE, FALSE, sizeof(Place))}, sizeof *group);
        g_hash_table_add(index, group);
        g_ptr_array_add(groups, group);
    }
    GArray *places = group->places;
    group->gap.models +=
        places->len == 0 || g_array_index(places, Place, places->len - 1).model != place.model;
    group->gap.nodes++;
    group->gap.crashes += one.ruling->crashes;
    g_array_append_val(places, place);
}

static GPtrArray *count_backend(Fit *fit, guint backend, Cutting *cuttings) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) index = g_hash_table_new(hash_group, groups_equal);
    for (guint m = 0; m < fit->models->len; m++) {
        const FittedModel *fitted = &g_array_index(fit->models, FittedModel, m);
        Placement *placement = &fitted->placements[backend];
        for (guint i = 0; i < fitted->model->nodes->len; i++) {
            const ModelNode *node = model_node(fitted->model, i);
            const Ruling *ruling = placement->rulings[i];
            cuttings[m].runs[i] = node_is_work(node) && ruling->verdict == FIT_RUNS;
            if (!node_is_work(node))
                continue;
            placement->counts[ruling->verdict]++;
            placement->crashes += ruling->crashes;
            if (ruling->verdict != FIT_RUNS)
                add_to_group(index, groups,
                             (Gap){backend, fitted->ops[i], node->spelling, ruling, .joined = -1},
                             (Place){m, i});
        }
        placement->partitions = flow_partitions(cuttings[m].flow, cuttings[m].runs);
    }
    return groups;
}

// A model in which the nodes would only make a partition of their own takes nothing from the count.
static int count_joined(const Fit *fit, const Group *group, Cutting *cuttings, gsize *steps) {
    const Place *places = &g_array_index(group->places, Place, 0);
    int joined = 0;
    for (guint first = 0, end = 0; first < group->places->len; first = end) {
        guint model = places[first].model;
        for (; end < group->places->len && places[end].model == model; end++)
            cuttings[model].runs[places[end].node] = TRUE;
        guint before =
            g_array_index(fit->models, FittedModel, model).placements[group->gap.backend].partitions;
        guint after = before > 1 ? flow_partitions(cuttings[model].flow, cuttings[model].runs) : before;
        joined += before > after ? (int)(before - after) : 0;
        *steps += before > 1 ? flow_size(cuttings[model].flow) : 0;
        for (guint i = first; i < end; i++)
            cuttings[model].runs[places[i].node] = FALSE;
    }
    return joined;
}

// The sort is stable, so ties stay in the order of their first nodes.
static int costliest_first(const void *left, const void *right) {
    const Gap *a = *(Gap *const *)left, *b = *(Gap *const *)right;
    return a->nodes != b->nodes ? (a->nodes < b->nodes ? 1 : -1) : b->joined - a->joined;
}

static void rank_backend(Fit *fit, guint backend, Cutting *cuttings) {
    g_autoptr(GPtrArray) groups = count_backend(fit, backend, cuttings);
    g_ptr_array_sort(groups, costliest_first);
    gsize steps = 0;
    for (guint i = 0; i < groups->len && steps < STEP_BUDGET / fit->backends->len; i++) {
        Group *group = groups->pdata[i];
        if (group->gap.ruling->verdict == FIT_FAILS)
            group->gap.joined = count_joined(fit, group, cuttings, &steps);
    }
    g_ptr_array_sort(groups, costliest_first);
    for (guint i = 0; i < groups->len; i++) {
        const Gap *gap = groups->pdata[i];
        g_array_append_val(gap->ruling->verdict == FIT_FAILS ? fit->gaps : fit->doubts, *gap);
    }
}

static void cutting_clear(void *pointer) {
    Cutting *cutting = pointer;
    flow_free(cutting->flow);
    g_free(cutting->runs);
}

void fit_tally(Fit *fit) {
    g_autoptr(GArray) cuttings = g_array_new(FALSE, FALSE, sizeof(Cutting));
    g_array_set_clear_func(cuttings, cutting_clear);
    for (guint m = 0; m < fit->models->len; m++) {
        const Model *model = g_array_index(fit->models, FittedModel, m).model;
        Cutting cutting = {flow_new(model), g_malloc(model->nodes->len)};
        g_array_append_val(cuttings, cutting);
    }
    for (guint backend = 0; backend < fit->backends->len; backend++)
        rank_backend(fit, backend, &g_array_index(cuttings, Cutting, 0));
}
