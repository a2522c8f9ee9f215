#include "fit/fit.h"

#include "base/choose.h"
#include "base/strings.h"
#include "fit/gaps.h"
#include "fit/join.h"
#include "fit/ruling.h"

gboolean fit_check_dialect(const Catalog *catalog, const Model *model, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < catalog->dialects->len; i++)
        g_ptr_array_add(names, (char *)((const Dialect *)catalog->dialects->pdata[i])->name);
    if (model->dialect == NULL || choose("dialect", model->dialect, strings_terminated(names), error) >= 0)
        return TRUE;
    g_prefix_error(error, "%s: ", model->file);
    return FALSE;
}

static gboolean choose_backends(Fit *fit, char **wanted, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < fit->report->backends->len; i++)
        g_ptr_array_add(names, (char *)((const Backend *)fit->report->backends->pdata[i])->name);
    g_autofree gboolean *chosen = g_new0(gboolean, names->len);
    for (char **name = wanted; name != NULL && *name != NULL; name++) {
        int index = report_find_backend(fit->report, *name);
        if (index < 0 && (index = choose("backend", *name, strings_terminated(names), error)) < 0)
            return FALSE;
        chosen[index] = TRUE;
    }
    for (guint i = 0; i < fit->report->backends->len; i++)
        if (wanted == NULL || chosen[i])
            g_array_append_val(fit->backends, i);
    return TRUE;
}

static const Ruling *rule_node(Fit *fit, Joiner *joiner, NodeKind *kind, const ModelNode *node,
                               guint backend) {
    if (node->is_data)
        return fit_rule(fit, (Ruling){FIT_RUNS, .reason = "a constant is data, and needs no kernel"});
    if (node->is_unnamed)
        return fit_rule(
            fit, (Ruling){FIT_UNKNOWN, .reason = "the op's number is newer than this version of opcov"});
    return joiner_rule(joiner, kind, node, backend);
}

// Where the backend has the called op itself, the function's nodes need no kernels.
static void rule_calls_taken_whole(const Model *model, const Ruling **rulings) {
    g_autofree gboolean *is_taken = g_new0(gboolean, model->nodes->len + 1);
    for (guint i = 0; i < model->nodes->len; i++) {
        const ModelNode *node = model_node(model, i);
        gboolean is_inside = node->parent >= 0 && is_taken[node->parent];
        rulings[i] = is_inside ? rulings[node->parent] : rulings[i];
        is_taken[i] = is_inside || (node->is_call && rulings[i]->verdict == FIT_RUNS);
    }
}

// Any other call fares as the worst node under it does.
static void rule_other_calls(Fit *fit, const Model *model, const Ruling **rulings) {
    g_autofree guint *worst = g_new0(guint, model->nodes->len + 1); // 0 where all of them run
    for (guint i = model->nodes->len; i-- > 0;) {
        const ModelNode *node = model_node(model, i);
        if (node->is_call && rulings[i]->verdict != FIT_RUNS) {
            Ruling ruling = {FIT_RUNS, .reason = "all the nodes of the function that it calls run"};
            if (worst[i] != 0) {
                ruling = *rulings[worst[i]];
                ruling.reason = fit_printf(fit, "in the function that it calls, %s: %s",
                                           model_node(model, worst[i])->spelling, ruling.reason);
            }
            rulings[i] = fit_rule(fit, ruling);
        }
        guint own = worst[i] != 0 && rulings[worst[i]]->verdict >= rulings[i]->verdict ? worst[i] : i;
        if (node->parent >= 0 && rulings[own]->verdict != FIT_RUNS &&
            (worst[node->parent] == 0 || rulings[own]->verdict >= rulings[worst[node->parent]]->verdict))
            worst[node->parent] = own;
    }
}

static FittedModel fit_model(Fit *fit, Joiner *joiner, const Model *model) {
    guint count = model->nodes->len, backends = fit->backends->len;
    FittedModel fitted = {model, g_new(const char *, count + 1), 0, g_new0(Placement, backends)};
    for (guint backend = 0; backend < backends; backend++)
        fitted.placements[backend].rulings = g_new(const Ruling *, count + 1);
    gboolean has_calls = FALSE;
    for (guint i = 0; i < count; i++) {
        const ModelNode *node = model_node(model, i);
        NodeKind *kind = joiner_kind(joiner, model, node);
        fitted.ops[i] = node_kind_op(kind);
        fitted.work += node_is_work(node);
        has_calls |= node->is_call;
        for (guint backend = 0; backend < backends; backend++)
            fitted.placements[backend].rulings[i] = rule_node(fit, joiner, kind, node, backend);
    }
    for (guint backend = 0; has_calls && backend < backends; backend++) {
        rule_calls_taken_whole(model, fitted.placements[backend].rulings);
        rule_other_calls(fit, model, fitted.placements[backend].rulings);
    }
    return fitted;
}

Fit *fit_new(const Catalog *catalog, const Report *report, const GPtrArray *models, FitOptions options,
             GError **error) {
    g_autoptr(Fit) fit = g_new(Fit, 1);
    *fit = (Fit){
        .report = report,
        .assumptions = options.assumptions,
        .backends = g_array_new(FALSE, FALSE, sizeof(guint)),
        .models = g_array_new(FALSE, FALSE, sizeof(FittedModel)),
        .gaps = g_array_new(FALSE, FALSE, sizeof(Gap)),
        .doubts = g_array_new(FALSE, FALSE, sizeof(Gap)),
        .rulings = g_ptr_array_new_with_free_func(g_free),
        .distinct = rulings_set_new(),
        .strings = g_string_chunk_new(1 << 14),
    };
    if (!choose_backends(fit, options.backends, error))
        return NULL;
    g_autoptr(Joiner) joiner = joiner_new(fit, catalog, options.exact_names);
    for (guint i = 0; i < models->len; i++) {
        FittedModel fitted = fit_model(fit, joiner, models->pdata[i]);
        g_array_append_val(fit->models, fitted);
    }
    g_clear_pointer(&joiner, joiner_free);
    fit_tally(fit);
    return g_steal_pointer(&fit);
}

void fit_free(Fit *fit) {
    for (guint i = 0; i < fit->models->len; i++) {
        const FittedModel *fitted = &g_array_index(fit->models, FittedModel, i);
        for (guint backend = 0; backend < fit->backends->len; backend++)
            g_free(fitted->placements[backend].rulings);
        g_free(fitted->placements);
        g_free(fitted->ops);
    }
    g_array_unref(fit->backends);
    g_array_unref(fit->models);
    g_array_unref(fit->gaps);
    g_array_unref(fit->doubts);
    g_hash_table_unref(fit->distinct);
    g_ptr_array_unref(fit->rulings);
    g_string_chunk_free(fit->strings);
    g_free(fit);
}
