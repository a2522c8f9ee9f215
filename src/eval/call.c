// Follows calls, with memoised summaries.
#include "eval/machine.h"

// A gutted function is short, so a short one is read even where nothing else would be learnt.
enum {
    DEPTH_LIMIT = 10,
    LONG_DEPTH_LIMIT = 5,
    THOROUGH_FUEL = 10000,
    SHORT_FUNCTION = 400,
    KEPT_REFUSALS = 24,
    KEPT_STEPS = 24,
    STEP_DEPTH = 3
};

// What a function does with some arguments, for any caller.
typedef struct {
    Paths paths;
    const Value *value;
    const Candidate *refusals;
    const Step *steps;
    guint refusal_count, step_count;
    gint64 cost;
    gboolean hides_tests; // a strict run may find otherwise
} Summary;

static void declare_arguments(Evaluator *self, const Node *function, const Call *call, const Value *code) {
    const Node *generics = ir_kid(function, FUNCTION_GENERICS),
               *parameters = ir_kid(function, FUNCTION_PARAMETERS);
    const Value *object = self->frame->object;
    const Node *class = object && object->count > 0 ? ir_kid(object->node, CLASS_GENERICS) : NULL;
    for (guint i = 0; i < MIN(ir_count(class), class ? object->count : 0); i++)
        frame_declare(self, class->kids[i]->name, NULL, object->items[i]);
    guint given = code && code->count ? code->count : call->type_count;
    for (guint i = 0; i < ir_count(generics); i++) {
        const Node *generic = generics->kids[i];
        const Value *value = i < given ? (code && code->count ? code->items : call->types)[i] : NULL;
        if (value == NULL && object != NULL && i < object->count && function->parent->parent != object->node)
            value = object->items[i];
        if (value == NULL && ir_kid(generic, 1) != NULL)
            value = evaluate(self, generic->kids[1], USE_VALUE);
        if (generic != NULL)
            frame_declare(self, generic->name, NULL, value ? value : self->unknown);
    }
    if (call->arguments == NULL)
        declare_root_parameters(self);
    for (guint i = 0; call->arguments != NULL && i < ir_count(parameters); i++) {
        const Node *parameter = parameters->kids[i];
        const Value *value =
            i < call->count ? call->arguments[i] : evaluate(self, ir_kid(parameter, 1), USE_VALUE);
        for (guint j = 0; parameter != NULL && j < call->count; j++) {
            const Value *pair = call->arguments[j];
            if (pair->kind == VALUE_LIST && pair->op && pair->items[0]->name == parameter->name)
                value = pair->items[1];
        }
        if (parameter != NULL && parameter->name != NULL)
            frame_declare(self, parameter->name, parameter, value);
    }
}

static void join_exits(Evaluator *self, Summary *summary) {
    const Frame *frame = self->frame;
    summary->value = self->unknown;
    gboolean is_choice_made = FALSE;
    for (guint i = frame->first_exit; i < self->exits->len; i++) {
        Exit exit = g_array_index(self->exits, Exit, i);
        // What was done on the way to a failure is no work.
        Cond succeeds = status_of_result(self, frame->function, exit.value).yes;
        exit.paths.worked = both(self, exit.paths.worked, succeeds);
        exit.paths.prepared = both(self, exit.paths.prepared, succeeds);
        // The options of a choice that was made here already lie within the paths so far.
        const Value *joined = value_either(self->values, is_choice_made ? COND_TRUE : summary->paths.any,
                                           summary->value, exit.paths.any, exit.value);
        is_choice_made = joined->kind == VALUE_CHOICE &&
                         (is_choice_made || (joined != summary->value && joined != exit.value));
        summary->value = joined;
        summary->paths = paths_join(self, summary->paths, exit.paths);
    }
}

