// Blocks, branches, declarations and jumps.
#include "eval/machine.h"

// With the height of a tree, this bounds the C stack.
enum { NESTING_LIMIT = 1500 };
// In bytes of source.
enum { LONG_FUNCTION = 3000, LONG_BRANCH = 400 };

void enter_site(Evaluator *self, const Node *at) {
    Paths *paths = &self->frame->paths;
    self->run.reached = either(self, self->run.reached, paths->any);
    *paths = (Paths){.any = paths->any, .inside = paths->any};
    const Node *constant = ir_last(self->run.constant);
    note_step(self, STEP_CHOOSES, at,
              constant                                                      ? constant->name
              : at->kind == IR_CASE && ir_kid(at, 0) == NULL                ? name_of("the default arm")
              : self->run.constant && self->run.constant->kind == IR_STRING ? self->run.constant->name
                                                                            : at->name);
}

static Slot *find_in_block(Evaluator *self, Name name) {
    Slot *slot = frame_find(self, name);
    return slot != NULL && slot >= slot_at(self, self->frame, self->frame->block_start) ? slot : NULL;
}

static void declare(Evaluator *self, const Node *variable, const Value *value) {
    Slot *slot = variable->origin->guard ? find_in_block(self, variable->name) : NULL;
    if (slot != NULL)
        frame_assign(self, slot, value);
    else
        frame_declare(self, variable->name, variable->kind == IR_VARIABLE ? variable : NULL, value);
}

const Value *declare_variable(Evaluator *self, const Node *variable) {
    const Node *type = ir_kid(variable, 0), *initial = ir_kid(variable, 1);
    gboolean is_status = (lexeme(self, variable->name)->words.last & WORD(STATUS)) != 0;
    const Value *value = self->unknown;
    if (initial != NULL) {
        value =
            evaluate(self, initial,
                     is_status || (initial->kind == IR_CALL && is_checked_next(self, variable)) ? USE_TESTED
                                                                                                : USE_VALUE);
        // auto index{node.input(0)};
        if (value->kind == VALUE_LIST && value->count == 1 && value->items[0]->aspect != ASPECT_NONE &&
            !(variable->flags & IR_INDIRECT) && (type == NULL || type->kind != IR_INSTANCE))
            value = value->items[0];
    } else if (type != NULL && !(variable->flags & IR_INDIRECT)) {
        const Node *class = symbols_class(self->symbols, type);
        if (class != NULL && type_core(type) == type)
            value = VALUE(self->values, .kind = VALUE_OBJECT, .node = class, .flags = IS_EXACT);
    }
    value = term_as_declared(self, variable, value);
    declare(self, variable, value);
    return value;
}

void declare_pattern(Evaluator *self, const Node *pattern, const Value *value) {
    if (pattern != NULL && pattern->kind != IR_LIST)
        frame_declare(self, pattern->name, pattern->kind == IR_VARIABLE ? pattern : NULL,
                      term_as_declared(self, pattern, value));
    for (guint i = 0; pattern != NULL && pattern->kind == IR_LIST && i < pattern->count; i++)
        declare_pattern(self, pattern->kids[i], term_index(self, value, value_number(self->values, i)));
}

static gboolean holds_label(const Node *node, Name label) {
    if (node == NULL || node->kind > IR_LABEL || node->kind < IR_BLOCK)
        return FALSE;
    for (guint i = 0; i < node->count; i++) {
        if (holds_label(node->kids[i], label))
            return TRUE;
    }
    return node->kind == IR_LABEL && node->name == label;
}

static gboolean is_awaited(Evaluator *self, const Node *statement) {
    for (guint i = self->frame->first_jump; i < self->jumps->len; i++) {
        const Jump *jump = &g_array_index(self->jumps, Jump, i);
        if (jump->state.paths.any != COND_FALSE && holds_label(statement, jump->label))
            return TRUE;
    }
    return switch_awaits(self, statement);
}

