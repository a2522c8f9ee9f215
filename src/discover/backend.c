#include "discover/backend.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "front/markers.h"

static guint64 marks_of(char *const *texts, const GPtrArray *markers) {
    guint64 marks = 0;
    for (guint index; *texts != NULL; texts++) {
        if (g_ptr_array_find_with_equal_func((GPtrArray *)markers, *texts, g_str_equal, &index))
            marks |= (guint64)1 << index;
    }
    return marks;
}

void backend_speak(BackendScan *backend, const Dialect *dialect, const char *source) {
    if (backend->vocabulary.dialect == NULL && dialect != NULL) {
        backend->vocabulary.dialect = dialect;
        backend->dialect_source = source;
    }
}

static void choose_packs(BackendScan *backend, const ScanPlan *plan, const GPtrArray *markers) {
    guint64 marks = 0;
    for (guint i = 0; i < backend->plan->files->len; i++)
        marks |= ((const SourceFile *)backend->plan->files->pdata[i])->marks;
    for (guint i = 0; i < plan->packs->len; i++) {
        Pack *pack = plan->packs->pdata[i];
        if (g_ptr_array_find(backend->choice.packs, pack, NULL) ||
            (backend->choice.automatic && pack->file == NULL && (marks & marks_of(pack->detect, markers)))) {
            g_ptr_array_add(backend->packs, pack);
            g_ptr_array_extend(backend->rules, pack->rules, NULL, NULL);
            backend_speak(backend, pack->dialect, "its pack");
        }
    }
}

// These are looked for only now, in the files of a backend that uses their pack.
static gboolean holds_short_marker(const SourceFile *file, const GPtrArray *packs) {
    for (guint i = 0; file->text != NULL && i < packs->len; i++) {
        for (char **text = ((const Pack *)packs->pdata[i])->reads; *text != NULL; text++) {
            if (marker_is_short(*text) && strstr(file->text, *text) != NULL)
                return TRUE;
        }
    }
    return FALSE;
}

static void choose_files(BackendScan *backend, gboolean has_own_rules, const GPtrArray *markers) {
    guint64 needed = 0;
    gboolean all = has_own_rules || backend->packs->len == 0;
    for (guint i = 0; i < backend->packs->len; i++) {
        char **reads = ((const Pack *)backend->packs->pdata[i])->reads;
        needed |= marks_of(reads, markers);
        all |= reads[0] == NULL;
    }
    for (guint i = 0; i < backend->plan->files->len; i++) {
        SourceFile *file = backend->plan->files->pdata[i];
        if (all || (file->marks & needed) || holds_short_marker(file, backend->packs))
            g_ptr_array_add(backend->files, file);
    }
}

BackendScan *backend_new(const ScanPlan *plan, const BackendPlan *planned, const GPtrArray *markers) {
    BackendScan *backend = g_new(BackendScan, 1);
    const RuleChoice *own = &planned->choice;
    *backend = (BackendScan){
        .plan = planned,
        .scan = plan,
        .choice = own->is_stated ? *own : plan->choice,
        .vocabulary = {plan->catalog, NULL},
        .packs = g_ptr_array_new(),
        .rules = g_ptr_array_new(),
        .files = g_ptr_array_new(),
        .facts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .sources = plan->sources,
        .unbuilt = g_ptr_array_new(),
        .clues = clues_new(),
        .verdicts = g_array_new(FALSE, TRUE, sizeof(Verdict)),
    };
    backend_speak(backend, own->dialect ? own->dialect : plan->choice.dialect, "--dialect or opcov.json");
    g_ptr_array_extend(backend->rules, own->rules, NULL, NULL);
    g_ptr_array_extend(backend->rules, plan->choice.rules, NULL, NULL);
    gboolean has_own_rules = backend->rules->len > 0;
    choose_packs(backend, plan, markers);
    choose_files(backend, has_own_rules, markers);
    if (backend->choice.discover || (backend->choice.automatic && backend->rules->len == 0))
        backend_read_all(backend);
    return backend;
}

