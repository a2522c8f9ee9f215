#include "matrix/when.h"

#include "base/strings.h"
#include "base/words.h"
#include "catalog/dtype.h"
#include "discover/code.h"
#include "logic/phrases.h"

enum { QUOTE_LIMIT = 200, LIMIT_COUNT = 24, LEAST_GATED_CELLS = 3, TEST_LIMIT = 1000 };

gboolean needs_no_work(const Decision *decision, const Item *item) {
    const char *spelling = item->clue->spelling;
    const GPtrArray *ops = vocabulary_find(decision->backend->vocabulary, spelling, strlen(spelling));
    const Words *idle = words_named("cell/needs_no_work");
    return words_are(idle, decision->row->name) ||
           (ops != NULL && words_are(idle, ((const Op *)ops->pdata[0])->name));
}

Cond item_works(const Decision *decision, const Item *item) {
    const Verdict *verdict = item->verdict;
    gboolean may_idle =
        item->clue->fact->kind == FACT_CASE || (verdict->body != NULL && item->clue->fact->kind != FACT_FILE);
    return verdict->outcome != OUTCOME_DECLARED && verdict->outcome != OUTCOME_WORKS && may_idle &&
                   needs_no_work(decision, item) &&
                   (verdict->outcome != OUTCOME_REFUSES || verdict->passes != COND_TRUE)
               ? logic_and(decision->logic, verdict->passes, verdict->built)
               : verdict->works;
}

static Subject as_input_shape(Subject subject, void *data G_GNUC_UNUSED) {
    if ((subject.about == ABOUT_RANK || subject.about == ABOUT_DIMENSION) && subject.operand.index == 0)
        subject.operand.is_output = FALSE;
    return subject;
}

Cond when_for_op(const Decision *decision, Cond when) {
    Logic *logic = decision->logic;
    const Op *op = catalog_op(decision->builder->catalog, decision->row->name);
    guint most_inputs = dialect_most_inputs(decision->backend->vocabulary.dialect, op);
    gboolean has_output_shape = FALSE;
    g_autoptr(GArray) subjects =
        logic_subjects_about(logic, when, 1 << ABOUT_PRESENCE | 1 << ABOUT_RANK | 1 << ABOUT_DIMENSION);
    for (guint i = 0; i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        if (subject.about == ABOUT_PRESENCE && !subject.operand.is_output && most_inputs > 0 &&
            (guint)subject.operand.index >= most_inputs)
            when = logic_assume(logic, when, subject, FALSE);
        has_output_shape |= as_input_shape(subject, NULL).operand.is_output != subject.operand.is_output;
    }
    return has_output_shape && op != NULL && words_are(words_named("cell/keeps_shape"), op->class)
               ? logic_copy_renamed(logic, logic, when, as_input_shape, NULL)
               : when;
}

// What a macro made is shown as the call that the user wrote.
static const Node *as_written(const Node *node) {
    const Expansion *macro = node->origin->expansion;
    const Node *name = node->kind == IR_CALL ? ir_last(node->kids[0]) : NULL;
    if (macro == NULL || !((name ? name : node)->flags & IR_GENERATED))
        return node;
    while (macro->outer != NULL && (ir_last(macro->call->kids[0])->flags & IR_GENERATED))
        macro = macro->outer;
    return macro->call;
}

char *refusal_quote(const Refusal *refusal) {
    const Node *at = as_written(refusal->at), *statement = at;
    if (at->kind == IR_FUNCTION)
        return g_strdup_printf("the end of %s", at->name ? at->name : "a lambda");
    while (statement->parent != NULL &&
           (statement->parent->kind == IR_BLOCK || statement->parent->kind > IR_LABEL) &&
           (statement->parent->kind != IR_BLOCK ||
            (statement->parent->parent && statement->parent->parent->kind == IR_IF)))
        statement = statement->parent;
    const Node *test =
        statement->parent && statement->parent->kind == IR_IF && statement->parent->kids[1] == statement
            ? statement->parent->kids[0]
            : NULL;
    g_autofree char *text = ir_quote(at, QUOTE_LIMIT), *condition = test ? ir_quote(test, QUOTE_LIMIT) : NULL;
    if (g_str_has_suffix(text, ";"))
        text[strlen(text) - 1] = '\0';
    return condition ? g_strdup_printf("if (%s) %s", condition, text) : g_steal_pointer(&text);
}

