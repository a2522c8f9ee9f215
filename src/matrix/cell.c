#include "matrix/cell.h"

#include "base/parallel.h"
#include "logic/phrases.h"
#include "matrix/evidence.h"
#include "matrix/query.h"
#include "matrix/when.h"

// What the cells of one backend share.
typedef struct {
    guint roles;       // a bit for each Role that it has a clue for
    GPtrArray *stages; // Rule: those of its stages that it has a clue for
    GArray *working;   // Decision
} Column;

static int rank(const Decision *decision, const Item *item) {
    gboolean compares = item->clue->fact->kind == FACT_CASE && item->clue->fact->block == NULL;
    int outcome = item_works(decision, item) != COND_FALSE ? 0 : MAX((int)item->verdict->outcome, 1);
    // A label that refuses is the op's own code, and a comparison beside it is for something else.
    return outcome == OUTCOME_DECLARED ? 8 : compares ? 2 + outcome : outcome == OUTCOME_IDLE ? 6 : outcome;
}

static const Item *best_of(const Decision *decision, Role role, const Rule *rule) {
    const Item *best = NULL;
    for (guint i = 0; i < decision->items->len; i++) {
        const Item *item = item_at(decision, i);
        if (item->clue->rule->role == role && (rule == NULL || item->clue->rule == rule) &&
            (best == NULL || rank(decision, item) < rank(decision, best)))
            best = item;
    }
    return best;
}

// `refuser` is the verdict whose first refusal is quoted, or NULL.
static void settle(Decision *decision, Status status, const Item *cause, const char *lead,
                   const Verdict *refuser) {
    Cell *cell = decision->cell;
    g_autofree char *quoted =
        refuser && refuser->refusal_count > 0 ? refusal_quote(&refuser->refusals[0]) : NULL;
    cell->status = status;
    cell->reason =
        report_printf(decision->builder->report, "%s%s%s", lead, quoted ? ": " : "", quoted ? quoted : "");
    g_ptr_array_set_size(cell->assumed, 0);
    evidence_list(decision->builder, cell, cause);
}

static void settle_with_finding(Decision *decision, const char *id, const Item *cause, const char *reason) {
    settle(decision, STATUS_STUB, cause, reason, NULL);
    const Evidence *place = cell_best(decision->cell);
    builder_finding(decision->builder, id, decision->row, decision->backend, place->file, place->line,
                    "%s is %s", place->symbol, reason);
}

static void settle_as_stub(Decision *decision, const Item *item) {
    static const char *const REASONS[] = {[OUTCOME_WORKS] = "runs no node that it is registered for",
                                          [OUTCOME_REFUSES] = "only refuses",
                                          [OUTCOME_IDLE] = "does nothing",
                                          [OUTCOME_DECLARED] = "only declared"};
    settle(decision, STATUS_STUB, item, REASONS[item->verdict->outcome],
           item->verdict->outcome == OUTCOME_REFUSES ? item->verdict : NULL);
}

// The finding is placed where the kernel gives up, or else at the cell's best evidence.
static void find_accepted_in_vain(Decision *decision, Cond works) {
    const Cell *cell = decision->cell;
    Logic *logic = decision->logic;
    Cond in_vain = when_accepted_in_vain(logic, cell->accepts, works);
    const Limit *limit = NULL;
    for (guint i = cell->limits->len; i-- > 0;) {
        const Limit *each = &g_array_index(cell->limits, Limit, i);
        limit = each->crashes && logic_possible(logic, logic_and(logic, each->when, in_vain)) ? each : limit;
    }
    if (in_vain == COND_FALSE || cell_best(cell) == NULL)
        return;
    const char *file = limit ? limit->file : cell_best(cell)->file;
    int line = limit ? limit->line : cell_best(cell)->line;
    if (works == COND_FALSE) {
        builder_finding(decision->builder, "accepts-then-fails", decision->row, decision->backend, file, line,
                        "the support check accepts %s, and no kernel runs it", decision->row->name);
        return;
    }
    const char *needed =
        logic_sentence(logic, logic_simplify(logic, logic_not(logic, in_vain), cell->accepts));
    builder_finding(decision->builder, "accepts-then-fails", decision->row, decision->backend, file, line,
                    "the support check accepts %s, and the kernel then fails unless %s", decision->row->name,
                    needed);
}

