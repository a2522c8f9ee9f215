#include "matrix/cell.h"

#include "base/strings.h"
#include "matrix/evidence.h"
#include "matrix/query.h"
#include "parse/words.h"

// They move no data, so an empty case is all that they need.
static const char NO_OPS[] =
    "graph_parameter none noop nop reshape as_strided permute_view transpose identity squeeze "
    "unsqueeze flatten dropout input output const constant placeholder result";

// A kernel for a whole family may still single out this many of its ops.
enum { SPECIAL_CASE_LIMIT = 2 };

typedef struct {
    Builder *builder;
    const Inquiry *backend;
    guint roles;       // a bit for each Role that it has a clue for
    GPtrArray *stages; // Rule: those of its stages that it has a clue for
    GHashTable *named; // a fact's name -> a function, other than the gate, that uses it; made when needed
    const Row *row;
    Cell *cell;
    GArray *items;
} Trial;

static const Item *item_at(const Trial *trial, guint index) {
    return &g_array_index(trial->items, Item, index);
}

static gboolean needs_no_work(const Row *row) {
    return token_among(&(Token){.text = row->name, .length = strlen(row->name)}, NO_OPS);
}

static gboolean item_works(const Trial *trial, const Item *item) {
    const Function *body = item->verdict->body;
    return item->verdict->outcome == OUTCOME_WORKS ||
           (item->verdict->outcome == OUTCOME_IDLE && needs_no_work(trial->row) &&
            (item->clue->fact->kind == FACT_CASE || (body != NULL && function_runs(body))));
}

// A case label says more than a comparison, which often only picks ops out for some other check.
static int rank(const Trial *trial, const Item *item) {
    gboolean compares = item->clue->fact->kind == FACT_CASE && item->clue->fact->block == NULL;
    return (compares ? OUTCOME_DECLARED + 1 : 0) +
           (item_works(trial, item) ? 0 : (int)item->verdict->outcome);
}

static const Item *best_of(const Trial *trial, Role role, const Rule *rule) {
    const Item *best = NULL;
    for (guint i = 0; i < trial->items->len; i++) {
        const Item *item = item_at(trial, i);
        if (item->clue->rule->role != role || (rule != NULL && item->clue->rule != rule))
            continue;
        gboolean by_work =
            role == ROLE_IMPLEMENTS && best && item_works(trial, item) != item_works(trial, best);
        if (best == NULL || (by_work ? item_works(trial, item) : rank(trial, item) < rank(trial, best)))
            best = item;
    }
    return best;
}

static void settle(Trial *trial, Status status, const Item *cause, const char *lead, const char *quoted) {
    trial->cell->status = status;
    trial->cell->reason =
        report_printf(trial->builder->report, "%s%s%s", lead, quoted ? ": " : "", quoted ? quoted : "");
    evidence_list(trial->builder, trial->cell, cause);
}

static void settle_with_finding(Trial *trial, const char *id, const Item *cause, const char *reason) {
    settle(trial, STATUS_STUB, cause, reason, NULL);
    const Evidence *place = cell_best(trial->cell);
    builder_finding(trial->builder, id, trial->row, trial->backend, place->file, place->line, "%s is %s",
                    place->symbol, reason);
}

static void settle_as_stub(Trial *trial, const Item *item) {
    static const char *const REASONS[] = {[OUTCOME_REFUSES] = "only refuses",
                                          [OUTCOME_IDLE] = "does nothing",
                                          [OUTCOME_DECLARED] = "only declared"};
    settle(trial, STATUS_STUB, item, REASONS[item->verdict->outcome],
           item->verdict->outcome == OUTCOME_REFUSES ? item->verdict->summary->refusal : NULL);
}

// Whether every build has one of the working items: they stand in each branch of one #if.
static gboolean in_every_branch(const Trial *trial, const Item *item) {
    const Unit *unit = item->clue->fact->unit;
    const Guard *guard = unit_guard(unit, item->clue->fact->at->guard);
    for (guint i = 0; guard->last && guard->outer == 0 && i < trial->items->len; i++) {
        const Item *other = item_at(trial, i);
        if (other->clue->rule->role == item->clue->rule->role && other->clue->fact->unit == unit &&
            other->clue->fact->at->guard == guard->first && item_works(trial, other))
            return TRUE;
    }
    return FALSE;
}

