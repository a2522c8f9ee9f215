// Runs a site from its function's entry, and makes a verdict of where the paths end.
#include "eval/machine.h"

#include "base/json.h"

#include <string.h>

enum { KEPT_REFUSALS = 16, KEPT_NAMES = 12, KERNEL_DEPTH = 2 };

Evaluator *evaluator_new(const GPtrArray *own, const GPtrArray *shared) {
    Evaluator *self = g_new0(Evaluator, 1);
    self->logic = logic_new();
    self->symbols = symbols_new(own, shared);
    self->lexicon = lexicon_get();
    self->values = values_new(self->logic);
    self->unknown = VALUE(self->values, .kind = VALUE_UNKNOWN);
    self->null = VALUE(self->values, .kind = VALUE_NULL);
    self->node = VALUE(self->values, .kind = VALUE_TERM, .aspect = ASPECT_NODE);
    self->this_name = name_of("this");
    self->answer_name = name_of("the answer");
    self->sizeof_name = name_of("sizeof");
    self->element_count_name = name_of("element_count");
    self->summaries = g_hash_table_new(NULL, NULL);
    self->guards = g_hash_table_new(NULL, NULL);
    self->tested_enums = g_ptr_array_new();

    self->saved = g_ptr_array_sized_new(256);
    self->exits = g_array_sized_new(FALSE, FALSE, sizeof(Exit), 16);
    self->jumps = g_array_sized_new(FALSE, FALSE, sizeof(Jump), 16);
    self->refusals = g_array_sized_new(FALSE, FALSE, sizeof(Candidate), 16);
    self->steps = g_array_sized_new(FALSE, FALSE, sizeof(Step), 16);
    return self;
}

void evaluator_free(Evaluator *self) {
    logic_unref(self->logic);
    symbols_free(self->symbols);
    values_free(self->values);
    arena_clear(&self->arena);
    memo_clear(&self->globals);
    g_hash_table_unref(self->summaries);
    g_hash_table_unref(self->guards);
    g_ptr_array_unref(self->tested_enums);
    memo_clear(&self->holders);
    memo_clear(&self->titles);
    memo_clear(&self->enums);
    memo_clear(&self->tables);
    g_free(self->slots);
    cJSON_Delete(self->registrations);
    g_ptr_array_unref(self->saved);
    g_array_unref(self->exits);
    g_array_unref(self->jumps);
    g_array_unref(self->refusals);
    g_array_unref(self->steps);
    g_free(self);
}

Logic *evaluator_logic(const Evaluator *self) {
    return self->logic;
}

void evaluator_set_strict(Evaluator *self, gboolean is_strict) {
    self->is_strict = is_strict;
}

static void start_run(Evaluator *self, gboolean is_question) {
    self->run = (Run){.serial = self->run.serial + 1, .is_question = is_question, .fuel = FUEL};
    self->refusals->len = self->steps->len = 0;
}

static Verdict verdict_for(Evaluator *self, const Node *node) {
    return (Verdict){.declared = COND_TRUE, .built = guard_within(self, node, NULL)};
}

static Gives gives_of(Evaluator *self, const Value *value) {
    static const Gives BY_KIND[] = {
        [VALUE_UNKNOWN] = GIVES_OTHER,     [VALUE_NULL] = GIVES_NOTHING, [VALUE_NUMBER] = GIVES_NUMBER,
        [VALUE_TEXT] = GIVES_TEXT,         [VALUE_TRUTH] = GIVES_TRUTH,  [VALUE_STATUS] = GIVES_NOTHING,
        [VALUE_CONSTANT] = GIVES_CONSTANT, [VALUE_LIST] = GIVES_OTHER,   [VALUE_CODE] = GIVES_CODE,
        [VALUE_CLASS] = GIVES_CODE,        [VALUE_OBJECT] = GIVES_CODE,  [VALUE_TERM] = GIVES_OTHER};
    if (value == NULL)
        return GIVES_NOTHING;
    if (value->kind == VALUE_CHOICE)
        return gives_of(self, value->items[0]->base);
    const Node *function = self->frame->function;
    if (value->kind != VALUE_TERM || (value->flags & IS_WORK))
        return value->kind == VALUE_CONSTANT &&
                       status_succeeds(self, value).yes != status_succeeds(self, value).no
                   ? GIVES_NOTHING
                   : BY_KIND[value->kind];
    if ((function != NULL && returns_truth(self, function)) ||
        (lexeme(self, value->name)->words.any & WORD(ASKS)))
        return GIVES_TRUTH;
    return (value->form == FORM_OPERATOR && !self->run.has_effect) || value->aspect == ASPECT_RANK ||
                   value->aspect == ASPECT_DIMENSION
               ? GIVES_NUMBER
               : GIVES_OTHER;
}