// A definition for a type or an opset that the table leaves out is dead code.
static void find_unregistered_variants(Decision *decision) {
    for (guint i = 0; i < decision->items->len; i++) {
        const Item *definition = item_at(decision, i);
        gboolean is_dead = definition->clue->rule->role == ROLE_DEFINES &&
                           definition->verdict->has_versions && definition->verdict->works != COND_FALSE;
        for (guint j = 0; is_dead && j < decision->items->len; j++) {
            const Item *row = item_at(decision, j);
            is_dead = row->clue->rule->role != ROLE_IMPLEMENTS ||
                      (row->verdict->has_versions && row->verdict->variant != definition->verdict->variant);
        }
        Cond fresh =
            is_dead ? logic_and(decision->logic, definition->verdict->declared,
                                logic_not(decision->logic,
                                          logic_forget(decision->logic, decision->stated, 1 << ABOUT_FLAG)))
                    : COND_FALSE;
        if (fresh != COND_FALSE && definition->verdict->built == COND_TRUE) {
            Evidence place = builder_evidence(decision->builder, definition->clue, NULL);
            const char *nodes =
                logic_sentence(decision->logic, logic_forget(decision->logic, fresh, 1 << ABOUT_DOMAIN));
            builder_finding(decision->builder, "unregistered", decision->row, decision->backend, place.file,
                            place.line, "%s is defined, and never registered, where %s", place.symbol, nodes);
            return;
        }
    }
}

static gboolean has_role(const Column *column, Role role) {
    return (column->roles >> role & 1) != 0;
}

// Where every stage passes. Settles the cell, and gives COND_FALSE, where the op lacks one.
static Cond stages_pass(Decision *decision, const Column *column, const Item *kernel) {
    Cond passes = COND_TRUE;
    for (guint i = 0; i < column->stages->len; i++) {
        const Rule *rule = column->stages->pdata[i];
        const Item *stage = best_of(decision, ROLE_STAGE, rule);
        if (stage == NULL || stage->verdict->outcome == OUTCOME_DECLARED) {
            g_autofree char *reason = g_strdup_printf("not in the required stage %s", rule->id);
            settle_with_finding(decision, "missing-stage", kernel, reason);
            return COND_FALSE;
        }
        Verdict refusals = {.refusals = stage->verdict->refusals,
                            .refusal_count = stage->verdict->refusal_count};
        when_record(decision, &refusals, FALSE);
        if (stage->verdict->passes == COND_FALSE) {
            settle(decision, STATUS_STUB, stage, "a required stage only refuses", stage->verdict);
            return COND_FALSE;
        }
        passes = logic_and(decision->logic, passes, stage->verdict->passes);
        decision->strict =
            logic_and(decision->logic, decision->strict, item_strictly(decision, stage).passes);
    }
    return passes;
}

static void decide_without_kernel(Decision *decision, const Item *kernel) {
    const Item *refusal = best_of(decision, ROLE_REFUSES, NULL),
               *definition = best_of(decision, ROLE_DEFINES, NULL);
    const Item *stage = best_of(decision, ROLE_STAGE, NULL), *check = best_of(decision, ROLE_CHECKS, NULL);
    gboolean is_staged = stage != NULL && stage->verdict->passes != COND_FALSE;
    gboolean points_to_stub =
        kernel != NULL && definition != NULL && kernel->verdict->outcome == OUTCOME_WORKS;
    if (refusal != NULL)
        settle(decision, STATUS_REJECTED, refusal, "listed as not implemented", NULL);
    else if (kernel != NULL && !(is_staged && kernel->verdict->outcome == OUTCOME_DECLARED))
        settle_as_stub(decision, points_to_stub ? definition : kernel);
    else if (definition != NULL && item_works(decision, definition) != COND_FALSE)
        settle_with_finding(decision, "unregistered", definition, "defined, and never registered");
    else if (definition != NULL)
        settle_as_stub(decision, definition);
    else if (is_staged)
        settle_with_finding(decision, "missing-stage", stage, "in one stage, and has no kernel");
    else if (stage != NULL)
        settle_as_stub(decision, stage);
    else if (check != NULL)
        settle(decision, STATUS_STUB, check, "only a checker names it", NULL);
}