static void execute_block(Evaluator *self, const Node *block) {
    Frame *frame = self->frame;
    guint slot_count = frame->slot_count, block_start = frame->block_start;
    frame->block_start = slot_count;
    const Guard *guard = block->origin->guard;
    Branch built = {0};
    for (guint i = 0; i < block->count; i++) {
        const Node *statement = block->kids[i];
        if (statement == NULL)
            continue;
        // The statements of one branch of an #if run as the branch of an `if` does.
        if (statement->origin->guard != guard) {
            branch_end(self, &built);
            guard = statement->origin->guard;
            built = branch_begin(self, truth_exact(self, guard_within(self, statement, block)));
        }
        frame->next = ir_kid(block, i + 1);
        if (statement->kind == IR_CASE)
            execute_case(self, statement);
        else if (is_live(self) || is_awaited(self, statement))
            execute(self, statement);
    }
    branch_end(self, &built);
    // Variables that an assignment made, as in Python, outlive the block.
    guint kept = slot_count;
    while (kept < frame->slot_count && slot_at(self, frame, kept)->declaration == NULL)
        kept++;
    frame->slot_count = kept;
    frame->block_start = block_start;
}

static gboolean only_assigns(const Node *statement) {
    for (guint i = 0; statement->kind == IR_BLOCK && i < statement->count; i++) {
        if (statement->kids[i] != NULL && !only_assigns(statement->kids[i]))
            return FALSE;
    }
    return statement->kind == IR_BLOCK ||
           (statement->kind == IR_ASSIGN && statement->kids[1]->kind != IR_TRUTH &&
            statement->kids[1]->kind != IR_UNARY && statement->kids[1]->kind != IR_NAME);
}

// A long kernel picks among its ways by shapes and layouts. Those cancel out again, at a great cost.
static Truth without_strategy(Evaluator *self, const Node *node, Truth test) {
    const Frame *frame = self->frame;
    const Node *then = ir_kid(node, 1);
    if (MAX(test.yes, test.no) <= COND_TRUE || self->run.is_question || frame->depth == 0 || then == NULL ||
        frame->function->end - frame->function->begin < LONG_FUNCTION ||
        (then->end - then->begin < LONG_BRANCH && !only_assigns(then)))
        return test;
    guint abouts = 1 << ABOUT_RANK | 1 << ABOUT_DIMENSION | 1 << ABOUT_OPAQUE;
    return (Truth){logic_forget(self->logic, test.yes, abouts), logic_forget(self->logic, test.no, abouts)};
}

static void execute_if(Evaluator *self, const Node *node) {
    guint slot_count = self->frame->slot_count;
    Truth test =
        is_live(self) ? without_strategy(self, node, evaluate_test(self, ir_kid(node, 0))) : TRUTH_EITHER;
    // An #if may hold one arm of a chain.
    if (node->origin->guard != NULL && node->parent->kind == IR_IF) {
        Cond built = guard_within(self, node, node->parent);
        test = (Truth){both(self, test.yes, built), either(self, test.no, logic_not(self->logic, built))};
    }
    Branch branch = branch_begin(self, test);
    gboolean is_open = both(self, test.yes, test.no) != COND_FALSE;
    refine(self, is_open ? ir_kid(node, 0) : NULL, TRUE);
    if (is_live(self) || is_awaited(self, ir_kid(node, 1)))
        execute(self, ir_kid(node, 1));
    branch_switch(self, &branch);
    refine(self, is_open ? ir_kid(node, 0) : NULL, FALSE);
    if (is_live(self) || is_awaited(self, ir_kid(node, 2)))
        execute(self, ir_kid(node, 2));
    branch_end(self, &branch);
    if (ir_kid(node, 0) != NULL && node->kids[0]->kind == IR_VARIABLE)
        self->frame->slot_count = slot_count;
}

static void leave(Evaluator *self, const Node *at, const Value *value) {
    Frame *frame = self->frame;
    if (is_live(self))
        g_array_append_val(self->exits, ((Exit){frame->paths, value, at}));
    frame->paths = (Paths){0};
}

static gboolean is_result(Evaluator *self, const Value *value) {
    for (guint i = 0; value->kind == VALUE_CHOICE && i < value->count; i++) {
        if (is_result(self, value->items[i]->base))
            return TRUE;
    }
    Truth succeeds = status_succeeds(self, value);
    return succeeds.yes == succeeds.no && value->kind != VALUE_CHOICE && value->kind != VALUE_NULL &&
           value->kind != VALUE_NUMBER && value->kind != VALUE_TRUTH &&
           !(value->flags & IS_WORK && value->kind == VALUE_TERM) &&
           (value->kind != VALUE_LIST || value->count > 0);
}