static void add_name(GPtrArray *names, Name name) {
    if (name != NULL && names->len < KEPT_NAMES && !g_ptr_array_find(names, name, NULL))
        g_ptr_array_add(names, (gpointer)name);
}

static const Name *keep_names(Evaluator *self, const GPtrArray *names, guint *count) {
    *count = names->len;
    return names->len ? arena_copy(&self->arena, names->pdata, names->len * sizeof(Name)) : NULL;
}

static gboolean is_named_for_op(const Evaluator *self, Name name) {
    const Node *constant = self->run.constant ? self->run.constant : self->run.site;
    constant = ir_last(constant) ? ir_last(constant) : constant;
    const char *op = constant && constant->name ? constant->name : "", *tail = strrchr(op, '_');
    g_autofree char *wanted = g_ascii_strdown(tail ? tail + 1 : op + (op[0] == 'k'), -1),
                    *own = g_ascii_strdown(name, -1);
    return strlen(wanted) > 1 && strstr(own, wanted) != NULL;
}

// A call out of the tree is the kernel, unless the site has a kernel that was read or is one itself.
static void keep_steps(Evaluator *self, Verdict *verdict) {
    g_autoptr(GPtrArray) kernels = g_ptr_array_new(), assumed = g_ptr_array_new();
    Step *steps = (Step *)self->steps->data;
    gboolean has_kernel = self->run.stores;
    for (guint i = 0; i < self->steps->len; i++)
        has_kernel |= steps[i].kind == STEP_WORKS && steps[i].depth > 0;
    for (guint i = 0; i < self->steps->len; i++) {
        if (steps[i].kind == STEP_CALLS_OUT &&
            (!has_kernel || (is_named_for_op(self, steps[i].name) && !self->run.stores)))
            steps[i].kind = STEP_ASSUMES;
        if (steps[i].kind == STEP_ASSUMES || (steps[i].kind == STEP_CALLS && steps[i].depth <= KERNEL_DEPTH))
            add_name(steps[i].kind == STEP_ASSUMES ? assumed : kernels, steps[i].name);
    }
    verdict->kernels = keep_names(self, kernels, &verdict->kernel_count);
    verdict->assumed = keep_names(self, assumed, &verdict->assumed_count);
    verdict->step_count = self->steps->len;
    verdict->steps =
        self->steps->len ? arena_copy(&self->arena, steps, self->steps->len * sizeof(Step)) : NULL;
}

// Only a statement on which no path can go on to work explains a limit.
static void keep_refusals(Evaluator *self, Verdict *verdict) {
    Refusal kept[KEPT_REFUSALS];
    guint count = 0;
    Cond explained = COND_FALSE;
    for (guint pass = 0; pass < 2 && count == 0; pass++) {
        for (guint i = 0; i < self->refusals->len && count < KEPT_REFUSALS; i++) {
            const Candidate *candidate = &g_array_index(self->refusals, Candidate, i);
            Cond when = candidate->refusal.when;
            if ((candidate->is_doubtful && (pass == 0 || verdict->passes != COND_FALSE)) ||
                both(self, when,
                     candidate->refusal.ending == END_IDLE || verdict->works != COND_FALSE
                         ? verdict->works
                         : verdict->passes) != COND_FALSE ||
                either(self, explained, when) == explained)
                continue;
            kept[count++] = candidate->refusal;
            explained = either(self, explained, when);
        }
    }
    verdict->refusal_count = count;
    verdict->refusals = count ? arena_copy(&self->arena, kept, count * sizeof(Refusal)) : NULL;
}

// An operand that must be given is a check for a null pointer.
static Cond without_null_checks(Evaluator *self, Cond when) {
    g_autoptr(GArray) subjects =
        when > COND_TRUE ? logic_subjects_about(self->logic, when, 1 << ABOUT_PRESENCE) : NULL;
    for (guint i = 0; subjects != NULL && i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        if (logic_assume(self->logic, when, subject, FALSE) == COND_FALSE)
            when = logic_assume(self->logic, when, subject, TRUE);
    }
    return when;
}