// A checker that returns false may be asked "is it invalid?"; one that fails outright leaves no doubt.
static gboolean is_vetoed(const Item *check) {
    const Verdict *verdict = check ? check->verdict : NULL;
    return verdict != NULL && verdict->passes == COND_FALSE && verdict->refusal_count > 0 &&
           verdict->refusals[0].ending == END_ABORTS;
}

// What the backend's support check answers for the op, which it need not name; FALSE where it has none.
static gboolean ask_support(Decision *decision, const Item *gate, const Item *kernel, Verdict *answer) {
    const BackendScan *backend = decision->backend;
    gboolean is_comparison =
        gate != NULL && gate->clue->fact->kind == FACT_CASE && gate->clue->fact->block == NULL;
    const Item *named = kernel && kernel->clue->fact->site.kind == SITE_CHOICE ? kernel
                        : gate                                                 ? gate
                                                                               : kernel;
    if (backend->support != NULL && (gate == NULL || is_comparison) && named != NULL)
        *answer = eval_question_for(backend->evaluator, backend->support, &named->clue->fact->site);
    else if (gate != NULL)
        *answer = *gate->verdict;
    else if (backend->has_accepted_list && kernel != NULL)
        *answer = (Verdict){.outcome = OUTCOME_REFUSES};
    else
        return FALSE;
    decision->cell->accepts = answer->works;
    for (guint i = 0; gate != NULL && !is_comparison && i < decision->items->len; i++) {
        const Item *other = item_at(decision, i);
        if (other->clue->rule->role == ROLE_ACCEPTS &&
            (other->clue->fact->block != NULL) == (gate->clue->fact->block != NULL))
            decision->cell->accepts =
                logic_or(decision->logic, decision->cell->accepts,
                         logic_and(decision->logic, other->verdict->works, other->verdict->declared));
    }
    Verdict shown = *answer;
    shown.kernel_count = shown.assumed_count = 0;
    when_record(decision, &shown, FALSE);
    return TRUE;
}

// A family such as UNARY may go to one kernel whole, and a switch's default may run what it does not name.
static gboolean run_undispatched(Decision *decision, const Item *gate, Verdict *verdict) {
    const BackendScan *backend = decision->backend;
    const Fact *fact = gate->clue->fact;
    const Site *sibling = NULL;
    for (guint i = 0; fact->site.kind == SITE_CHOICE && i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->rule->role != ROLE_IMPLEMENTS || clue->fact->block == NULL)
            continue;
        if (fact->outer != NULL && clue->fact->name == ir_qualified(fact->outer)) {
            *verdict = eval_kernel_for(backend->evaluator, &clue->fact->site, &fact->site);
            if (verdict->works != COND_FALSE)
                return TRUE;
        }
        sibling = sibling == NULL && clue->fact->outer == NULL && clue->discarded == NULL ? &clue->fact->site
                                                                                          : sibling;
    }
    if (sibling != NULL && fact->outer == NULL)
        *verdict = eval_default_for(backend->evaluator, sibling, &fact->site);
    return sibling != NULL && fact->outer == NULL && verdict->works != COND_FALSE;
}

// Where the op runs when only the support check names it.
static Cond works_by_gate(Decision *decision, const Column *column, const Item *gate) {
    Verdict verdict;
    decision->stated = gate->verdict->declared;
    if (has_role(column, ROLE_IMPLEMENTS) && run_undispatched(decision, gate, &verdict)) {
        when_record(decision, &verdict, TRUE);
        decision->has_work = TRUE;
        decision->strict = verdict.strict;
        return verdict.works;
    }
    decision->has_work = !has_role(column, ROLE_IMPLEMENTS);
    if (!has_role(column, ROLE_IMPLEMENTS) && !needs_no_work(decision, gate))
        g_ptr_array_add(decision->cell->assumed,
                        (gpointer)report_keep(decision->builder->report, gate->clue->spelling));
    return !has_role(column, ROLE_IMPLEMENTS) || needs_no_work(decision, gate) ? COND_TRUE : COND_FALSE;
}

