#include "discover/survey.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "catalog/name.h"
#include "discover/adopt.h"
#include "discover/dialect.h"
#include "discover/inference.h"
#include "discover/neighbours.h"
#include "discover/oplist.h"
#include "discover/registries.h"
#include "discover/unbuilt.h"
#include "front/markers.h"
#include "ir/build.h"
#include "suite/suite.h"

// A backend of FEW_FILES may keep its list of ops in no header.
enum { FEW_FILES = 8 };

static void add_markers(GPtrArray *markers, char **texts, gboolean short_too) {
    for (; *texts != NULL; texts++) {
        if (short_too || !marker_is_short(*texts))
            strings_add_once(markers, *texts);
    }
}

static GPtrArray *markers_of(const ScanPlan *plan) {
    gboolean automatic = plan->choice.automatic;
    g_autoptr(GPtrArray) named = g_ptr_array_copy(plan->choice.packs, NULL, NULL);
    for (guint i = 0; i < plan->backends->len; i++) {
        const BackendPlan *backend = plan->backends->pdata[i];
        automatic |= backend->choice.automatic;
        g_ptr_array_extend(named, backend->choice.packs, NULL, NULL);
    }
    GPtrArray *markers = g_ptr_array_new();
    for (guint i = 0; i < plan->packs->len; i++) {
        Pack *pack = plan->packs->pdata[i];
        if (automatic && pack->file == NULL)
            add_markers(markers, pack->detect, TRUE);
        if ((automatic && pack->file == NULL) || g_ptr_array_find(named, pack, NULL))
            add_markers(markers, pack->reads, FALSE);
    }
    return markers;
}

static void want(const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++)
        ((SourceFile *)files->pdata[i])->wanted = TRUE;
}

static GPtrArray *headers_of(const Sources *sources) {
    GPtrArray *headers = g_ptr_array_new();
    for (guint i = 0; i < sources->files->len; i++) {
        if (((const SourceFile *)sources->files->pdata[i])->language == LANGUAGE_C_HEADER)
            g_ptr_array_add(headers, sources->files->pdata[i]);
    }
    return headers;
}

static void parse_all(Survey *survey) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < survey->backends->len; i++)
        g_ptr_array_extend(files, survey_backend(survey, i)->plan->files, NULL, NULL);
    survey->tests = suite_read(survey->plan->sources, survey->plan->tests, files);
}

typedef struct {
    BackendScan *backend;
    guint file;
} FactSearch;

static void search_file(SourceFile *file, guint index, const void *searches) {
    FactSearch search = g_array_index((const GArray *)searches, FactSearch, index);
    search.backend->facts->pdata[search.file] = backend_facts_of(search.backend, file);
}

// For the backends that have none. This is where bodies are lowered, so each file is a task of its own.
static void find_facts(const Survey *survey) {
    g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(FactSearch));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < survey->backends->len; i++) {
        BackendScan *backend = survey_backend(survey, i);
        for (FactSearch search = {backend, backend->facts->len}; search.file < backend->files->len;
             search.file++) {
            g_array_append_val(searches, search);
            g_ptr_array_add(files, backend->files->pdata[search.file]);
            g_ptr_array_add(backend->facts, NULL);
        }
    }
    sources_each(survey->plan->sources, files, search_file, searches);
}

static void match_backend(const Survey *survey, BackendScan *backend) {
    dialect_guess(backend, survey->plan);
    backend_match(backend);
    if (!backend->reads_all && backend_needs_discovery(backend))
        backend_read_all(backend);
}

static void weigh_backend(G_GNUC_UNUSED const Survey *survey, BackendScan *backend) {
    if (!backend->reads_all)
        return;
    backend_match(backend);
    backend_weigh_groups(backend);
}

static void evaluate_backend(const Survey *survey, BackendScan *backend) {
    unbuilt_discard(backend);
    backend_evaluate(backend, survey->list_facts);
}

typedef struct {
    Survey *survey;
    BackendScan *backend;
    gsize bytes;
    void (*work)(const Survey *survey, BackendScan *backend);
} Task;

static int larger_first(const void *left, const void *right) {
    const Task *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static void run_task(guint index, void *tasks) {
    const Task *task = (const Task *)tasks + index;
    task->work(task->survey, task->backend);
}

// The largest go first, so that no core is left with one at the end.
static void each_backend(Survey *survey, void (*work)(const Survey *, BackendScan *)) {
    guint count = survey->backends->len;
    g_autofree Task *tasks = g_new(Task, count + 1);
    for (guint i = 0; i < count; i++) {
        tasks[i] = (Task){survey, survey_backend(survey, i), 0, work};
        for (guint j = 0; j < tasks[i].backend->plan->files->len; j++)
            tasks[i].bytes += ((const SourceFile *)tasks[i].backend->plan->files->pdata[j])->length;
    }
    qsort(tasks, count, sizeof(Task), larger_first);
    parallel_for(count, survey->plan->sources->jobs, run_task, tasks);
}

static void match_list(Survey *survey, const GPtrArray *rules) {
    const Sources *sources = survey->plan->sources;
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        if (rule->role == ROLE_LISTS)
            g_ptr_array_add(lists, (gpointer)rule);
    }
    for (guint i = 0; i < sources->files->len; i++) {
        SourceFile *file = sources->files->pdata[i];
        gboolean is_named = FALSE;
        for (guint j = 0; file->text != NULL && j < lists->len; j++)
            is_named |= patterns_match(((const Rule *)lists->pdata[j])->files, file->path, '/');
        if (is_named)
            g_ptr_array_add(files, file);
    }
    sources_parse(sources, files);
    for (guint i = 0; i < files->len; i++) {
        guint before = survey->listed->len;
        GArray *facts = facts_for_rules(lists, files->pdata[i]);
        g_ptr_array_add(survey->facts, facts);
        clues_find(lists, facts, survey_vocabulary(survey), survey->listed);
        if (survey->listed->len > before)
            g_ptr_array_add(survey->list_facts, facts);
    }
}