void backend_free(BackendScan *backend) {
    g_array_unref(backend->verdicts);
    g_array_unref(backend->clues);
    g_clear_pointer(&backend->code, code_free);
    g_clear_pointer(&backend->evaluator, evaluator_free);
    g_clear_pointer(&backend->groups, g_ptr_array_unref);
    g_ptr_array_unref(backend->packs);
    g_ptr_array_unref(backend->rules);
    g_ptr_array_unref(backend->files);
    g_ptr_array_unref(backend->facts);
    g_ptr_array_unref(backend->unbuilt);
    g_free(backend);
}

GPtrArray *backend_code_rules(const BackendScan *backend) {
    GPtrArray *rules = g_ptr_array_new();
    for (guint i = 0; i < backend->rules->len; i++) {
        if (((const Rule *)backend->rules->pdata[i])->role < ROLE_LISTS)
            g_ptr_array_add(rules, backend->rules->pdata[i]);
    }
    return rules;
}

void backend_read_all(BackendScan *backend) {
    backend->reads_all = TRUE;
    g_array_set_size(backend->clues, 0);
    g_ptr_array_set_size(backend->facts, 0);
    g_ptr_array_set_size(backend->files, 0);
    g_ptr_array_extend(backend->files, backend->plan->files, NULL, NULL);
}

GArray *backend_all_facts(const BackendScan *backend) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Fact));
    for (guint i = 0; i < backend->plan->files->len; i++) {
        g_autoptr(GArray) facts =
            facts_find(((const SourceFile *)backend->plan->files->pdata[i])->unit, NULL, NULL);
        g_array_append_vals(all, facts->data, facts->len);
    }
    return all;
}

Evaluator *backend_evaluator(BackendScan *backend) {
    if (backend->evaluator == NULL) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        g_autoptr(GPtrArray) shared = sources_included(backend->sources, backend->plan->files);
        for (guint i = 0; i < backend->plan->files->len; i++) {
            const SourceFile *file = backend->plan->files->pdata[i];
            if (file->unit != NULL)
                g_ptr_array_add(own, file->unit);
        }
        backend->evaluator = evaluator_new(own, shared);
    }
    return backend->evaluator;
}

void backend_match(BackendScan *backend) {
    g_autoptr(GPtrArray) rules = backend_code_rules(backend);
    g_array_set_size(backend->clues, 0);
    for (guint i = 0; rules->len > 0 && i < backend->facts->len; i++)
        clues_find(rules, backend->facts->pdata[i], backend->vocabulary, backend->clues);
    clues_sift_nested(backend->clues);
}

void backend_add_spellings(const BackendScan *backend, GPtrArray *spellings) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        gboolean counts = clue->rule->role == ROLE_IMPLEMENTS || clue->rule->role == ROLE_ACCEPTS;
        if (counts && clue->discarded == NULL && g_hash_table_add(seen, clue->spelling))
            g_ptr_array_add(spellings, clue->spelling);
    }
}

guint backend_op_count(const BackendScan *backend) {
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    backend_add_spellings(backend, spellings);
    return spellings->len;
}

const Rule *backend_main_rule(const BackendScan *backend) {
    const Rule *best = NULL;
    guint most = 0;
    for (guint i = 0; i < backend->rules->len; i++) {
        const Rule *rule = backend->rules->pdata[i];
        guint count = 0;
        for (guint j = 0;
             (rule->role == ROLE_IMPLEMENTS || rule->role == ROLE_ACCEPTS) && j < backend->clues->len; j++)
            count += g_array_index(backend->clues, Clue, j).rule == rule;
        best = count > most ? rule : best;
        most = MAX(most, count);
    }
    return best;
}

// Where ops are classes, one may define the backend's method where it is declared.
static void match_inline_methods(BackendScan *backend, const GPtrArray *list_facts) {
    const Rule *rule = backend_main_rule(backend);
    if (rule == NULL || rule->fact != FACT_FUNCTION || !strstr(rule->names[0], "{op}::"))
        return;
    for (guint i = 0; i < list_facts->len; i++) {
        const GArray *facts = list_facts->pdata[i];
        if (g_ptr_array_find(backend->files, fact_unit(&g_array_index(facts, Fact, 0))->file, NULL))
            continue;
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            if (!fact->declared)
                clues_add(rule, fact, backend->vocabulary, backend->clues);
        }
    }
}