static Cond for_valid_nodes(Evaluator *self, Cond when) {
    when = without_null_checks(self, when);
    return self->run.is_question || self->refusals->len == 0
               ? when
               : without_whole_enums(self, when, g_array_index(self->refusals, Candidate, 0).refusal.at);
}

static Verdict finish(Evaluator *self, Verdict verdict, Paths ends) {
    verdict.passes = ends.any;
    // What every path prepares comes before the work, where some do any.
    verdict.works = ends.worked != COND_FALSE && ends.prepared == ends.any
                        ? ends.worked
                        : either(self, ends.worked, ends.prepared);
    verdict.strict = verdict.works;
    if (verdict.works != COND_FALSE && !self->run.is_question) {
        // Nodes that other code serves before the site is reached work too.
        if (both(self, ends.aside, self->run.reached) == COND_FALSE)
            verdict.strict = verdict.works = either(self, verdict.works, ends.aside);
        // A kernel may find that there is nothing to do, but not for a type or a shape.
        Cond otherwise = logic_forget(self->logic, verdict.works,
                                      1 << ABOUT_OPAQUE | 1 << ABOUT_PRESENCE | 1 << ABOUT_ATTRIBUTE);
        Cond shortcut = both(self, both(self, ends.any, otherwise), logic_not(self->logic, verdict.works));
        verdict.works = logic_simplify(self->logic, verdict.works, logic_not(self->logic, shortcut));
    }
    gboolean is_same = verdict.strict == verdict.works;
    verdict.works = for_valid_nodes(self, verdict.works);
    verdict.strict = is_same ? verdict.works : for_valid_nodes(self, verdict.strict);
    verdict.hides_tests = self->run.hidden_tests > 0;
    verdict.has_effect = self->run.has_effect;
    if (logic_take_overflow(self->logic) || self->run.fuel <= 0) {
        const Node *function = self->frame->function ? self->frame->function : verdict.body;
        verdict.works = verdict.strict = verdict.passes = COND_TRUE;
        verdict.hides_tests = FALSE;
        self->refusals->len = 0;
        self->steps->len = MIN(self->steps->len, 1);
        g_array_append_val(
            self->steps,
            ((Step){STEP_ASSUMES, function,
                    function && function->name ? function->name : name_of("code past the limits"), 0}));
        g_hash_table_remove_all(self->summaries);
    }
    keep_refusals(self, &verdict);
    keep_steps(self, &verdict);
    verdict.outcome = verdict.works != COND_FALSE                                 ? OUTCOME_WORKS
                      : verdict.refusal_count > 0 || verdict.passes == COND_FALSE ? OUTCOME_REFUSES
                                                                                  : OUTCOME_IDLE;
    frame_leave(self);
    return verdict;
}

static Truth answer_of(Evaluator *self, const Exit *exit) {
    const Node *function = self->frame->function;
    const Value *value = exit->value;
    gboolean is_symbol = value->kind == VALUE_TERM || value->kind == VALUE_UNKNOWN;
    if (value->kind == VALUE_TRUTH ||
        (value->kind == VALUE_NUMBER && value->number >= 0 && returns_truth(self, function)))
        return truth_of(self, value, exit->at);
    if (exit->at->kind == IR_RETURN && ir_kid(exit->at, 0) != NULL &&
        (returns_truth(self, function) || (is_symbol && (lexeme(self, value->name)->words.any & WORD(ASKS)))))
        return truth_of(self, value, exit->at->kids[0]);
    // In C, an int may be a truth, and then the default arm's zero is a no.
    if (value->kind == VALUE_NUMBER && value->number >= 0 && self->run.failure != NULL &&
        self->run.failure->kind == VALUE_NUMBER && self->run.failure->number == 0)
        return truth_of(self, value, exit->at);
    return status_of_result(self, function, value);
}

static Paths join_ends(Evaluator *self) {
    Paths ends = {0};
    self->frame->statement = NULL;
    for (guint i = self->frame->first_exit; i < self->exits->len; i++) {
        Exit exit = g_array_index(self->exits, Exit, i);
        Truth succeeds = self->run.is_question ? answer_of(self, &exit)
                                               : status_of_result(self, self->frame->function, exit.value);
        if (self->run.is_question) {
            note_refusal(self, exit.at, both(self, exit.paths.any, logic_not(self->logic, succeeds.yes)),
                         END_DECLINES);
            exit.paths.worked = exit.paths.any;
        }
        ends = paths_join(self, ends, paths_where(self, exit.paths, succeeds.yes));
    }
    return ends;
}