// The working items of one role are alternatives: one with no condition lifts the others'.
static void add_limits(Trial *trial, const Item *best, gboolean only_builds) {
    g_autoptr(Summary) limits = summary_new();
    Types types = 0, guarded_types = 0;
    gboolean unconditional = FALSE;
    for (guint i = 0; i < trial->items->len; i++) {
        const Item *item = item_at(trial, i);
        if (item->clue->rule->role != best->clue->rule->role || !item_works(trial, item) ||
            rank(trial, item) > rank(trial, best))
            continue;
        guint guard = in_every_branch(trial, item) ? 0 : item->clue->fact->at->guard;
        const GPtrArray *conditions = item->verdict->summary->conditions;
        unconditional |= guard == 0 && (only_builds || conditions->len == 0);
        *(guard ? &guarded_types : &types) |= item->verdict->types;
        summary_add_guards(limits, item->clue->fact->unit, guard);
        for (guint j = 0; !only_builds && j < conditions->len; j++)
            summary_add_condition(limits, conditions->pdata[j]);
    }
    Report *report = trial->builder->report;
    for (guint i = 0; !unconditional && i < limits->conditions->len; i++)
        strings_add_once(trial->cell->conditions, report_keep(report, limits->conditions->pdata[i]));
    const GPtrArray *names = trial->backend->judge->type_names;
    for (guint bit = 0; !only_builds && bit < names->len; bit++) {
        if ((types ? types : guarded_types) >> bit & 1)
            strings_add_once(trial->cell->dtypes, report_keep(report, names->pdata[bit]));
    }
}

static void settle_as_working(Trial *trial, const Item *kernel, const Item *gate) {
    // What a support function says is the promise; the kernel's own checks only guard it.
    if (gate != NULL)
        add_limits(trial, gate, FALSE);
    if (kernel != NULL && item_works(trial, kernel))
        add_limits(trial, kernel,
                   gate ? gate->clue->fact->kind == FACT_CASE : trial->backend->default_answer != NULL);
    const Item *definition = best_of(trial, ROLE_DEFINES, NULL);
    if (gate == NULL && kernel != definition && kernel->verdict->body == NULL &&
        trial->cell->dtypes->len == 0 && definition != NULL && item_works(trial, definition))
        add_limits(trial, definition, FALSE);
    for (guint i = 0; i < trial->items->len; i++) {
        const Item *stage = item_at(trial, i);
        const GPtrArray *conditions =
            stage->clue->rule->role == ROLE_STAGE ? stage->verdict->summary->conditions : NULL;
        for (guint j = 0; conditions != NULL && stage->verdict->summary->exits.refused && j < conditions->len;
             j++)
            strings_add_once(trial->cell->conditions,
                             report_keep(trial->builder->report, conditions->pdata[j]));
    }
    g_ptr_array_sort(trial->cell->dtypes, dtypes_compare);
    trial->cell->status = trial->cell->conditions->len ? STATUS_PARTIAL : STATUS_SUPPORTED;
    evidence_list(trial->builder, trial->cell, NULL);
}

// Whether some code apart from the support function knows the op, in a way that no rule reads.
static gboolean is_used_elsewhere(Trial *trial, const Fact *gate) {
    const GPtrArray *files = trial->backend->files;
    if (trial->named == NULL) {
        trial->named = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < files->len; i++) {
            const Unit *unit = ((const SourceFile *)files->pdata[i])->unit;
            for (guint j = 0; unit != NULL && j < unit->facts->len; j++) {
                const Fact *fact = &g_array_index(unit->facts, Fact, j);
                if (fact->function != gate->function && fact->kind != FACT_ENUMERATOR)
                    g_hash_table_add(trial->named, (gpointer)fact->name);
            }
        }
    }
    return g_hash_table_contains(trial->named, gate->name);
}

// A family such as UNARY may go to one kernel whole, with no case for each of its ops.
static gboolean is_dispatched_whole(const Trial *trial, const Clue *gate) {
    gsize prefix = strlen(gate->fact->name) - strlen(gate->spelling);
    gboolean has_container = FALSE;
    guint own_cases = 0;
    for (guint i = 0; gate->fact->outer != NULL && i < trial->backend->clues->len; i++) {
        const Clue *clue = &g_array_index(trial->backend->clues, Clue, i);
        if (clue->rule->role != ROLE_IMPLEMENTS || clue->fact->block == NULL)
            continue;
        own_cases += strncmp(clue->fact->name, gate->fact->name, prefix) == 0;
        has_container |= token_same(clue->fact->at, gate->fact->outer);
    }
    return has_container && own_cases <= SPECIAL_CASE_LIMIT;
}

static gboolean has_role(const Trial *trial, Role role) {
    return (trial->roles >> role & 1) != 0;
}

// Settles the cell, and returns TRUE, where the op lacks a stage.
static gboolean lacks_stage(Trial *trial, const Item *kernel) {
    for (guint i = 0; i < trial->stages->len; i++) {
        const Rule *rule = trial->stages->pdata[i];
        const Item *stage = best_of(trial, ROLE_STAGE, rule);
        if (stage != NULL && stage->verdict->outcome == OUTCOME_REFUSES) {
            settle(trial, STATUS_STUB, stage, "a required stage only refuses",
                   stage->verdict->summary->refusal);
            return TRUE;
        }
        if (stage == NULL || stage->verdict->outcome == OUTCOME_DECLARED) {
            g_autofree char *reason = g_strdup_printf("not in the required stage %s", rule->id);
            settle_with_finding(trial, "missing-stage", kernel, reason);
            return TRUE;
        }
    }
    return FALSE;
}