static gboolean is_untold(const Value *value) {
    for (guint i = 0; value->kind == VALUE_CHOICE && i < value->count; i++) {
        if (value->items[i]->base->kind != VALUE_UNKNOWN && value->items[i]->base->kind != VALUE_NULL)
            return FALSE;
    }
    return value->kind == VALUE_UNKNOWN || value->kind == VALUE_CHOICE;
}

// A site that gives back a result that it computed, or a kernel to run, has done its work.
static void count_result(Evaluator *self, const Node *at, const Value *value) {
    const Frame *frame = self->frame;
    if (frame->use != USE_RETURNED || frame->paths.inside == COND_FALSE || self->run.is_question ||
        run_kernel(self, value, at))
        return;
    const Node *source = ir_kid(at, 0);
    gboolean is_typed = ir_kid(frame->function, FUNCTION_RESULT) != NULL;
    gboolean compares_data = source->kind == IR_BINARY && value->kind == VALUE_TRUTH &&
                             value->yes == value->no && source->kids[0]->kind == IR_NAME &&
                             source->kids[1]->kind == IR_NAME && frame_find(self, source->kids[0]->name) &&
                             frame_find(self, source->kids[1]->name);
    // A call that was followed has counted its own work.
    if (source->kind == IR_CALL && is_untold(value))
        return;
    if (source->kind == IR_NAME && is_typed && (lexeme(self, source->name)->words.last & WORD(STATUS)) &&
        !returns_data(self, frame->function))
        return;
    if (compares_data || is_result(self, value))
        note_effect(self,
                    source->kind == IR_NAME || value->kind == VALUE_CONSTANT || value->kind == VALUE_TEXT
                        ? EFFECT_PREPARES
                        : EFFECT_WORKS,
                    at);
}

static void execute_return(Evaluator *self, const Node *node) {
    Frame *frame = self->frame;
    const Node *source = ir_kid(node, 0);
    const Value *value = source ? evaluate(self, source, frame->use) : slot_at(self, frame, 0)->value;
    if (source != NULL && is_live(self)) {
        if (frame->caller == NULL && frame->paths.inside != COND_FALSE)
            self->run.given = value;
        // With no type to say that it is a cost or a size, a computed result is a kernel's.
        gboolean has_effect = self->run.has_effect;
        count_result(self, node, value);
        if (ir_kid(frame->function, FUNCTION_RESULT) != NULL && !returns_data(self, frame->function))
            self->run.has_effect = has_effect;
        // A macro that makes an error may build it in any way.
        const Expansion *maker = source->origin->expansion;
        while (maker != NULL && maker->outer != NULL && maker->outer != node->origin->expansion)
            maker = maker->outer;
        const Node *macro = maker && maker != node->origin->expansion && value->kind != VALUE_TRUTH &&
                                    value->kind != VALUE_CHOICE
                                ? ir_last(maker->call->kids[0])
                                : NULL;
        guint64 words = lexeme(self, macro ? macro->name : NULL)->words.any;
        if ((words & (WORD(FAILURE) | WORD(UNSUPPORTED))) &&
            !(words & (WORD(SUCCESS) | WORD(CONDITIONAL) | WORD(CHECKS) | WORD(GETS))))
            value = status_make(self, FALSE);
        value = status_as_result(self, frame->function, value);
        Truth succeeds = status_of_result(self, frame->function, value);
        if (succeeds.yes != COND_TRUE)
            note_refusal(self, node, both(self, frame->paths.any, logic_not(self->logic, succeeds.yes)),
                         END_DECLINES);
    }
    leave(self, node, value);
}

static void execute_goto(Evaluator *self, const Node *node) {
    Jump jump = {node->name, {{0}, 0, 0}};
    // From a site that is itself a label, a jump leads to what all the ops share.
    if (self->frame->caller == NULL && self->run.site != NULL && self->run.site->kind == IR_LABEL &&
        self->frame->paths.worked != COND_FALSE)
        self->frame->paths.inside = COND_FALSE;
    state_collect(self, &jump.state);
    g_array_append_val(self->jumps, jump);
}

static void execute_label(Evaluator *self, const Node *node) {
    for (guint i = self->frame->first_jump; i < self->jumps->len; i++) {
        Jump *jump = &g_array_index(self->jumps, Jump, i);
        if (jump->label == node->name) {
            state_join(self, &jump->state);
            jump->state.paths = (Paths){0};
        }
    }
}