// Takes what the callee noted off the evaluator's lists.
static void keep_notes(Evaluator *self, Summary *summary, guint refusals, guint steps) {
    Candidate *candidates = &g_array_index(self->refusals, Candidate, refusals);
    guint found = self->refusals->len - refusals;
    for (guint i = 0; i < found && summary->refusal_count < KEPT_REFUSALS; i++) {
        if (!candidates[i].is_doubtful || i + 1 == found)
            candidates[summary->refusal_count++] = candidates[i];
    }
    if (summary->refusal_count > 0)
        summary->refusals = arena_copy(&self->arena, candidates, summary->refusal_count * sizeof(Candidate));
    Step *noted = &g_array_index(self->steps, Step, steps);
    for (guint i = 0; i < self->steps->len - steps && summary->step_count < KEPT_STEPS; i++) {
        if (noted[i].kind == STEP_ASSUMES || (noted[i].kind != STEP_CALLS_OUT && noted[i].depth < STEP_DEPTH))
            noted[summary->step_count++] = noted[i];
    }
    if (summary->step_count > 0)
        summary->steps = arena_copy(&self->arena, noted, summary->step_count * sizeof(Step));
    self->refusals->len = refusals;
    self->steps->len = steps;
}

static Summary summarise(Evaluator *self, const Node *function, const Call *call, const Value *code,
                         Tone tone, gboolean decides) {
    guint refusals = self->refusals->len, steps = self->steps->len;
    Frame frame;
    frame_enter(self, &frame, function, (Paths){.any = COND_TRUE, .inside = COND_TRUE});
    frame.tone = tone;
    frame.decides = decides;
    frame.use = call->use;
    frame.object = call->object && call->object->kind == VALUE_OBJECT ? call->object : NULL;
    for (const Frame *maker = frame.caller; code != NULL && code->number != 0 && maker != NULL;
         maker = maker->caller) {
        if (maker->serial == code->number) {
            frame.outer = maker;
            frame.object = maker->object;
        }
    }
    frame.record = call->object && call->object->kind == VALUE_LIST ? call->object : NULL;
    if (call->object != NULL && frame.object == NULL)
        frame_declare(self, self->this_name, NULL, call->object);
    declare_arguments(self, function, call, code);
    execute_body(self);
    Summary summary = {0};
    join_exits(self, &summary);
    frame_leave(self);
    keep_notes(self, &summary, refusals, steps);
    return summary;
}

static const Value *apply(Evaluator *self, const Summary *summary, const Node *function, const Call *call) {
    Paths *paths = &self->frame->paths, before = *paths;
    if (self->run.is_quiet)
        return summary->value;
    for (guint i = 0; i < summary->refusal_count; i++) {
        const Candidate *candidate = &summary->refusals[i];
        self->frame->doubt += candidate->is_doubtful;
        note_refusal(self, candidate->refusal.at, both(self, before.any, candidate->refusal.when),
                     candidate->refusal.ending);
        self->frame->doubt -= candidate->is_doubtful;
    }
    gboolean acts = (summary->paths.worked != COND_FALSE || summary->paths.prepared != COND_FALSE) &&
                    !is_plumbing(self, call->at);
    if (acts || call->use != USE_VALUE) {
        note_step(self, STEP_CALLS, function, function_title(self, function));
        for (guint i = 0; i < summary->step_count; i++) {
            guint count = self->steps->len;
            note_step(self, summary->steps[i].kind, summary->steps[i].at, summary->steps[i].name);
            if (self->steps->len > count)
                g_array_index(self->steps, Step, count).depth = summary->steps[i].depth + 1;
        }
    }
    *paths = paths_where(self, before, summary->paths.any);
    if (acts) {
        // A helper that is asked for a value may fill a cache, which is not the op's work.
        Cond worked = call->use == USE_VALUE ? COND_FALSE : summary->paths.worked;
        paths->prepared =
            either(self, paths->prepared,
                   both(self, paths->inside, either(self, summary->paths.prepared, summary->paths.worked)));
        paths->worked = either(self, paths->worked, both(self, paths->inside, worked));
        paths->aside = either(self, paths->aside, both(self, paths->apart, worked));
        self->run.has_effect |= self->frame->caller == NULL &&
                                both(self, paths->inside, worked) != COND_FALSE &&
                                (call->use != USE_RETURNED || summary->value->kind != VALUE_TRUTH);
    }
    return summary->value;
}

static gboolean is_running(const Evaluator *self, const Node *function) {
    guint count = 0;
    for (const Frame *frame = self->frame; frame != NULL; frame = frame->caller)
        count += frame->function == function;
    return count > 0;
}