static void settle_as_gap(Decision *decision, const Item *gate, const Item *kernel, gboolean is_checked,
                          Cond works) {
    if (gate != NULL && kernel == NULL && best_of(decision, ROLE_DEFINES, NULL) == NULL)
        settle_with_finding(decision, "missing-stage", gate, "accepted, and never dispatched");
    else if (works != COND_FALSE)
        settle(decision, STATUS_STUB, kernel, "runs none of the nodes that the support check accepts", NULL);
    else
        decide_without_kernel(decision, kernel);
    if (is_checked && (gate != NULL || kernel != NULL) && decision->cell->status == STATUS_STUB)
        find_accepted_in_vain(decision, COND_FALSE);
    else
        decision->cell->accepts = COND_FALSE;
}

// A condition that no node meets would imply any other, and so blind the gate.
static void settle_strict(const Decision *decision) {
    Cell *cell = decision->cell;
    Cond strict = logic_and(decision->logic, cell->when, when_for_op(decision, decision->strict));
    gboolean is_usable = strict != cell->when && logic_possible(decision->logic, strict);
    cell->strict = is_usable && !logic_take_overflow(decision->logic) ? strict : cell->when;
}

static void decide(Decision *decision, Column *column) {
    Cell *cell = decision->cell;
    const Item *gate = best_of(decision, ROLE_ACCEPTS, NULL), *check = best_of(decision, ROLE_CHECKS, NULL);
    // With no rule for a registration, a definition is all that can be asked for.
    Role role = has_role(column, ROLE_IMPLEMENTS) ? ROLE_IMPLEMENTS : ROLE_DEFINES;
    const Item *kernel = best_of(decision, role, NULL), *mode = best_of(decision, ROLE_SELECTS, NULL);
    if (kernel == NULL && mode != NULL && item_works(decision, mode) != COND_FALSE) {
        kernel = mode;
        role = ROLE_SELECTS;
    }
    if (is_vetoed(check)) {
        settle(decision, STATUS_REJECTED, check, "its checker always fails", check->verdict);
        return;
    }
    Verdict answer;
    gboolean is_checked = role != ROLE_SELECTS && ask_support(decision, gate, kernel, &answer);
    cell->accepts = is_checked ? when_for_op(decision, cell->accepts) : COND_TRUE;
    Cond works = kernel && kernel->verdict->outcome != OUTCOME_DECLARED ? when_kernels_work(decision, role)
                 : gate && cell->accepts != COND_FALSE ? works_by_gate(decision, column, gate)
                                                       : COND_FALSE;
    works = when_for_op(decision, works);
    // For an op that moves no data, "nothing to launch" is an answer too.
    if (works == COND_FALSE && gate != NULL && kernel != NULL && needs_no_work(decision, gate) &&
        kernel->verdict->refusal_count > 0 && kernel->verdict->refusals[0].ending == END_DECLINES &&
        kernel->verdict->gives == GIVES_NOTHING) {
        works = decision->stated = COND_TRUE;
        g_array_set_size(cell->limits, 0);
    }
    const Item *listed = best_of(decision, ROLE_REFUSES, NULL);
    if (listed != NULL && listed->clue->fact->registers) {
        cell->accepts = COND_FALSE;
        settle(decision, STATUS_REJECTED, listed, "listed as not implemented", NULL);
    } else if (cell->accepts == COND_FALSE && gate != NULL) {
        settle(decision, STATUS_REJECTED, gate, "the support function says no", &answer);
    } else if (cell->accepts == COND_FALSE && works != COND_FALSE) {
        settle_with_finding(decision, "missing-stage", kernel,
                            "dispatched, and the support function never accepts it");
    } else if (!logic_possible(decision->logic, logic_and(decision->logic, cell->accepts, works))) {
        settle_as_gap(decision, gate, kernel, is_checked && cell->accepts != COND_FALSE, works);
    } else {
        Cond staged = kernel ? stages_pass(decision, column, kernel) : COND_TRUE;
        cell->when = logic_and(decision->logic, logic_and(decision->logic, cell->accepts, works), staged);
        cell->accepts = is_checked ? cell->accepts : cell->when;
        if (staged == COND_FALSE)
            return;
        if (cell->when == COND_FALSE) {
            settle(decision, STATUS_STUB, kernel, "runs none of the nodes that its stages pass", NULL);
            return;
        }
        settle_strict(decision);
        cell->is_idle = !decision->has_work;
        evidence_list(decision->builder, cell, NULL);
        if (is_checked)
            find_accepted_in_vain(decision, works);
        find_unregistered_variants(decision);
        g_array_append_val(column->working, *decision);
    }
}