static gboolean turns_others_away(const Node *constant) {
    gboolean negated = FALSE;
    for (const Node *node = constant; node != NULL && node->kind > IR_LABEL; node = node->parent) {
        gboolean tests_order = node->kind == IR_BINARY && node->kids[0] && node->kids[1] &&
                               (node->kids[0]->kind == IR_NUMBER || node->kids[1]->kind == IR_NUMBER);
        negated ^= node->kind == IR_BINARY && node->op == OP_UNEQUAL;
        if (tests_order)
            break;
    }
    return negated;
}

// `site` is the one that the paths must pass, if any.
static Verdict run_function(Evaluator *self, const Node *function, const Site *site) {
    Verdict verdict = verdict_for(self, function);
    Frame frame;
    frame_enter(self, &frame, function,
                (Paths){.any = COND_TRUE,
                        .apart = site ? COND_TRUE : COND_FALSE,
                        .inside = site ? COND_FALSE : COND_TRUE});
    frame.tone = self->run.is_question ? TONE_QUESTION : TONE_PLAIN;
    frame.use = self->run.is_question ? USE_TESTED : USE_RETURNED;
    const Node *class = function->name ? symbols_class_of(self->symbols, function) : NULL;
    frame.object = class ? VALUE(self->values, .kind = VALUE_OBJECT, .node = class) : NULL;
    note_step(self, STEP_ENTERS, function, function->name);
    declare_root_parameters(self);
    if (site != NULL) {
        self->run.site = site_statement(site);
        self->run.constant = site->node;
        self->run.runs_to_end = turns_others_away(site->node);
    }
    if (site != NULL && site->kind == SITE_LABEL) {
        enter_site(self, site->node);
        Jump jump = {site->node->name, {{0}, 0, 0}};
        state_collect(self, &jump.state);
        g_array_append_val(self->jumps, jump);
    }
    execute_body(self);
    verdict.gives = gives_of(self, self->run.given);
    verdict = finish(self, verdict, join_ends(self));
    verdict.built = site ? guard_within(self, site->node, NULL) : verdict.built;
    // An op that the code leaves out in some builds is a condition of its site, and not of the code.
    if (site != NULL && site->kind == SITE_LABEL)
        verdict.works = both(self, verdict.works, verdict.built);
    verdict.works = both(self, verdict.works, guard_within(self, function, NULL));
    return verdict;
}

// Whether the statement that registers can never run.
static const Node *cut_off_by(const Node *node) {
    for (; node->parent != NULL && node->parent->kind != IR_FUNCTION; node = node->parent) {
        const Node *parent = node->parent, *test = parent->kind == IR_IF ? parent->kids[0] : NULL;
        if (test != NULL && node == parent->kids[1] &&
            ((test->kind == IR_TRUTH && !test->op) ||
             (test->kind == IR_NUMBER && g_str_equal(test->name, "0"))))
            return parent;
        const Node *end = NULL;
        for (guint i = 0; parent->kind == IR_BLOCK && parent->kids[i] != node; i++) {
            const Node *before = parent->kids[i];
            if (before != NULL && (before->kind == IR_CASE || before->kind == IR_LABEL))
                end = NULL;
            else if (before != NULL && before->kind == IR_RETURN &&
                     before->origin->guard == parent->origin->guard)
                end = before;
        }
        if (end != NULL)
            return end;
    }
    return NULL;
}

static Part link_part(Evaluator *self, const Value *link) {
    return link->kind == VALUE_CLASS ? PART_RUNNER : part_of(self, link->node->name);
}

// Creator<Kernel> has no method that runs, and only makes the class that the row names too.
static gboolean only_makes_another(Evaluator *self, const Value *link, const Links *links) {
    gboolean holds_another = FALSE;
    for (guint i = 0; link->kind == VALUE_CLASS && i < link->count; i++)
        holds_another |=
            link->items[i]->kind == VALUE_CLASS && g_ptr_array_find(links->kernels, link->items[i], NULL);
    Name missing;
    g_autoptr(GPtrArray) methods = holds_another ? kernel_methods(self, link->node, &missing) : NULL;
    return methods != NULL && methods->len > 0 && !methods_run(self, methods);
}