static const Value *follow(Evaluator *self, const Node *function, const Call *call, const Value *code) {
    Tone tone = call->use == USE_DROPPED && !self->run.is_question ? TONE_PLAIN : current_tone(self);
    gboolean decides = call->use != USE_DROPPED && tone == TONE_PLAIN &&
                       function->end - function->begin < SHORT_FUNCTION && returns_truth(self, function) &&
                       declines_plainly(self);
    const Value *items[2 * ARGUMENT_LIMIT + 1];
    guint count = 0;
    for (guint i = 0; i < call->count; i++)
        items[count++] = call->arguments[i];
    for (guint i = 0; i < MIN(call->type_count, ARGUMENT_LIMIT); i++)
        items[count++] = call->types[i];
    items[count++] = code ? code : self->null;
    Value model = {.kind = VALUE_UNKNOWN,
                   .node = function,
                   .base = call->object,
                   .count = count,
                   .op = tone,
                   .form = call->use,
                   .flags = self->run.is_quiet + 2 * (call->arguments == NULL) + 4 * self->run.is_question +
                            8 * (self->frame->depth == 0) + 64 * decides};
    const Value *key = value_make(self->values, &model, items);
    Summary *summary = key->node ? g_hash_table_lookup(self->summaries, key) : NULL;
    if (self->is_strict && (summary == NULL || summary->hides_tests)) {
        model.spare = TRUE;
        key = value_make(self->values, &model, items);
        summary = key->node ? g_hash_table_lookup(self->summaries, key) : NULL;
    }
    model.number = self->run.serial;
    if (summary == NULL && key->node &&
        (summary = g_hash_table_lookup(self->summaries, value_make(self->values, &model, items))) != NULL)
        self->run.consultations++;
    if (summary != NULL) {
        // It costs what it did, so that how far a site is read does not depend on which came before it.
        self->run.fuel -= MIN(summary->cost, THOROUGH_FUEL);
        self->run.hidden_tests += summary->hides_tests;
        return apply(self, summary, function, call);
    }
    gint64 fuel = self->run.fuel;
    guint consultations = self->run.consultations, hidden_tests = self->run.hidden_tests;
    Summary made = summarise(self, function, call, code, tone, decides);
    made.cost = fuel - self->run.fuel;
    made.hides_tests = self->run.hidden_tests > hidden_tests;
    // What a lambda sees of its maker's variables is not in the key.
    if (key->node != NULL && self->run.fuel > 0 && (code == NULL || code->number == 0))
        g_hash_table_insert(self->summaries,
                            (gpointer)(consultations == self->run.consultations
                                           ? key
                                           : value_make(self->values, &model, items)),
                            arena_copy(&self->arena, &made, sizeof made));
    return apply(self, &made, function, call);
}

const Value *call_function(Evaluator *self, const Node *function, const Call *call, const Value *code) {
    if (self->frame->depth >= DEPTH_LIMIT || is_running(self, function) || self->run.fuel <= 0)
        return NULL;
    gboolean was_strict = self->is_strict;
    guint hidden_tests = self->run.hidden_tests;
    self->is_strict = was_strict && strict_follows(self, call);
    const Value *result = follow(self, function, call, code);
    self->is_strict = was_strict;
    if (self->run.hidden_tests > hidden_tests && !strict_follows(self, call))
        self->run.hidden_tests = hidden_tests;
    return result;
}

static gboolean tells_of_node(const Value *value) {
    return value->aspect != ASPECT_NONE ||
           (value->kind == VALUE_TERM && value->form == FORM_ROOT && value->reach != 0) ||
           value->kind == VALUE_CODE || value->kind == VALUE_CHOICE ||
           (value->kind == VALUE_TRUTH && value->yes + value->no > 2) || (value->kind == VALUE_OBJECT);
}

