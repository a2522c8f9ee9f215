// A loop's body runs once for each item of a known list, and else once or for the first few operands.
#include "eval/machine.h"

enum { ROUND_LIMIT = 512, OPERAND_ROUNDS = 3, STEP_LIMIT = 4 };

typedef struct {
    State breaks;
    State *outer_breaks, *outer_continues;
    gint64 outer_rounds;
} Loop;

static void loop_begin(Evaluator *self, Loop *loop) {
    Frame *frame = self->frame;
    *loop = (Loop){{{0}, 0, 0}, frame->breaks, frame->continues, frame->rounds};
    frame->breaks = &loop->breaks;
    frame->rounds = 0;
}

static void loop_end(Evaluator *self, Loop *loop) {
    Frame *frame = self->frame;
    frame->breaks = loop->outer_breaks;
    frame->continues = loop->outer_continues;
    frame->rounds = MAX(loop->outer_rounds, 0);
    state_join(self, &loop->breaks);
}

static void run_round(Evaluator *self, const Node *body) {
    State continues = {0};
    self->frame->continues = &continues;
    execute(self, body);
    state_join(self, &continues);
    self->frame->continues = NULL;
}

// A number that the round changed or not by chance, as `if (mask & bit) count++` does.
static gboolean counts_by_chance(Evaluator *self, const Value *value) {
    return value->kind == VALUE_CHOICE && value->count == 2 && value->items[0]->base->kind == VALUE_NUMBER &&
           value->items[1]->base->kind == VALUE_NUMBER &&
           both(self, value->items[0]->yes, value->items[1]->yes) != COND_FALSE;
}

// What one round made of a number, more rounds would make something else of.
static void forget_counts(Evaluator *self, const State *before) {
    Frame *frame = self->frame;
    for (guint i = 0; is_live(self) && i < MIN(before->count, frame->slot_count); i++) {
        Slot *slot = slot_at(self, frame, i);
        const Value *old = self->saved->pdata[before->offset + i];
        if (old == slot->value ||
            (slot->value->kind != VALUE_NUMBER && slot->value->kind != VALUE_TERM &&
             !counts_by_chance(self, slot->value)) ||
            slot->value->aspect == ASPECT_NODE)
            continue;
        const Value *measure = size_after_rounds(self, old, slot->value);
        frame_assign(self, slot,
                     measure ? measure
                             : VALUE(self->values, .kind = VALUE_UNKNOWN, .reach = slot->value->reach));
    }
}

// After the first, a round is for an operand that the node may lack.
static void run_operand_round(Evaluator *self, const Node *body, gint64 index) {
    Subject presence = {.about = ABOUT_PRESENCE, .operand = {FALSE, (gint8)index}};
    Branch branch =
        branch_begin(self, index > 0 ? truth_exact(self, logic_holds(self->logic, presence)) : TRUTH_YES);
    if (is_live(self))
        run_round(self, body);
    branch_end(self, &branch);
}

static void execute_each(Evaluator *self, const Node *node) {
    const Value *sequence = evaluate(self, ir_kid(node, 1), USE_VALUE);
    const Node *body = ir_kid(node, 2);
    guint slot_count = self->frame->slot_count;
    State before = state_take(self);
    gboolean is_known = sequence->kind == VALUE_LIST && sequence->count > 0 &&
                        sequence->count <= ROUND_LIMIT && !(sequence->flags & IS_OPEN);
    gboolean are_inputs = sequence->aspect == ASPECT_OPERANDS && !sequence->operand.is_output;
    guint rounds = is_known ? sequence->count : are_inputs && self->run.is_question ? OPERAND_ROUNDS : 1;
    for (guint i = 0; i < rounds && is_live(self); i++) {
        const Value *counter = VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER, .number = i);
        declare_pattern(self, ir_kid(node, 0),
                        is_known ? sequence->items[i] : term_index(self, sequence, counter));
        run_operand_round(self, body, is_known ? 0 : i);
        self->frame->slot_count = slot_count;
    }
    if (!is_known)
        forget_counts(self, &before);
}

// The variables that a `for` steps.
static guint find_counters(const Node *step, Name names[STEP_LIMIT], guint count) {
    if (step != NULL && step->kind == IR_BINARY && step->op == OP_COMMA)
        return find_counters(step->kids[1], names, find_counters(step->kids[0], names, count));
    if (step != NULL && step->kind == IR_ASSIGN && step->kids[0]->kind == IR_NAME && count < STEP_LIMIT)
        names[count++] = step->kids[0]->name;
    return count;
}

static void set_counters(Evaluator *self, const Name *names, guint count, gint64 round, gint64 *start) {
    for (guint i = 0; i < count; i++) {
        Slot *slot = frame_find(self, names[i]);
        if (slot == NULL)
            continue;
        gboolean counts = i == 0 && (round > 0 || value_is_number(slot->value));
        *start = counts && round == 0 ? slot->value->number : *start;
        frame_assign(
            self, slot,
            counts ? VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER, .number = *start + round)
                   : self->unknown);
    }
}