static void add_path(Decision *decision, const Verdict *verdict) {
    static const char *const LEADS[] = {
        [STEP_ENTERS] = "enters",          [STEP_CHOOSES] = "takes",         [STEP_CALLS] = "follows",
        [STEP_CALLS_OUT] = "calls out to", [STEP_ASSUMES] = "cannot follow", [STEP_WORKS] = "does work:"};
    Report *report = decision->builder->report;
    for (guint i = 0; i < verdict->step_count; i++) {
        const Step *step = &verdict->steps[i];
        if (step->at == NULL)
            continue;
        g_autofree char *quoted =
            step->kind == STEP_WORKS ? ir_quote(as_written(step->at), QUOTE_LIMIT / 2) : NULL;
        PathStep shown = {report_printf(report, "%s %s", LEADS[step->kind],
                                        quoted       ? quoted
                                        : step->name ? step->name
                                                     : "a lambda"),
                          report_keep(report, step->at->origin->file->path), (int)step->at->line};
        g_array_append_val(decision->cell->path, shown);
    }
}

static void add_names(Report *report, GPtrArray *names, const Name *more, guint count) {
    for (guint i = 0; i < count; i++) {
        if (!strings_contain(names, more[i]))
            g_ptr_array_add(names, (gpointer)report_keep(report, more[i]));
    }
}

static void add_limit(Decision *decision, const Refusal *refusal, Cond within, gboolean crashes) {
    Report *report = decision->builder->report;
    GArray *limits = decision->cell->limits;
    Cond when = logic_and(decision->logic, refusal->when, within);
    const char *file = refusal->at->origin->file->path;
    for (guint i = 0; i < limits->len; i++) {
        Limit *known = &g_array_index(limits, Limit, i);
        if (known->line == (int)refusal->at->line && g_str_equal(known->file, file)) {
            known->when = logic_or(decision->logic, known->when, when);
            return;
        }
    }
    if (limits->len == LIMIT_COUNT || !logic_possible(decision->logic, when))
        return;
    g_autofree char *source = refusal_quote(refusal);
    Limit limit = {when, crashes || refusal->ending != END_DECLINES, report_keep(report, file),
                   (int)refusal->at->line, report_keep(report, source)};
    g_array_append_val(limits, limit);
}

static void record(Decision *decision, const Verdict *verdict, Cond within, gboolean crashes) {
    Cell *cell = decision->cell;
    add_names(decision->builder->report, cell->kernels, verdict->kernels, verdict->kernel_count);
    if (verdict->works != COND_FALSE)
        add_names(decision->builder->report, cell->assumed, verdict->assumed, verdict->assumed_count);
    for (guint i = 0; i < verdict->refusal_count; i++)
        add_limit(decision, &verdict->refusals[i], within, crashes);
    if (decision->explains && cell->path->len < LIMIT_COUNT)
        add_path(decision, verdict);
}

void when_record(Decision *decision, const Verdict *verdict, gboolean crashes) {
    record(decision, verdict, crashes ? decision->cell->accepts : COND_TRUE, crashes);
}

static gboolean is_comparison(const Item *item) {
    return item->clue->fact->kind == FACT_CASE && item->clue->fact->block == NULL;
}

// A row of a table may only point to a definition that stands elsewhere.
static gboolean defines_for(const Item *definition, const Item *row) {
    const Verdict *own = definition->verdict;
    if (definition->clue->rule->role != ROLE_DEFINES || own->outcome == OUTCOME_DECLARED || row == definition)
        return FALSE;
    if (own->has_versions || row->verdict->has_versions)
        return own->variant == row->verdict->variant;
    return row->verdict->body == NULL && row->clue->fact->kind != FACT_CASE &&
           (own->declared == row->verdict->declared || own->declared == COND_TRUE ||
            row->verdict->declared == COND_TRUE);
}

Verdict item_strictly(const Decision *decision, const Item *item) {
    if (!item->verdict->hides_tests)
        return *item->verdict;
    Evaluator *evaluator = decision->backend->evaluator;
    evaluator_set_strict(evaluator, TRUE);
    Verdict verdict = fact_verdict(evaluator, item->clue->fact);
    evaluator_set_strict(evaluator, FALSE);
    return verdict;
}

static Cond add_kernel(Decision *decision, const Item *item, Cond given, gboolean has_check) {
    Logic *logic = decision->logic;
    Cond declared = logic_and(logic, item->verdict->declared, given);
    Cond works = logic_and(logic, item_works(decision, item), declared);
    if (works != COND_FALSE) {
        decision->stated =
            logic_or(logic, decision->stated, logic_and(logic, declared, item->verdict->built));
        decision->has_work |= item->verdict->works != COND_FALSE;
        Verdict strictly = item_strictly(decision, item);
        Cond strict = needs_no_work(decision, item) ? strictly.passes : strictly.strict;
        decision->strict = logic_or(logic, decision->strict, logic_and(logic, works, strict));
    }
    record(decision, item->verdict,
           has_check ? logic_and(logic, declared, decision->cell->accepts) : declared, has_check);
    return works;
}