// Once the work is done, only a function that is shown the node can still turn it away.
static gboolean is_worth_reading(Evaluator *self, const Node *function, const Call *call) {
    const Paths *paths = &self->frame->paths;
    gboolean is_short = function->end - function->begin < SHORT_FUNCTION;
    if (call->at->flags & IR_LAUNCH)
        return is_short;
    // Deep in a kernel that has done its work, another call is more of the same.
    if (self->frame->depth >= 2 && call->use == USE_DROPPED && paths->worked == paths->any &&
        !(is_short && call->count <= 1))
        return FALSE;
    if (is_short || (paths->inside != COND_FALSE && self->frame->depth == 0 && call->use != USE_VALUE &&
                     !self->run.is_question))
        return TRUE;
    if (self->frame->depth >= LONG_DEPTH_LIMIT ||
        (self->frame->depth > 1 && self->run.fuel < FUEL - THOROUGH_FUEL))
        return FALSE;
    for (guint i = 0; i < call->count; i++) {
        if (tells_of_node(call->arguments[i]) && call->arguments[i]->aspect != ASPECT_DIMENSION)
            return TRUE;
    }
    return call->object != NULL && call->object == self->frame->object;
}

static gboolean is_about_device(Evaluator *self, const Call *call, const Value *result) {
    gboolean has_symbol = FALSE;
    for (guint i = 0; i < call->count; i++) {
        if (call->arguments[i]->reach != 0 || bound(self, call->arguments[i]) != call->arguments[i] ||
            call->arguments[i]->kind == VALUE_CHOICE)
            return FALSE;
        has_symbol |= call->arguments[i]->kind == VALUE_TERM;
    }
    return has_symbol && call->object == NULL &&
           ((result->kind == VALUE_TRUTH && MAX(result->yes, result->no) > COND_TRUE) ||
            result->kind == VALUE_CHOICE);
}

// Definitions in the branches of an #if, and overloads, are alternatives.
static const Value *call_any(Evaluator *self, const Candidates *found, const Call *call, const Value *code) {
    const Value *result = NULL;
    Cond built = COND_FALSE, covered = COND_FALSE;
    for (guint i = 0; found->count > 1 && i < found->count; i++)
        built = either(self, built, guard_within(self, found->functions[i], NULL));
    Paths before = self->frame->paths, after = {0};
    for (guint i = 0; i < found->count; i++) {
        const Node *function = found->functions[i];
        Cond when = found->count == 1
                        ? COND_TRUE
                        : either(self, guard_within(self, function, NULL), logic_not(self->logic, built));
        self->frame->paths = paths_where(self, before, when);
        gboolean is_wanted = is_worth_reading(self, function, call);
        const Value *value = is_wanted ? call_function(self, function, call, code) : NULL;
        if (value == NULL) {
            // It is past a limit, and may be all the work that there is.
            if ((is_wanted || self->frame->depth >= LONG_DEPTH_LIMIT) && call->use != USE_VALUE &&
                self->frame->paths.worked == COND_FALSE && symbols_own(self->symbols, function))
                note_step(self, STEP_ASSUMES, call->at, function_title(self, function));
            if (call->use != USE_VALUE)
                note_effect(self, EFFECT_WORKS, call->at);
            value = term_call(self, call, call->use == USE_VALUE || self->run.is_question ? 0 : IS_WORK);
        }
        // How a helper tells what the device can do is its own business, so its answer is one condition.
        if (self->run.is_question && is_about_device(self, call, value))
            value = term_call(self, call, 0);
        result = result ? value_either(self->values, covered, result, when, value) : value;
        covered = either(self, covered, when);
        after = paths_join(self, after, self->frame->paths);
    }
    self->frame->paths = after;
    return result;
}

// Far from the site, a kernel's data and tile sizes tell nothing, and would only keep its calls apart.
static void blur(Evaluator *self, const Value **values, guint count, gboolean numbers_too) {
    for (guint i = 0; i < count; i++) {
        const Value *value = values[i];
        if ((value->kind == VALUE_TERM && value->aspect == ASPECT_NONE && bound(self, value) == value &&
             value->form != FORM_ROOT) ||
            value->kind == VALUE_UNKNOWN ||
            (numbers_too && value_is_number(value) && !(value->flags & IS_ENUMERATOR)))
            values[i] = self->unknown;
    }
}