static void discover_list(Survey *survey, const GPtrArray *headers) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    gboolean is_asked = FALSE;
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *backend = survey_backend(survey, i);
        const Group *leader = backend_leader(backend);
        is_asked |= backend->choice.automatic || backend->choice.discover;
        backend_add_spellings(backend, all);
        if (leader != NULL)
            g_ptr_array_add(leaders, (gpointer)leader);
        for (guint j = 0; leader != NULL && j < leader->clues->len; j++)
            g_ptr_array_add(all, g_array_index(leader->clues, Clue, j).spelling);
    }
    if (!is_asked)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        if (g_hash_table_add(seen, all->pdata[i]))
            g_ptr_array_add(spellings, all->pdata[i]);
    }
    g_autoptr(GPtrArray) files = g_ptr_array_copy((GPtrArray *)headers, NULL, NULL);
    for (guint i = 0; i < survey->backends->len; i++) {
        const GPtrArray *own = survey_backend(survey, i)->files;
        for (guint j = 0; j < own->len; j++) {
            if (((const SourceFile *)own->pdata[j])->language == LANGUAGE_C && own->len <= FEW_FILES)
                g_ptr_array_add(files, own->pdata[j]);
        }
    }
    survey->list_groups = oplist_discover(survey->plan->sources, files, spellings, leaders,
                                          survey_vocabulary(survey), survey->facts);
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (guint i = 0; i < survey->list_groups->len; i++) {
        const Group *group = survey->list_groups->pdata[i];
        if (group->adopted)
            g_ptr_array_add(rules, group->rule);
    }
    match_list(survey, rules);
}

// What a backend's inferred rule excepts, such as a container of other ops, is no op in the list either.
static void share_exceptions(Survey *survey, const Rule *rule) {
    for (guint i = 0; rule->except != NULL && survey->list_groups != NULL && i < survey->listed->len; i++) {
        Clue *clue = &g_array_index(survey->listed, Clue, i);
        if (!g_strv_contains((const char *const *)rule->except, clue->spelling))
            continue;
        clue->discarded = "it stands for other ops";
        for (guint j = 0; j < survey->list_groups->len; j++) {
            if (((Group *)survey->list_groups->pdata[j])->rule == clue->rule)
                group_except(survey->list_groups->pdata[j], clue->spelling);
        }
    }
}

static void learn_from_neighbours(const Survey *survey, BackendScan *backend) {
    neighbours_learn(backend, survey->examples);
}

static void adopt_for_backend(const Survey *survey, BackendScan *backend) {
    if (backend->groups == NULL)
        return;
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char folded[NAME_SIZE];
    for (guint i = 0; i < survey->listed->len; i++) {
        const Clue *clue = &g_array_index(survey->listed, Clue, i);
        if (clue->discarded == NULL && name_fold(clue->spelling, strlen(clue->spelling), folded))
            g_hash_table_add(listed, g_strdup(folded));
    }
    for (guint i = 0; g_hash_table_size(listed) > 0 && i < backend->groups->len; i++)
        group_weigh_by_list(backend->groups->pdata[i], g_array_index(survey->listed, Clue, 0).rule);
    groups_rank(backend->groups, backend->code);
    backend_adopt(backend, listed);
}

static void settle_rules(Survey *survey, const GPtrArray *headers) {
    find_facts(survey);
    each_backend(survey, match_backend);
    find_facts(survey);
    each_backend(survey, weigh_backend);
    survey->examples = neighbours_examples(survey->backends);
    each_backend(survey, learn_from_neighbours);
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *backend = survey_backend(survey, i);
        for (guint j = 0; j < backend->rules->len; j++) {
            Rule *rule = backend->rules->pdata[j];
            if (rule->role >= ROLE_LISTS && !g_ptr_array_find(survey->rules, rule, NULL))
                g_ptr_array_add(survey->rules, rule);
        }
    }
    survey->dialect = dialect_of_most(survey->backends);
    match_list(survey, survey->rules);
    if (survey->listed->len == 0)
        discover_list(survey, headers);
    each_backend(survey, adopt_for_backend);
    for (guint i = 0; i < survey->backends->len; i++) {
        const GPtrArray *groups = survey_backend(survey, i)->groups;
        for (guint j = 0; groups != NULL && j < groups->len; j++) {
            if (((const Group *)groups->pdata[j])->adopted)
                share_exceptions(survey, ((const Group *)groups->pdata[j])->rule);
        }
    }
}