// The switch that names the most ops speaks for the rest.
static const Fact *main_gate(const BackendScan *backend) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const Fact *best = NULL;
    guint most = 0;
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        const Node *chain = clue->fact->kind == FACT_CASE ? clue->fact->function : NULL;
        const Node *chooser = clue->fact->block ? clue->fact->block : chain;
        if (clue->rule->role != ROLE_ACCEPTS || clue->discarded || !chooser || clue->fact->outer)
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, chooser)) + 1;
        g_hash_table_insert(counts, (gpointer)chooser, GUINT_TO_POINTER(count));
        best = count > most ? clue->fact : best;
        most = MAX(most, count);
    }
    return best;
}

static gboolean has_list_of_accepted(const BackendScan *backend) {
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->rule->role == ROLE_ACCEPTS && clue->fact->kind == FACT_ENTRY)
            return TRUE;
    }
    return FALSE;
}

// A function named after one op may be the registered kernel of another, and is then not left out.
static void discard_borrowed_definitions(BackendScan *backend) {
    g_autoptr(GHashTable) linked = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) registered = g_hash_table_new(NULL, NULL);
    gboolean has_definitions = FALSE;
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        has_definitions |= clue->rule->role == ROLE_DEFINES && clue->fact->kind == FACT_FUNCTION;
    }
    for (guint i = 0; has_definitions && i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->rule->role != ROLE_IMPLEMENTS)
            continue;
        const GPtrArray *ops = vocabulary_find(backend->vocabulary, clue->spelling, strlen(clue->spelling));
        g_hash_table_add(registered, ops ? ops->pdata[0] : NULL);
        g_autoptr(GPtrArray) links = eval_links(backend->evaluator, &clue->fact->site);
        for (guint j = 0; j < links->len; j++)
            g_hash_table_add(linked, (gpointer)function_name(links->pdata[j]));
    }
    for (guint i = 0; has_definitions && i < backend->clues->len; i++) {
        Clue *clue = &g_array_index(backend->clues, Clue, i);
        const GPtrArray *ops =
            clue->rule->role == ROLE_DEFINES
                ? vocabulary_find(backend->vocabulary, clue->spelling, strlen(clue->spelling))
                : NULL;
        if (ops != NULL && !g_hash_table_contains(registered, ops->pdata[0]) &&
            g_hash_table_contains(linked, clue->fact->name))
            clue->discarded = "it is registered as another op";
    }
}

static Verdict verdict_of(Evaluator *evaluator, const Clue *clue) {
    const Site *site = &clue->fact->site;
    if (clue->fact->declared)
        return (Verdict){.outcome = OUTCOME_DECLARED, .declared = COND_TRUE, .built = COND_TRUE};
    Verdict verdict = clue->rule->role == ROLE_ACCEPTS ? eval_question(evaluator, site)
                                                       : fact_verdict(evaluator, clue->fact);
    if (clue->dtype != NULL) {
        Logic *logic = evaluator_logic(evaluator);
        verdict.declared =
            logic_and(logic, verdict.declared, logic_is(logic, (Subject){.about = ABOUT_DTYPE}, clue->dtype));
    }
    return verdict;
}

void backend_evaluate(BackendScan *backend, const GPtrArray *list_facts) {
    Evaluator *evaluator = backend_evaluator(backend);
    match_inline_methods(backend, list_facts);
    discard_borrowed_definitions(backend);
    g_array_set_size(backend->verdicts, backend->clues->len);
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->discarded == NULL && clue->rule->role != ROLE_TOUCHES && clue->rule->role != ROLE_REFUSES)
            g_array_index(backend->verdicts, Verdict, i) = verdict_of(evaluator, clue);
    }
    const Fact *gate = main_gate(backend);
    backend->support = gate ? &gate->site : NULL;
    backend->has_accepted_list = gate == NULL && has_list_of_accepted(backend);
}