static Candidates functor_of(Evaluator *self, const Value *value) {
    return value->kind == VALUE_OBJECT && (value->flags & IS_EXACT) && symbols_own(self->symbols, value->node)
               ? symbols_methods(self->symbols, value->node, name_of("operator()"), -1)
               : (Candidates){0};
}

static const Value *construct(Evaluator *self, const Value *class, Call *call, gboolean is_kept) {
    const Value *object = value_make(
        self->values,
        &(Value){.kind = VALUE_OBJECT, .node = class->node, .count = class->count, .flags = IS_EXACT},
        class->items);
    if (call->count == 1 && call->arguments[0]->kind == VALUE_LIST && !is_kept) {
        if (call->arguments[0]->count == 0 && functor_of(self, object).count > 0)
            return object;
        const Value *fields = list_as_records(self, class->node, call->arguments[0]);
        Value record = *fields;
        record.node = fields != call->arguments[0] && fields->kind == VALUE_LIST ? class->node : NULL;
        return value_make(self->values, &record, fields->items);
    }
    Name missing = NULL;
    g_autoptr(GPtrArray) methods =
        is_kept && self->frame->depth <= 1 && symbols_own(self->symbols, class->node)
            ? kernel_methods(self, class->node, &missing)
            : NULL;
    // A factory's product implements an interface, whatever its methods are called.
    gboolean is_product = call->use == USE_RETURNED && self->frame->depth == 0 &&
                          ir_count(ir_kid(class->node, CLASS_BASES)) > 0;
    if (methods != NULL &&
        (is_product || missing != NULL || methods->len == 0 || methods_run(self, methods)) &&
        self->frame->paths.inside != COND_FALSE)
        run_kernel(self, object, call->at);
    else if (call->count > 0)
        note_effect(self, call->use == USE_DROPPED ? EFFECT_WORKS : EFFECT_PREPARES, call->at);
    return object;
}

static const Value *call_value(Evaluator *self, const Value *callee, Call *call) {
    if (callee->kind == VALUE_CODE && !(callee->node->flags & IR_DECLARED))
        return call_any(self, &(Candidates){{callee->node}, 1, NULL}, call, callee);
    Candidates functor = functor_of(self, callee);
    if (functor.count > 0) {
        call->object = callee;
        return call_any(self, &functor, call, NULL);
    }
    if (callee->kind == VALUE_NULL) {
        demand(self, call->at, TRUTH_NO, END_ABORTS);
        return self->unknown;
    }
    if (callee->kind != VALUE_CHOICE) {
        call->name =
            callee->kind == VALUE_CODE ? callee->node->name
            : callee->kind == VALUE_TERM && callee->form == FORM_ROOT && !callee->node && !callee->reach
                ? callee->name
                : NULL;
        return call_outside(self, call, callee->kind == VALUE_CODE ? callee->node : NULL);
    }
    const Value *result = self->unknown;
    Paths before = self->frame->paths, after = {0};
    for (guint i = 0; i < callee->count; i++) {
        self->frame->paths = paths_where(self, before, callee->items[i]->yes);
        const Value *value = is_live(self) ? call_value(self, callee->items[i]->base, call) : result;
        result = value_either(self->values, after.any, result, self->frame->paths.any, value);
        after = paths_join(self, after, self->frame->paths);
    }
    self->frame->paths = after;
    return result;
}