static void settle_dialects(Survey *survey) {
    for (guint i = 0; i < survey->backends->len; i++)
        dialect_settle(survey_backend(survey, i), survey->plan, survey->listed);
    survey->dialect = dialect_of_most(survey->backends);
    if (survey->test_dialect == NULL)
        survey->test_dialect = survey->dialect;
}

static void match_tests(Survey *survey) {
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (guint i = 0; i < survey->rules->len; i++) {
        const Rule *rule = survey->rules->pdata[i];
        if (rule->role == ROLE_TESTS || rule->role == ROLE_TRAITS)
            g_ptr_array_add(rules, (gpointer)rule);
    }
    for (guint i = 0; rules->len > 0 && i < survey->plan->tests->len; i++) {
        GArray *facts = facts_for_rules(rules, survey->plan->tests->pdata[i]);
        g_ptr_array_add(survey->facts, facts);
        clues_find(rules, facts, (Vocabulary){survey->plan->catalog, survey->test_dialect},
                   survey->test_clues);
    }
}

// A compiler takes seconds for a file, so it gets only those with a clue and something left undecided.
static GPtrArray *undecided_files(const Survey *survey) {
    GPtrArray *files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *backend = survey_backend(survey, i);
        g_autoptr(GHashTable) telling = g_hash_table_new(NULL, NULL);
        for (guint j = 0; j < backend->clues->len; j++) {
            const Node *body = g_array_index(backend->verdicts, Verdict, j).body;
            g_hash_table_add(telling, (gpointer)fact_unit(g_array_index(backend->clues, Clue, j).fact));
            g_hash_table_add(telling, body ? (gpointer)body->origin->unit : NULL);
        }
        for (guint j = 0; j < backend->plan->files->len; j++) {
            SourceFile *file = backend->plan->files->pdata[j];
            const Unit *unit = file->unit;
            gboolean may_hide = unit && (unit->needs_flags || backend->clues->len == 0 ||
                                         (g_hash_table_contains(telling, unit) && unit->is_guarded));
            if (may_hide && g_hash_table_add(seen, file))
                g_ptr_array_add(files, file);
        }
    }
    return files;
}

static Survey *survey_once(const ScanPlan *plan, const GPtrArray *markers, const GPtrArray *headers) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .plan = plan,
        .backends = g_ptr_array_new_with_free_func((GDestroyNotify)backend_free),
        .rules = g_ptr_array_new(),
        .listed = clues_new(),
        .list_facts = g_ptr_array_new(),
        .facts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .test_clues = clues_new(),
    };
    for (guint i = 0; i < plan->backends->len; i++)
        g_ptr_array_add(survey->backends, backend_new(plan, plan->backends->pdata[i], markers));
    parse_all(survey);
    survey->test_dialect = dialect_of_imports(plan->catalog, plan->tests);
    settle_rules(survey, headers);
    settle_dialects(survey);
    match_tests(survey);
    each_backend(survey, evaluate_backend);
    return survey;
}

Survey *survey_run(const ScanPlan *plan, GError **error) {
    g_autoptr(GPtrArray) markers = markers_of(plan);
    if (markers->len > MARKER_LIMIT) {
        fail(error, "the packs have more than the limit of %d \"detect\" and \"reads\" texts", MARKER_LIMIT);
        return NULL;
    }
    g_autoptr(GPtrArray) headers = headers_of(plan->sources);
    want(headers);
    want(plan->tests);
    for (guint i = 0; i < plan->backends->len; i++)
        want(((const BackendPlan *)plan->backends->pdata[i])->files);
    sources_read(plan->sources, strings_terminated(markers));
    registries_read_imports(plan, strings_terminated(markers));
    Survey *survey = survey_once(plan, markers, headers);
    if (plan->flags_for == NULL)
        return survey;

    g_autoptr(GPtrArray) undecided = undecided_files(survey);
    if (undecided->len == 0)
        return survey;
    survey_free(survey);
    if (!compiler_preprocess(plan->sources, undecided, plan->flags_for, plan->flags, error))
        return NULL;
    sources_read(plan->sources, strings_terminated(markers));
    for (guint i = 0; i < undecided->len; i++)
        g_clear_pointer(&((SourceFile *)undecided->pdata[i])->unit, unit_free);
    return survey_once(plan, markers, headers);
}

void survey_free(Survey *survey) {
    g_ptr_array_unref(survey->backends);
    g_ptr_array_unref(survey->rules);
    g_array_unref(survey->listed);
    g_ptr_array_unref(survey->list_facts);
    g_ptr_array_unref(survey->facts);
    g_array_unref(survey->examples);
    g_clear_pointer(&survey->list_groups, g_ptr_array_unref);
    g_ptr_array_unref(survey->tests);
    g_array_unref(survey->test_clues);
    g_free(survey);
}