static void decide_without_kernel(Trial *trial, const Item *kernel) {
    const Item *refusal = best_of(trial, ROLE_REFUSES, NULL),
               *definition = best_of(trial, ROLE_DEFINES, NULL);
    const Item *stage = best_of(trial, ROLE_STAGE, NULL), *check = best_of(trial, ROLE_CHECKS, NULL);
    gboolean is_staged = stage != NULL && stage->verdict->outcome != OUTCOME_DECLARED &&
                         stage->verdict->outcome != OUTCOME_REFUSES;
    if (refusal != NULL)
        settle(trial, STATUS_REJECTED, refusal, "listed as not implemented", NULL);
    else if (kernel != NULL && !(is_staged && kernel->verdict->outcome == OUTCOME_DECLARED))
        settle_as_stub(trial, kernel);
    else if (definition != NULL && item_works(trial, definition))
        settle_with_finding(trial, "unregistered", definition, "defined, and never registered");
    else if (definition != NULL)
        settle_as_stub(trial, definition);
    else if (is_staged)
        settle_with_finding(trial, "missing-stage", stage, "in one stage, and has no kernel");
    else if (stage != NULL)
        settle_as_stub(trial, stage);
    else if (check != NULL)
        settle(trial, STATUS_STUB, check, "only a checker names it", NULL);
}

// A checker that returns false may be asked "is it invalid?"; one that fails outright leaves no doubt.
static gboolean is_vetoed(const Item *check) {
    return check != NULL && check->verdict->outcome == OUTCOME_REFUSES &&
           check->verdict->summary->refusal != NULL &&
           !g_str_has_prefix(check->verdict->summary->refusal, "return");
}

static void decide(Trial *trial) {
    const Item *kernel = best_of(trial, ROLE_IMPLEMENTS, NULL), *gate = best_of(trial, ROLE_ACCEPTS, NULL);
    const Item *check = best_of(trial, ROLE_CHECKS, NULL), *definition = best_of(trial, ROLE_DEFINES, NULL);
    const Summary *otherwise = trial->backend->default_answer;
    // With no rule for a registration, a definition is all that can be asked for.
    kernel = kernel == NULL && !has_role(trial, ROLE_IMPLEMENTS) ? definition : kernel;
    gboolean runs = kernel != NULL && item_works(trial, kernel);
    const Item *selected = best_of(trial, ROLE_SELECTS, NULL);
    if (kernel == NULL && selected != NULL && item_works(trial, selected)) {
        settle_as_working(trial, selected, NULL);
    } else if (is_vetoed(check)) {
        settle(trial, STATUS_REJECTED, check, "its checker always fails", check->verdict->summary->refusal);
    } else if (gate != NULL && gate->verdict->outcome == OUTCOME_REFUSES) {
        settle(trial, STATUS_REJECTED, gate, "the support function says no", gate->verdict->summary->refusal);
    } else if (runs && gate == NULL && otherwise != NULL && otherwise->exits.worked == 0 &&
               otherwise->exits.refused != 0) {
        settle_with_finding(trial, "missing-stage", kernel,
                            "dispatched, and the support function never accepts it");
    } else if (runs && kernel->verdict->body == NULL && definition != NULL &&
               definition->verdict->outcome == OUTCOME_REFUSES) {
        settle_as_stub(trial, definition);
    } else if (runs) {
        if (!lacks_stage(trial, kernel))
            settle_as_working(trial, kernel, gate);
    } else if (gate != NULL &&
               (kernel == NULL || kernel->verdict->outcome != OUTCOME_REFUSES || needs_no_work(trial->row)) &&
               (!has_role(trial, ROLE_IMPLEMENTS) || needs_no_work(trial->row) ||
                (kernel == NULL &&
                 (is_dispatched_whole(trial, gate->clue) || is_used_elsewhere(trial, gate->clue->fact))))) {
        settle_as_working(trial, NULL, gate);
    } else if (gate != NULL && kernel == NULL) {
        settle_with_finding(trial, "missing-stage", gate, "accepted, and never dispatched");
    } else {
        decide_without_kernel(trial, kernel);
    }
}

void cells_decide(Builder *builder, guint index) {
    g_autoptr(GPtrArray) stages = g_ptr_array_new();
    Trial trial = {.builder = builder, .backend = survey_backend(builder->survey, index), .stages = stages};
    for (guint i = 0; i < trial.backend->clues->len; i++) {
        const Clue *clue = &g_array_index(trial.backend->clues, Clue, i);
        if (clue->discarded != NULL || clue->fact->declared)
            continue;
        trial.roles |= 1U << clue->rule->role;
        if (clue->rule->role == ROLE_STAGE && !g_ptr_array_find(stages, clue->rule, NULL))
            g_ptr_array_add(stages, (gpointer)clue->rule);
    }
    for (guint i = 0; i < builder->report->rows->len; i++) {
        trial.row = builder->report->rows->pdata[i];
        trial.cell = row_cell(trial.row, index);
        trial.items = builder_items(builder, trial.cell);
        if (trial.items != NULL)
            decide(&trial);
    }
    g_clear_pointer(&trial.named, g_hash_table_unref);
}