// A callee may write to a variable that it is lent. One that returns nothing leaves its answer there.
static void forget_lent(Evaluator *self, const Call *call, const Node *function, const Value *result) {
    guint answers = 0;
    Slot *answer = NULL;
    for (guint i = 0; i < call->count; i++) {
        const Node *argument = call->at->kids[i + 1],
                   *parameter = ir_kid(ir_kid(function, FUNCTION_PARAMETERS), i);
        gboolean is_address = argument != NULL && argument->kind == IR_UNARY && argument->op == OP_ADDRESS;
        argument = is_address ? argument->kids[0] : argument;
        ValueKind kind = call->arguments[i]->kind;
        gboolean may_change =
            function ? parameter && (parameter->flags & (IR_INDIRECT | IR_CONSTANT)) == IR_INDIRECT &&
                           kind != VALUE_TERM && kind != VALUE_OBJECT && kind != VALUE_CHOICE
                     : kind == VALUE_NUMBER || kind == VALUE_LIST;
        Slot *slot = argument && argument->kind == IR_NAME &&
                             (may_change || (is_address && call->arguments[i]->aspect == ASPECT_NONE &&
                                             kind != VALUE_OBJECT))
                         ? frame_find(self, argument->name)
                         : NULL;
        if (slot == NULL || slot->declaration == NULL || (slot->declaration->flags & IR_CONSTANT))
            continue;
        frame_assign(self, slot, self->unknown);
        const Node *type = ir_last(ir_kid(slot->declaration, 0));
        if (type != NULL && (lexeme(self, type->name)->words.last & WORD(TRUTH_TYPE)) && answers++ == 0)
            answer = slot;
    }
    if (answers == 1 && function != NULL && result->kind == VALUE_TRUTH && returns_nothing(self, function))
        frame_assign(self, answer, result);
}

// GetType(input, type) and its like give their answer through a variable that has no value yet.
static gboolean access_through_argument(Evaluator *self, const Call *call) {
    for (guint i = 1; i < call->count && (lexeme(self, call->name)->words.first & WORD(GETS)); i++) {
        const Node *argument = ir_last(call->at->kids[i + 1]);
        Slot *slot = argument && argument->kind == IR_NAME ? frame_find(self, argument->name) : NULL;
        if (slot == NULL || slot->declaration == NULL || slot->declaration->parent->kind == IR_LIST ||
            slot->value->reach != 0)
            continue;
        Call shorter = *call;
        shorter.count = i;
        const Value *part =
            call->arguments[0]->aspect == ASPECT_TENSOR && i == 1 ? term_access(self, &shorter) : NULL;
        if (part != NULL && part->aspect > ASPECT_TENSOR)
            frame_assign(self, slot, part);
        return part != NULL && part->aspect > ASPECT_TENSOR;
    }
    return FALSE;
}

static const Value *call_named(Evaluator *self, const Node *callee, Call *call) {
    const WordMarks *words = &lexeme(self, call->name)->words;
    if (call_logs(self, call))
        return self->unknown;
    if (access_through_argument(self, call))
        return value_truth(self->values, TRUTH_YES);
    if ((words->whole & WORD(MAKES)) && call->type_count > 0 && call->types[0]->kind == VALUE_CLASS)
        return construct(self, call->types[0], call, TRUE);
    Candidates found = find_callee(self, callee, call);
    const Node *function = found.count ? found.functions[0] : NULL;
    // A library's accessors and statuses mean what they say, however they are built.
    gboolean is_library =
        function != NULL &&
        (!symbols_own(self->symbols, function) ||
         (call->object != NULL && call->object->kind == VALUE_TERM && call->object->aspect != ASPECT_DTYPE));
    const Value *value = is_library && call->use != USE_DROPPED ? term_access(self, call) : NULL;
    if (value == NULL && function != NULL &&
        !(is_library && (words->any & (WORD(SUCCESS) | WORD(FAILURE) | WORD(TESTS_TYPE) | WORD(EMPTY)))))
        value = call_any(self, &found, call, NULL);
    // A helper that makes a library's tensor of an operand gives that operand.
    for (guint i = 0; value != NULL && value->aspect == ASPECT_NONE && call->use == USE_VALUE &&
                      (words->last & WORD(TENSOR)) && i < MIN(call->count, 2);
         i++)
        value = call->arguments[i]->aspect == ASPECT_TENSOR ? call->arguments[i] : value;
    const Value *class =
        value == NULL && call->object == NULL && !(words->last & (WORD(STATUS_TYPE) | WORD(FAILURE)))
            ? evaluate(self, call->at->kids[0], USE_VALUE)
            : NULL;
    if (class != NULL && class->kind == VALUE_CLASS && symbols_own(self->symbols, class->node))
        value = construct(self, class, call, (call->at->flags & IR_NEW) != 0);
    else if (class != NULL && found.declared == NULL &&
             (class->kind == VALUE_CODE || class->kind == VALUE_CHOICE))
        value = call_value(self, class, call);
    value = value ? value : call_outside(self, call, function ? NULL : found.declared);
    const Value *operand = value->aspect == ASPECT_NONE ? term_operand_by_name(self, call) : NULL;
    value = operand ? operand : value;
    gboolean is_guard_or_test = function == NULL && (words->any & (WORD(CHECKS) | WORD(ASKS)));
    // GetAttr("axis", &axis)
    for (guint i = 1; value->aspect == ASPECT_ATTRIBUTE && i <= call->count; i++) {
        const Node *lent = call->at->kids[i];
        if (lent == NULL || lent->kind != IR_UNARY || lent->op != OP_ADDRESS)
            continue;
        Slot *slot = lent->kids[0]->kind == IR_NAME ? frame_find(self, lent->kids[0]->name) : NULL;
        if (slot != NULL)
            frame_assign(self, slot, value);
        return self->unknown;
    }
    if (!(words->whole & (WORD(PURE) | WORD(IDENTITY))) && !is_guard_or_test && value->aspect == ASPECT_NONE)
        forget_lent(self, call, function ? function : found.declared, value);
    return value;
}