Cond when_kernels_work(Decision *decision, Role role) {
    Logic *logic = decision->logic;
    gboolean has_label = FALSE, has_effect = FALSE,
             has_check = decision->backend->support != NULL || decision->backend->has_accepted_list;
    // A case label says more than a comparison, which often only picks ops out for something else.
    for (guint i = 0; i < decision->items->len; i++) {
        const Item *item = item_at(decision, i);
        has_effect |=
            item->clue->rule->role == role && item->clue->fact->block != NULL && item->verdict->has_effect;
        has_label |= item->clue->rule->role == role && item->clue->fact->block != NULL &&
                     item->verdict->outcome != OUTCOME_IDLE;
    }
    Cond works = COND_FALSE;
    for (guint i = 0; i < decision->items->len; i++) {
        const Item *item = item_at(decision, i);
        if (item->clue->rule->role != role || item->verdict->outcome == OUTCOME_DECLARED ||
            (has_label && is_comparison(item)))
            continue;
        // A second switch that only picks something out is a step on the way, and no other kernel.
        if (has_effect && item->clue->fact->block != NULL && !item->verdict->has_effect)
            continue;
        gboolean is_defined = FALSE;
        for (guint j = 0; (item->verdict->works != COND_FALSE ||
                           (item->verdict->has_versions && item->verdict->body != NULL)) &&
                          role == ROLE_IMPLEMENTS && j < decision->items->len;
             j++) {
            const Item *definition = item_at(decision, j);
            if (!defines_for(definition, item))
                continue;
            Cond given = definition->verdict->has_versions
                             ? item->verdict->built
                             : logic_and(logic, item->verdict->built, item->verdict->declared);
            works = logic_or(logic, works, add_kernel(decision, definition, given, has_check));
            is_defined = TRUE;
        }
        if (!is_defined)
            works = logic_or(logic, works, add_kernel(decision, item, COND_TRUE, has_check));
        logic_take_overflow(logic);
    }
    return works;
}

static gboolean has_subject(const GArray *subjects, const Subject *wanted) {
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        if (subject->about == wanted->about && subject->operand.is_output == wanted->operand.is_output &&
            subject->operand.index == wanted->operand.index && subject->axis == wanted->axis &&
            subject->modulus == wanted->modulus && g_strcmp0(subject->text, wanted->text) == 0)
            return TRUE;
    }
    return FALSE;
}

Cond when_accepted_in_vain(Logic *logic, Cond accepts, Cond works) {
    g_autoptr(GArray) checked = logic_subjects(logic, accepts), needed = logic_subjects(logic, works);
    gboolean checks_unseen = FALSE;
    for (guint i = 0; i < checked->len; i++) {
        const Subject *subject = &g_array_index(checked, Subject, i);
        checks_unseen |= subject->about == ABOUT_OPAQUE && !has_subject(needed, subject);
    }
    for (guint i = 0; i < needed->len; i++) {
        const Subject *subject = &g_array_index(needed, Subject, i);
        // The op itself may fix the types of its other operands and the shape of its output, and a test that
        // cannot be read may imply another.
        gboolean is_fixed =
            subject->about == ABOUT_SAME_DTYPE || subject->about == ABOUT_PRESENCE ||
            subject->about == ABOUT_FLAG ||
            (subject->about == ABOUT_DTYPE && (subject->operand.is_output || subject->operand.index > 0));
        gboolean is_about_device = subject->about == ABOUT_OPAQUE && !strstr(subject->text, "put ") &&
                                   !strstr(subject->text, "node");
        Subject twin = *subject;
        twin.operand.is_output = (gint8)!twin.operand.is_output;
        is_fixed |= (subject->about == ABOUT_RANK || subject->about == ABOUT_DIMENSION) &&
                    (subject->operand.is_output || has_subject(checked, &twin));
        if ((is_fixed || is_about_device || (subject->about == ABOUT_OPAQUE && checks_unseen)) &&
            !has_subject(checked, subject))
            works = logic_forget_subject(logic, works, *subject);
    }
    Cond in_vain = logic_and(logic, accepts, logic_not(logic, works));
    return logic_possible(logic, in_vain) ? in_vain : COND_FALSE;
}

static guint count_needing(Logic *logic, const GArray *working, Subject flag, gboolean value) {
    guint count = 0;
    for (guint i = 0; i < working->len; i++)
        count +=
            logic_assume(logic, g_array_index(working, Decision, i).cell->when, flag, !value) == COND_FALSE;
    return count;
}

