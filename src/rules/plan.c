#include "rules/plan.h"

static RuleChoice choice_new(void) {
    return (RuleChoice){.packs = g_ptr_array_new(),
                        .rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free)};
}

static void choice_clear(RuleChoice *choice) {
    g_ptr_array_unref(choice->packs);
    g_ptr_array_unref(choice->rules);
}

static void backend_free(gpointer data) {
    BackendPlan *backend = data;
    g_free(backend->name);
    g_ptr_array_unref(backend->paths);
    g_ptr_array_unref(backend->excludes);
    g_ptr_array_unref(backend->files);
    choice_clear(&backend->choice);
    g_free(backend);
}

GPtrArray *plan_backends_new(void) {
    return g_ptr_array_new_with_free_func(backend_free);
}

ScanPlan *scan_plan_new(const Catalog *catalog, Sources *sources) {
    ScanPlan *plan = g_new(ScanPlan, 1);
    *plan = (ScanPlan){
        .catalog = catalog,
        .sources = sources,
        .packs = g_ptr_array_new_with_free_func((GDestroyNotify)pack_free),
        .choice = choice_new(),
        .backends = plan_backends_new(),
        .test_paths = g_ptr_array_new_with_free_func(g_free),
        .tests = g_ptr_array_new(),
        .synonyms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .required = g_ptr_array_new_with_free_func(g_free),
    };
    return plan;
}

void scan_plan_free(ScanPlan *plan) {
    g_ptr_array_unref(plan->backends);
    g_ptr_array_unref(plan->test_paths);
    g_ptr_array_unref(plan->tests);
    g_hash_table_unref(plan->synonyms);
    g_ptr_array_unref(plan->required);
    choice_clear(&plan->choice);
    g_ptr_array_unref(plan->packs);
    sources_free(plan->sources);

    g_free(plan);
}

BackendPlan *plan_backend(ScanPlan *plan, const char *name) {
    for (guint i = 0; i < plan->backends->len; i++) {
        if (g_str_equal(((BackendPlan *)plan->backends->pdata[i])->name, name))
            return plan->backends->pdata[i];
    }
    BackendPlan *backend = g_new(BackendPlan, 1);
    *backend = (BackendPlan){g_strdup(name), g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(g_free), g_ptr_array_new(), choice_new()};
    g_ptr_array_add(plan->backends, backend);
    return backend;
}