const Value *evaluate_call(Evaluator *self, const Node *node, Use use) {
    const Value *arguments[ARGUMENT_LIMIT], *types[ARGUMENT_LIMIT];
    const Node *written = ir_kid(node, 0),
               *callee = written && written->kind != IR_UNARY ? ir_last(written) : NULL;
    Call call = {
        .at = node, .name = callee ? callee->name : NULL, .arguments = arguments, .types = types, .use = use};
    if (callee != NULL && callee->kind == IR_MEMBER && !(callee->flags & IR_SCOPED))
        call.object =
            evaluate(self, callee->kids[0],
                     use == USE_DROPPED && callee->kids[0]->kind == IR_CALL ? USE_TESTED : USE_VALUE);
    if (callee != NULL && (call.object == NULL || call.object->kind == VALUE_CLASS)) {
        call.qualifier = qualifier_of(callee);
        call.object = NULL;
    }
    for (; callee && written->kind == IR_INSTANCE && call.type_count + 1 < written->count &&
           call.type_count < ARGUMENT_LIMIT;
         call.type_count++)
        types[call.type_count] = evaluate(self, written->kids[call.type_count + 1], USE_VALUE);
    if (g_strcmp0(call.name, "defined") == 0 && node->count == 2)
        return value_truth(self->values, truth_exact(self, flags_hold(self, node)));
    Use inner = use_of_arguments(self, call.name, use);
    gboolean was_quiet = self->run.is_quiet;
    self->run.is_quiet |= call.name == self->sizeof_name;
    for (; call.count + 1 < node->count && call.count < ARGUMENT_LIMIT; call.count++)
        arguments[call.count] = evaluate(self, node->kids[call.count + 1], inner);
    self->run.is_quiet = was_quiet;
    if (!is_live(self))
        return self->unknown;
    if (use == USE_DROPPED && inner == USE_VALUE && self->frame->depth > 1) {
        blur(self, arguments, call.count, FALSE);
        blur(self, types, call.type_count, TRUE);
    }
    const Slot *slot = callee && callee->kind == IR_NAME ? frame_find(self, callee->name) : NULL;
    if (slot != NULL && slot->value->kind == VALUE_CLASS)
        return construct(self, slot->value, &call, (node->flags & IR_NEW) != 0);
    if (slot != NULL && slot->value->kind == VALUE_CONSTANT && call.count == 1 &&
        dtype_of(self, slot->value) != NULL)
        return arguments[0];
    if (callee == NULL || slot != NULL)
        return call_value(self, slot ? slot->value : evaluate(self, written, USE_VALUE), &call);
    // A row of a table may hold the function.
    if (call.object != NULL && (call.object->kind == VALUE_LIST || call.object->kind == VALUE_CHOICE)) {
        const Value *field = term_member(self, call.object, call.name);
        if (field->kind == VALUE_CODE || field->kind == VALUE_NULL ||
            (field->kind == VALUE_CHOICE && field->items[0]->base->kind == VALUE_CODE)) {
            call.object = NULL;
            return call_value(self, field, &call);
        }
    }
    return call_named(self, callee, &call);
}