// An op that no code names goes to the default arms.
static void decide_otherwise(Decision *decision) {
    const BackendScan *backend = decision->backend;
    Cell *cell = decision->cell;
    cell->has_when = TRUE;
    if (backend->support != NULL) {
        Verdict answer = eval_question_for(backend->evaluator, backend->support, NULL);
        cell->accepts = answer.works;
        when_record(decision, &(Verdict){.refusals = answer.refusals, .refusal_count = answer.refusal_count},
                    FALSE);
    }
    for (guint i = 0; i < backend->clues->len && (backend->support == NULL || cell->accepts != COND_FALSE);
         i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->rule->role != ROLE_IMPLEMENTS || clue->fact->block == NULL || clue->fact->outer != NULL ||
            clue->discarded != NULL)
            continue;
        Verdict verdict = eval_default_for(backend->evaluator, &clue->fact->site, NULL);
        when_record(decision,
                    &(Verdict){.refusals = verdict.refusals, .refusal_count = verdict.refusal_count},
                    backend->support != NULL);
        break;
    }
}

// Gives the cells (Decision) that work.
static GArray *decide_column(Builder *builder, guint index, gboolean explains) {
    const BackendScan *backend = survey_backend(builder->survey, index);
    g_autoptr(GPtrArray) stages = g_ptr_array_new();
    GArray *working = g_array_new(FALSE, FALSE, sizeof(Decision));
    Column column = {0, stages, working};
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->discarded != NULL || clue->fact->declared)
            continue;
        column.roles |= 1U << clue->rule->role;
        if (clue->rule->role == ROLE_STAGE && !g_ptr_array_find(stages, clue->rule, NULL))
            g_ptr_array_add(stages, (gpointer)clue->rule);
    }
    Backend *shown = builder->report->backends->pdata[index];
    for (guint i = 0; i < builder->report->rows->len; i++) {
        const Row *row = builder->report->rows->pdata[i];
        Decision decision = {builder,
                             backend,
                             shown->logic,
                             row,
                             row_cell(row, index),
                             builder_items(builder, row_cell(row, index)),
                             explains,
                             COND_FALSE,
                             FALSE,
                             COND_FALSE};
        decision.cell->has_when = TRUE;
        if (decision.items != NULL)
            decide(&decision, &column);
        logic_take_overflow(shown->logic);
    }

    decide_otherwise(
        &(Decision){.builder = builder, .backend = backend, .logic = shown->logic, .cell = shown->otherwise});
    return working;
}

static void keep_texts(Report *report, GPtrArray *texts) {
    for (guint i = 0; i < texts->len; i++)
        texts->pdata[i] = (gpointer)report_keep(report, texts->pdata[i]);
}

typedef struct {
    Builder *builder;
    gboolean explains;
} Columns;

typedef struct {
    Report *report;
    GArray *dtypes;
} EnumList;

static void add_enum_dtype(Name enum_name, const char *dtype, void *context) {
    const EnumList *list = context;
    EnumDtype each = {report_keep(list->report, enum_name), report_keep(list->report, dtype)};
    g_array_append_val(list->dtypes, each);
}

static int compare_enums(const void *a, const void *b) {
    return g_strcmp0(((const EnumDtype *)a)->enum_name, ((const EnumDtype *)b)->enum_name);
}

static void settle_column(guint index, void *context) {
    const Columns *columns = context;
    Report *report = columns->builder->report;
    g_autoptr(GArray) working = decide_column(columns->builder, index, columns->explains);
    Backend *backend = report->backends->pdata[index];
    when_settle(backend, working);
    evaluator_each_dtype(survey_backend(columns->builder->survey, index)->evaluator, add_enum_dtype,
                         &(EnumList){report, backend->enum_dtypes});
    g_array_sort(backend->enum_dtypes, compare_enums); // stable
    for (guint i = 0; i < report->rows->len; i++) {
        Cell *cell = row_cell(report->rows->pdata[i], index);
        keep_texts(report, cell->dtypes);
        keep_texts(report, cell->conditions);
    }
}

void cells_decide(Builder *builder, gboolean explains) {
    const Report *report = builder->report;
    parallel_for(report->backends->len, report->jobs, settle_column, &(Columns){builder, explains});
}