// Those that run the op are alternatives, and each that prepares it must pass first.
static Paths run_links(Evaluator *self, const Site *site, const Links *links, Verdict *verdict) {
    Part best = PART_OTHER;
    for (guint i = 0; i < links->kernels->len; i++)
        best = MAX(best, link_part(self, links->kernels->pdata[i]));
    Name missing = NULL;
    for (guint i = 0; i < links->missing->len; i++) {
        Part part = part_of(self, links->missing->pdata[i]);
        if (links->kernels->len == 0 ? missing == NULL || part >= PART_KERNEL
                                     : part > best && part == PART_RUNNER)
            missing = links->missing->pdata[i];
    }
    Paths before = self->frame->paths, after = {0};
    if (links->kernels->len == 0 || missing != NULL) {
        const Node *own = ir_last(site->node) ? ir_last(site->node) : site->node;
        note_step(self, STEP_ASSUMES, site->node,
                  missing     ? missing
                  : own->name ? own->name
                              : name_of("its kernel"));
        return (Paths){.any = before.any, .worked = before.any};
    }
    for (guint i = 0; best > PART_STAGE && site->kind != SITE_FILE && i < links->kernels->len; i++) {
        if (link_part(self, links->kernels->pdata[i]) == PART_STAGE &&
            run_kernel(self, links->kernels->pdata[i], site->node))
            before = self->frame->paths = paths_where(self, before, self->frame->paths.any);
    }
    for (guint i = 0; i < links->kernels->len; i++) {
        const Value *link = links->kernels->pdata[i];
        if (link_part(self, link) != best || only_makes_another(self, link, links))
            continue;
        guint step = self->steps->len;
        self->frame->paths = paths_where(
            self, before, link->kind == VALUE_CODE ? guard_within(self, link->node, NULL) : COND_TRUE);
        run_kernel(self, link, site->node);
        gboolean is_first_to_work = after.worked == COND_FALSE && self->frame->paths.worked != COND_FALSE;
        for (; (verdict->body == NULL || is_first_to_work) && step < self->steps->len; step++) {
            const Step *call = &g_array_index(self->steps, Step, step);
            if (call->kind == STEP_CALLS && call->depth == 0 &&
                (link->kind == VALUE_CODE || call->at->name != link->node->name))
                verdict->body = call->at;
        }
        after = paths_join(self, after, self->frame->paths);
    }
    return after;
}

static Verdict run_row(Evaluator *self, const Site *site) {
    Verdict verdict = verdict_for(self, site->node);
    self->run.row = site;
    Cond reached =
        self->run.is_question ? COND_TRUE : both(self, table_reached(self, site), row_reached(self, site));
    Frame frame;
    frame_enter(self, &frame, NULL, (Paths){.any = reached, .inside = reached});
    note_step(self, STEP_CHOOSES, site->node,
              ir_last(site->node) ? ir_last(site->node)->name : site->node->name);
    Links links = links_find(self, site);
    const Node *anchor =
        site->expansion && site->expansion->count > 0 ? site->expansion->nodes[0] : site->node;
    const Node *refusal = links.is_null ? site->row : cut_off_by(anchor);
    Paths ends = {0};
    if (refusal != NULL)
        note_refusal(self, refusal, COND_TRUE, END_DECLINES);
    else if (self->run.is_question)
        ends = (Paths){.any = COND_TRUE, .worked = COND_TRUE};
    else
        ends = run_links(self, site, &links, &verdict);
    gboolean is_empty_file = site->kind == SITE_FILE && links.kernels->len == 0;
    verdict.gives = links.kernels->len > 0 ? GIVES_CODE : GIVES_NOTHING;
    links_clear(&links);
    if (site->kind == SITE_ROW && site->row != NULL)
        registration_read(self, site, &verdict);
    verdict = finish(self, verdict, ends);
    verdict.works = both(self, verdict.works, verdict.built);
    return is_empty_file ? (Verdict){.outcome = OUTCOME_DECLARED, .declared = COND_TRUE, .built = COND_TRUE}
                         : verdict;
}

// The label that a macro such as CASE(RELU, relu) makes, or NULL.
static const Node *label_made_by(const Expansion *expansion) {
    for (guint i = 0; expansion != NULL && i < expansion->count; i++) {
        if (expansion->nodes[i]->kind == IR_CASE && ir_kid(expansion->nodes[i], 0) != NULL)
            return expansion->nodes[i]->kids[0];
    }
    return NULL;
}