static void take_flag(Backend *backend, GArray *working, Subject flag, gboolean value) {
    Logic *logic = backend->logic;
    Cond is_set = logic_holds(logic, flag);
    backend->built = logic_and(logic, backend->built, value ? is_set : logic_not(logic, is_set));
    for (guint i = 0; i < working->len; i++) {
        Decision *decision = &g_array_index(working, Decision, i);
        // An op that only the other builds have keeps its condition.
        if (logic_assume(logic, decision->cell->when, flag, value) == COND_FALSE)
            continue;
        decision->cell->when = logic_assume(logic, decision->cell->when, flag, value);
        decision->cell->strict = logic_assume(logic, decision->cell->strict, flag, value);
        decision->cell->accepts = logic_assume(logic, decision->cell->accepts, flag, value);
        decision->stated = logic_assume(logic, decision->stated, flag, value);
    }
}

static void take_common_flags(Backend *backend, GArray *working) {
    Logic *logic = backend->logic;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < working->len; i++) {
        g_autoptr(GArray) subjects =
            logic_subjects_about(logic, g_array_index(working, Decision, i).cell->when, 1 << ABOUT_FLAG);
        for (guint j = 0; j < 2 * subjects->len; j++) {
            Subject flag = g_array_index(subjects, Subject, j / 2);
            if (j % 2 == 0 ? g_hash_table_contains(seen, flag.text)
                           : !g_hash_table_add(seen, (gpointer)flag.text))
                continue;
            guint count = count_needing(logic, working, flag, j % 2 == 1);
            if (2 * count > working->len && count >= LEAST_GATED_CELLS)
                take_flag(backend, working, flag, j % 2 == 1);
            logic_take_overflow(logic);
        }
    }
}

static void add_dtypes(const Decision *decision, Cond when) {
    gboolean is_second = words_are(words_named("cell/data_comes_second"), decision->row->name);
    g_autoptr(GPtrArray) dtypes = logic_dtypes(decision->logic, when, (Operand){FALSE, (gint8)is_second});
    if (dtypes->len == 0 && is_second)
        g_ptr_array_extend_and_steal(dtypes, logic_dtypes(decision->logic, when, (Operand){FALSE, 0}));
    if (dtypes->len == 0 && words_are(words_named("cell/keeps_dtype"), decision->row->class))
        g_ptr_array_extend_and_steal(dtypes, logic_dtypes(decision->logic, when, (Operand){TRUE, 0}));
    // A registration that gives types for one other input alone means the op's data by it.
    g_autoptr(GArray) subjects = dtypes->len == 0 ? logic_subjects(decision->logic, decision->stated) : NULL;
    for (guint i = 0; subjects != NULL && i < subjects->len && dtypes->len == 0; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        if (subject->about == ABOUT_DTYPE && !subject->operand.is_output)
            g_ptr_array_extend_and_steal(dtypes, logic_dtypes(decision->logic, when, subject->operand));
    }
    dtypes_sort(dtypes);
    g_ptr_array_extend(decision->cell->dtypes, dtypes, NULL, NULL);
}

// A condition that nobody could read, and that would take megabytes to write, gives up its least plain tests.
static Cond within_limit(const Decision *decision, Cond when) {
    static const guint LOST[] = {1 << ABOUT_OPAQUE | 1 << ABOUT_ATTRIBUTE | 1 << ABOUT_PRESENCE,
                                 ~(1U << ABOUT_DTYPE), ALL_ABOUTS};
    static const char *const NAMES[] = {"conditions past the limits"};
    for (guint i = 0; i < G_N_ELEMENTS(LOST) && logic_size(decision->logic, when) > TEST_LIMIT; i++) {
        when = logic_forget(decision->logic, when, LOST[i]);
        when = logic_take_overflow(decision->logic) ? COND_TRUE : when;
        add_names(decision->builder->report, decision->cell->assumed, NAMES, 1);
    }
    return when;
}

void when_settle(Backend *backend, GArray *working) {
    Logic *logic = backend->logic;
    take_common_flags(backend, working);
    for (guint i = 0; i < working->len; i++) {
        const Decision *decision = &g_array_index(working, Decision, i);
        Cell *cell = decision->cell;
        cell->when = within_limit(decision, cell->when);
        cell->strict = logic_and(logic, cell->when, within_limit(decision, cell->strict));
        // What every build registers is the promise. Types that only some builds add take nothing from it.
        Cond stated =
            logic_not(logic, logic_forget(logic, logic_not(logic, decision->stated), 1 << ABOUT_FLAG));
        if (logic_and(logic, stated, cell->when) == COND_FALSE)
            stated = logic_forget(logic, decision->stated, 1 << ABOUT_FLAG);
        add_dtypes(decision, logic_and(logic, cell->when, stated));
        cell->status = logic_implies(logic, stated, cell->when) ? STATUS_SUPPORTED : STATUS_PARTIAL;
        if (cell->status == STATUS_PARTIAL)
            g_ptr_array_extend_and_steal(cell->conditions,
                                         logic_words(logic, logic_simplify(logic, cell->when, stated)));
        logic_take_overflow(logic);
    }
}