// How often `for (i = 0; i < 2; i++)` runs, where its bounds are constants; else -1.
static gint64 constant_rounds(Evaluator *self, const Node *loop, Name counter) {
    const Node *test = ir_kid(loop, 0), *step = loop->kids[1], *end = ir_kid(test, 1);
    const Slot *slot = frame_find(self, counter);
    if (slot == NULL || !value_is_number(slot->value) || end == NULL || test->kind != IR_BINARY ||
        (test->op != OP_LESS && test->op != OP_AT_MOST) || test->kids[0] == NULL ||
        test->kids[0]->name != counter || step->op != OP_ADD || ir_kid(step, 1) == NULL ||
        g_strcmp0(step->kids[1]->name, "1") != 0 ||
        (end->kind != IR_NUMBER && (end->kind != IR_NAME || frame_find(self, end->name) != NULL)))
        return -1;
    gint64 start = slot->value->number;
    const Value *bound = evaluate(self, end, USE_VALUE);
    if (!value_is_number(bound) || start < 0 || bound->number < 0 || bound->number > ROUND_LIMIT)
        return -1;
    return MAX(bound->number + (test->op == OP_AT_MOST) - start, 0);
}

// `for (p = LIST; *p != END; p++)`. FALSE where the counter does not start at a known list.
static gboolean walk_list(Evaluator *self, const Node *loop, Name counter) {
    const Slot *slot = frame_find(self, counter);
    const Value *list = slot ? slot->value : self->unknown;
    if (list->kind != VALUE_LIST || list->count == 0 || list->count > ROUND_LIMIT || (list->flags & IS_OPEN))
        return FALSE;
    for (guint i = 0; i < list->count && is_live(self); i++) {
        frame_assign(self, frame_find(self, counter), list->items[i]);
        if (evaluate_test(self, ir_kid(loop, 0)).yes == COND_FALSE)
            break;
        run_round(self, ir_kid(loop, 2));
    }
    return TRUE;
}

// It is taken to run at least once: a node with no elements tells nothing about coverage.
static void execute_counted(Evaluator *self, const Node *node) {
    Frame *frame = self->frame;
    Name names[STEP_LIMIT];
    guint count = find_counters(ir_kid(node, 1), names, 0);
    gint64 start = 0, known = count > 0 ? constant_rounds(self, node, names[0]) : -1;
    if (known == 0 || (count == 1 && walk_list(self, node, names[0])))
        return;
    State before = state_take(self);
    set_counters(self, names, count, 0, &start);
    run_round(self, ir_kid(node, 2));
    // Indexing by the counter says how many rounds matter: a negative number for the node's inputs.
    gint64 rounds =
        frame->rounds < 0 ? (self->run.is_question ? OPERAND_ROUNDS : 1) : MIN(frame->rounds, ROUND_LIMIT);
    gboolean over_inputs = frame->rounds < 0;
    // A node has the few inputs that a loop counts on; but a loop to the most that any has may find fewer.
    if (known > 0 && (!over_inputs || known <= OPERAND_ROUNDS) && start < ROUND_LIMIT) {
        rounds = over_inputs ? start + known : MIN(rounds, start + known);
        over_inputs = FALSE;
    }
    for (gint64 round = 1; start >= 0 && start < rounds - round && is_live(self); round++) {
        set_counters(self, names, count, round, &start);
        run_operand_round(self, ir_kid(node, 2), over_inputs ? start + round : 0);
    }
    forget_counts(self, &before);
}

static gboolean never_repeats(const Node *body) {
    const Node *last = ir_final_statement(body);
    return last != NULL && (last->kind == IR_RETURN || last->kind == IR_THROW || last->kind == IR_BINARY);
}

static void execute_while(Evaluator *self, const Node *node) {
    const Node *condition = ir_kid(node, 0), *body = ir_kid(node, 2);
    gboolean is_literal = condition && (condition->kind == IR_NUMBER || condition->kind == IR_TRUTH);
    State before = state_take(self);
    Truth enters = TRUTH_YES;
    // Macros write `while (!ok) return` for an `if` that takes no `else`.
    if (condition != NULL && !(node->flags & IR_BODY_FIRST) && (is_literal || never_repeats(body)))
        enters = evaluate_test(self, condition);
    else if (condition != NULL && !(node->flags & IR_BODY_FIRST))
        evaluate(self, condition, USE_TESTED);
    Branch branch = branch_begin(self, enters);
    run_round(self, body);
    branch_end(self, &branch);
    if (!is_literal)
        forget_counts(self, &before);
}

void execute_loop(Evaluator *self, const Node *node) {
    if (!is_live(self)) {
        execute(self, ir_kid(node, 2));
        return;
    }
    Loop loop;
    loop_begin(self, &loop);
    if (node->kind == IR_EACH)
        execute_each(self, node);
    else if (ir_kid(node, 1) != NULL)
        execute_counted(self, node);
    else
        execute_while(self, node);
    loop_end(self, &loop);
}

void skip_loop(Evaluator *self, const Node *node) {
    const Node *target = node->kind == IR_ASSIGN ? ir_kid(node, 0) : NULL;
    Slot *slot = target != NULL && target->kind == IR_NAME ? frame_find(self, target->name) : NULL;
    if (slot != NULL)
        frame_assign(self, slot, self->unknown);
    for (guint i = 0; node->kind >= IR_BLOCK && node->kind <= IR_LABEL && i < node->count; i++) {
        if (node->kids[i] != NULL)
            skip_loop(self, node->kids[i]);
    }
}