static void execute_try(Evaluator *self, const Node *node) {
    State entry = state_take(self);
    guint exits = self->exits->len, jumps = self->jumps->len;
    execute(self, ir_kid(node, 0));
    // A handler matters where nothing else gets through.
    if (node->count > 1 && !is_live(self) && self->exits->len == exits && self->jumps->len == jumps &&
        self->frame->breaks == NULL) {
        state_join(self, &entry);
        execute(self, node->kids[1]);
    }
}

static gboolean tests_only(const Node *statement, const Node *variable) {
    const Node *test = statement != NULL && statement->kind == IR_IF ? ir_kid(statement, 0) : NULL,
               *initial = ir_kid(variable, 1);
    test = test != NULL && test->kind == IR_UNARY && test->op == OP_NOT ? ir_kid(test, 0) : test;
    return test != NULL && test->kind == IR_NAME && test->name == variable->name && initial != NULL &&
           initial->kind == IR_BINARY;
}

static void execute_simple(Evaluator *self, const Node *node) {
    Frame *frame = self->frame;
    switch (node->kind) {
    case IR_VARIABLE:
        // A test that is given a name is judged by what the `if` on that name does.
        frame->statement = tests_only(frame->next, node) ? frame->next : node;
        declare_variable(self, node);
        break;
    case IR_ALIAS:
        frame_declare(self, node->name, node, evaluate(self, ir_kid(node, 0), USE_VALUE));
        break;
    case IR_FUNCTION:
        if (node->name != NULL && !(node->flags & IR_DECLARED))
            frame_declare(self, node->name, NULL, evaluate(self, node, USE_VALUE));
        break;
    case IR_RETURN:
        execute_return(self, node);
        break;
    case IR_THROW:
        demand(self, node, TRUTH_NO, END_ABORTS);
        break;
    case IR_ASSERT:
        demand(self, node, evaluate_test(self, ir_kid(node, 0)), END_ABORTS);
        break;
    case IR_BREAK:
    case IR_CONTINUE: {
        State *target = node->kind == IR_BREAK ? frame->breaks : frame->continues;
        if (target != NULL)
            state_collect(self, target);
        break;
    }
    case IR_GOTO:
        execute_goto(self, node);
        break;
    default:
        if (node->kind > IR_LABEL)
            evaluate(self, node, USE_DROPPED);
    }
}

static void execute_by_kind(Evaluator *self, const Node *node) {
    switch (node->kind) {
    case IR_BLOCK:
        execute_block(self, node);
        break;
    case IR_IF:
        execute_if(self, node);
        break;
    case IR_SWITCH:
        execute_switch(self, node);
        break;
    case IR_CASE:
        execute_case(self, node);
        break;
    case IR_LOOP:
    case IR_EACH:
        // Deep in a kernel, a loop after the first work is more of the same. In a predicate, it may answer.
        if (self->frame->depth < 2 || self->run.is_question || !is_live(self) ||
            self->frame->paths.worked != self->frame->paths.any || self->frame->use == USE_VALUE ||
            (self->frame->use == USE_TESTED && returns_truth(self, self->frame->function)))
            execute_loop(self, node);
        else
            skip_loop(self, node);
        break;
    case IR_TRY:
        execute_try(self, node);
        break;
    case IR_LABEL:
        execute_label(self, node);
        break;
    default:
        if (is_live(self))
            execute_simple(self, node);
    }
}

void execute(Evaluator *self, const Node *node) {
    Frame *frame = self->frame;
    if (self->nesting > NESTING_LIMIT)
        self->run.fuel = 0;
    if (node == NULL || --self->run.fuel < 0)
        return;
    const Node *statement = frame->statement;
    gboolean compares =
        node == self->run.site && frame->caller == NULL && node->kind != IR_CASE && node->kind != IR_LABEL;
    if (compares)
        enter_site(self, self->run.constant);
    frame->statement = node;
    self->nesting++;
    execute_by_kind(self, node);
    self->nesting--;
    frame->statement = statement;
    if (compares && !self->run.runs_to_end)
        frame->paths.inside = COND_FALSE;
}

void execute_body(Evaluator *self) {
    Frame *frame = self->frame;
    execute(self, ir_body(frame->function));
    leave(self, frame->function, slot_at(self, frame, 0)->value);
    // A jump back is a loop, which ends somehow.
    for (guint i = frame->first_jump; i < self->jumps->len; i++) {
        frame->paths = g_array_index(self->jumps, Jump, i).state.paths;
        leave(self, frame->function, self->unknown);
    }
}