static gboolean holds_label(const Node *statement, Name constant) {
    if (statement == NULL || statement->kind < IR_BLOCK || statement->kind > IR_TRY)
        return FALSE;
    if (statement->kind == IR_CASE)
        return ir_last(ir_kid(statement, 0)) != NULL && ir_last(statement->kids[0])->name == constant;
    for (guint i = 0; i < statement->count; i++) {
        if (holds_label(statement->kids[i], constant))
            return TRUE;
    }
    return FALSE;
}

// A comparison beside the op's own case only picks the op out on the way there.
static gboolean has_label_too(const Site *site, const Node *function) {
    const Node *constant = site->kind == SITE_CHOICE ? ir_last(site->node) : NULL;
    return constant != NULL && site_statement(site)->kind != IR_CASE &&
           holds_label(ir_body(function), constant->name);
}

static Verdict run_site(Evaluator *self, const Site *site, gboolean is_question) {
    Site made = {SITE_CHOICE, label_made_by(site->expansion), NULL, NULL, NULL};
    site = made.node ? &made : site;
    start_run(self, is_question);
    const Node *function =
        site->kind == SITE_CHOICE || site->kind == SITE_LABEL ? ir_enclosing(site->node, IR_FUNCTION) : NULL;
    if (function != NULL && !is_question && has_label_too(site, function))
        return (Verdict){
            .outcome = OUTCOME_IDLE, .passes = COND_TRUE, .declared = COND_TRUE, .built = COND_TRUE};
    if (function != NULL) {
        bind_site(self, site);
        return run_function(self, function, site);
    }
    const Node *own = site->definition ? site->definition : site->node;
    if ((own->kind == IR_FUNCTION || own->kind == IR_CLASS) && (own->flags & IR_DECLARED))
        return (Verdict){.outcome = OUTCOME_DECLARED, .declared = COND_TRUE, .built = COND_TRUE};
    if (own->kind != IR_FUNCTION || !is_question)
        return run_row(self, site);
    Verdict verdict = run_function(self, own, NULL);
    verdict.body = own;
    return verdict;
}

Verdict eval_kernel(Evaluator *self, const Site *site) {
    return run_site(self, site, FALSE);
}

Verdict eval_question(Evaluator *self, const Site *site) {
    return run_site(self, site, TRUE);
}

Verdict eval_question_for(Evaluator *self, const Site *sibling, const Site *site) {
    start_run(self, TRUE);
    bind_like(self, sibling, site);
    if (site != NULL)
        bind_site(self, site);
    return run_function(self, ir_enclosing(sibling->node, IR_FUNCTION), NULL);
}

Verdict eval_kernel_for(Evaluator *self, const Site *container, const Site *site) {
    start_run(self, FALSE);
    bind_site(self, container);
    bind_site(self, site);
    return run_function(self, ir_enclosing(container->node, IR_FUNCTION), container);
}

Verdict eval_default_for(Evaluator *self, const Site *sibling, const Site *site) {
    const Node *block = site_statement(sibling)->parent;
    for (guint i = 0; i < block->count; i++) {
        const Node *label = block->kids[i];
        if (label == NULL || label->kind != IR_CASE || ir_kid(label, 0) != NULL)
            continue;
        start_run(self, FALSE);
        bind_like(self, sibling, site);
        return run_function(self, ir_enclosing(label, IR_FUNCTION),
                            &(Site){.kind = SITE_CHOICE, .node = label});
    }
    return (Verdict){.outcome = OUTCOME_IDLE};
}

GPtrArray *eval_links(Evaluator *self, const Site *site) {
    start_run(self, FALSE);
    Links links = links_find(self, site);
    GPtrArray *functions = g_ptr_array_new();
    for (guint i = 0; i < links.kernels->len; i++) {
        const Value *link = links.kernels->pdata[i];
        Name missing;
        if (link->kind == VALUE_CLASS)
            g_ptr_array_extend_and_steal(functions, kernel_methods(self, link->node, &missing));
        else if (link->kind == VALUE_CODE && !(link->node->flags & IR_DECLARED))
            g_ptr_array_add(functions, (gpointer)link->node);
    }
    links_clear(&links);
    return functions;
}
