// Operators, lists and assignments.
#include "eval/machine.h"

#include "ir/source.h"

#include <string.h>

enum { ITEM_LIMIT = 2048 };

static gboolean holds_name(const Node *node, Name name) {
    for (guint i = 0; node != NULL && i < node->count; i++) {
        if (holds_name(node->kids[i], name))
            return TRUE;
    }
    return node != NULL && (node->name == name || node->kind == IR_OPAQUE || node->kind == IR_FUNCTION);
}

gboolean is_plumbing(Evaluator *self, const Node *node) {
    const Node *callee = node->kind == IR_CALL ? ir_last(ir_kid(node, 0)) : NULL;
    const Node *function = self->frame->function;
    node = callee ? callee : node;
    for (const Expansion *macro = node->origin->expansion; macro && (node->flags & IR_GENERATED);
         macro = macro->outer) {
        // One that defines a whole function, as DEFINE_LOG_SOFTMAX does, is no log line or check.
        if (function != NULL && function->name != NULL && function->origin->expansion == macro)
            break;
        const Node *name = ir_last(ir_kid(macro->call, 0));
        guint64 words = lexeme(self, name ? name->name : NULL)->words.any;
        // What was passed to the macro is its caller's.
        if ((words & (WORD(LOGS) | WORD(CHECKS) | WORD(UNUSED) | WORD(ABORTS))) && !(words & WORD(RUNS)) &&
            (node->name == NULL || !holds_name(macro->call, node->name)))
            return TRUE;
    }
    return FALSE;
}

const Value *evaluate_apart(Evaluator *self, const Node *node) {
    Frame frame;
    gboolean was_quiet = self->run.is_quiet;
    self->run.is_quiet = TRUE;
    frame_enter(self, &frame, NULL, (Paths){.any = COND_TRUE});
    frame.depth = 0;
    const Value *value = evaluate(self, node, USE_VALUE);
    frame_leave(self);
    self->run.is_quiet = was_quiet;
    return value;
}

Truth evaluate_test(Evaluator *self, const Node *node) {
    // The rest of a fold, as in `(fits(tensors) && ...)`, is more of the same test.
    if (node == NULL || (node->kind == IR_OPAQUE && g_strcmp0(node->name, "...") == 0))
        return TRUTH_EITHER;
    const Value *value =
        node->kind == IR_VARIABLE ? declare_variable(self, node) : evaluate(self, node, USE_TESTED);
    const Slot *slot =
        node->kind == IR_NAME || node->kind == IR_VARIABLE ? frame_find(self, node->name) : NULL;
    if (slot != NULL && slot->declaration != NULL && (slot->declaration->flags & IR_INDIRECT) &&
        (value->kind == VALUE_TERM || value->kind == VALUE_UNKNOWN))
        return compare(self, OP_UNEQUAL, value, self->null, node);
    return truth_of(self, value, node);
}

// An operand that an #if may leave out changes nothing then.
static Truth evaluate_operand(Evaluator *self, const Node *node, const Node *operand) {
    Truth test = evaluate_test(self, operand);
    if (operand == NULL || operand->origin->guard == NULL || operand->kind == IR_BINARY)
        return test;
    const Node *statement = self->frame->statement;
    Cond built = guard_within(self, operand, statement ? statement : node),
         absent = logic_not(self->logic, built);
    test = (Truth){both(self, test.yes, built), both(self, test.no, built)};
    *(node->op == OP_AND ? &test.yes : &test.no) =
        either(self, node->op == OP_AND ? test.yes : test.no, absent);
    return test;
}

static const Value *evaluate_logical(Evaluator *self, const Node *node) {
    gboolean is_or = node->op == OP_OR;
    Truth left = evaluate_operand(self, node, node->kids[0]), right = TRUTH_EITHER;
    left = is_or ? truth_not(left) : left;
    if (left.yes == COND_FALSE)
        return value_truth(self->values, is_or ? truth_not(left) : left);
    Branch branch = branch_begin(self, left);
    if (is_live(self))
        right = evaluate_operand(self, node, node->kids[1]);
    branch_end(self, &branch);
    right = is_or ? truth_not(right) : right;
    Truth all = {both(self, left.yes, right.yes), either(self, left.no, both(self, left.yes, right.no))};
    return value_truth(self->values, is_or ? truth_not(all) : all);
}

static const Value *evaluate_conditional(Evaluator *self, const Node *node, Use use) {
    Truth test = evaluate_test(self, node->kids[0]);
    Branch branch = branch_begin(self, test);
    const Value *yes = is_live(self) ? evaluate(self, ir_kid(node, 1), use) : NULL;
    branch_switch(self, &branch);
    const Value *no = is_live(self) ? evaluate(self, ir_kid(node, 2), use) : NULL;
    branch_end(self, &branch);
    if (yes == NULL || no == NULL)
        return yes ? yes : no ? no : self->unknown;
    return value_either(self->values, test.yes, yes, test.no, no);
}

static gboolean is_status_literal(Evaluator *self, const Node *node) {
    const Node *name = ir_last(node->kind == IR_CALL && node->count == 1 ? node->kids[0] : node);
    if (name != NULL)
        return (lexeme(self, name->name)->words.any & (WORD(SUCCESS) | WORD(FAILURE))) != 0;
    return node->kind == IR_TRUTH || (node->kind == IR_NUMBER && g_str_equal(node->name, "0")) ||
           (node->kind == IR_UNARY && node->op == OP_NEGATE);
}

static const Value *evaluate_comparison(Evaluator *self, const Node *node) {
    const Node *left = node->kids[0], *right = node->kids[1];
    gboolean tests_status = node->op == OP_EQUAL || node->op == OP_UNEQUAL || node->op == OP_LESS;
    const Value *a =
        evaluate(self, left, tests_status && is_status_literal(self, right) ? USE_TESTED : USE_VALUE);
    const Value *b =
        evaluate(self, right, tests_status && is_status_literal(self, left) ? USE_TESTED : USE_VALUE);
    return value_truth(self->values, node->op == OP_IN ? list_holds(self, b, a, node)
                                                       : compare(self, node->op, a, b, node));
}

// `stream << a << b` logs, builds a failure's message, or writes what the backend emits.
static const Value *evaluate_stream(Evaluator *self, const Node *node, Use use) {
    const Node *first = node;
    gboolean has_text = FALSE;
    for (; first->kind == IR_BINARY && first->op == OP_SHIFT_LEFT; first = first->kids[0])
        has_text |= first->kids[1]->kind == IR_STRING;
    if (!has_text && use != USE_DROPPED)
        return NULL;
    const Node *head = first;
    while ((head->kind == IR_CALL || (head->kind == IR_MEMBER && !(head->flags & IR_SCOPED))) &&
           head->count > 0 && !(lexeme(self, head->name)->words.any & WORD(LOGS)))
        head = head->kids[0];
    head = ir_last(head);
    guint64 words = head ? lexeme(self, head->name)->words.any : 0;
    const Value *value =
        evaluate(self, first, use == USE_DROPPED && first->kind == IR_CALL ? USE_DROPPED : USE_VALUE);
    if (use == USE_RETURNED && (words & (WORD(FAILURE) | WORD(UNSUPPORTED) | WORD(CHECKS))))
        return status_make(self, FALSE);
    if (first->kind != IR_CALL && (words & WORD(CONSOLE)) && tone_of_message(self, node) == TONE_UNSUPPORTED)
        note_refusal(self, node, self->frame->paths.any, END_IDLE);
    if (use == USE_DROPPED && !(words & (WORD(LOGS) | WORD(CHECKS))) && !is_plumbing(self, first))
        note_effect(self, EFFECT_WORKS, node);
    return value;
}

static const Value *evaluate_binary(Evaluator *self, const Node *node, Use use) {
    if (ir_kid(node, 0) == NULL || ir_kid(node, 1) == NULL)
        return self->unknown;
    if (node->op == OP_AND || node->op == OP_OR)
        return evaluate_logical(self, node);
    if (node->op >= OP_EQUAL && node->op <= OP_IN)
        return evaluate_comparison(self, node);
    const Value *stream = node->op == OP_SHIFT_LEFT ? evaluate_stream(self, node, use) : NULL;
    if (stream != NULL)
        return stream;
    Use inner = node->op == OP_COMMA || use == USE_DROPPED ? USE_DROPPED : USE_VALUE;
    const Value *a = evaluate(self, node->kids[0], inner);
    const Value *b = evaluate(self, node->kids[1], node->op == OP_COMMA ? use : inner);
    return node->op == OP_COMMA ? b : term_operator(self, node->op, a, b);
}

static const Value *evaluate_unary(Evaluator *self, const Node *node, Use use) {
    const Node *operand = ir_kid(node, 0);
    if (node->op == OP_NOT)
        return value_truth(self->values, truth_not(evaluate_test(self, operand)));
    const Value *value =
        evaluate(self, operand, node->op == OP_PROPAGATE && use != USE_VALUE ? USE_TESTED : USE_VALUE);
    if (node->op == OP_PROPAGATE) {
        demand(self, node, status_succeeds(self, value), END_DECLINES);
        return value->kind == VALUE_STATUS ? self->unknown : value;
    }
    if (node->op == OP_DEREFERENCE && value->aspect == ASPECT_SHAPE && operand->kind == IR_MEMBER)
        return term_index(self, value, value_number(self->values, 0));
    return node->op == OP_NEGATE || node->op == OP_COMPLEMENT ? term_operator(self, node->op, value, NULL)
                                                              : value;
}

static const Value *evaluate_list(Evaluator *self, const Node *node) {
    g_autoptr(GPtrArray) items = g_ptr_array_sized_new(MIN(node->count, ITEM_LIMIT));
    guint8 flags = node->count > ITEM_LIMIT ? IS_OPEN : 0;
    for (guint i = 0; i < MIN(node->count, ITEM_LIMIT); i++) {
        const Node *kid = node->kids[i];
        gboolean is_key = node->kind == IR_PAIR && i == 0 && (node->flags & IR_FIELD);
        const Value *item = is_key ? VALUE(self->values, .kind = VALUE_TEXT, .name = kid->name)
                                   : evaluate(self, kid, USE_VALUE);
        gboolean spreads = kid != NULL && kid->kind == IR_UNARY && kid->op == OP_SPREAD;
        for (guint j = 0; spreads && item->kind == VALUE_LIST && j < item->count && items->len < ITEM_LIMIT;
             j++)
            g_ptr_array_add(items, (gpointer)item->items[j]);
        flags |= spreads && (item->kind != VALUE_LIST || (item->flags & IS_OPEN)) ? IS_OPEN : 0;
        if (!spreads)
            g_ptr_array_add(items, (gpointer)item);
    }
    Value model = {.kind = VALUE_LIST, .count = items->len, .flags = flags, .op = node->kind == IR_PAIR};
    return value_make(self->values, &model, (const Value *const *)items->pdata);
}

static const Value *evaluate_comprehension(Evaluator *self, const Node *node) {
    const Value *sequence = evaluate(self, ir_kid(node, 2), USE_VALUE);
    gboolean is_known = sequence->kind == VALUE_LIST && !(sequence->flags & IS_OPEN);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    guint slot_count = self->frame->slot_count;
    guint8 flags = is_known ? 0 : IS_OPEN;
    const Value *counter = VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER);
    for (guint i = 0; i < (is_known ? sequence->count : 1); i++) {
        declare_pattern(self, ir_kid(node, 1),
                        is_known ? sequence->items[i] : term_index(self, sequence, counter));
        Truth kept = ir_kid(node, 3) ? evaluate_test(self, node->kids[3]) : TRUTH_YES;
        if (kept.yes != COND_FALSE)
            g_ptr_array_add(items, (gpointer)evaluate(self, ir_kid(node, 0), USE_VALUE));
        self->frame->slot_count = slot_count;
    }
    return value_make(self->values, &(Value){.kind = VALUE_LIST, .count = items->len, .flags = flags},
                      (const Value *const *)items->pdata);
}

static const Value *evaluate_number(Evaluator *self, const Node *node) {
    if (g_ascii_isdigit(node->name[0]) && node->name[1] == '\0')
        return value_number(self->values, node->name[0] - '0');
    char *end = NULL;
    gint64 number = g_ascii_strtoll(node->name, &end, 0);
    if (end != node->name && end[strspn(end, "uUlLzZ")] == '\0')
        return value_number(self->values, number);
    return VALUE(self->values, .kind = VALUE_CONSTANT, .name = node->name);
}

static const Value *evaluate_opaque(Evaluator *self, const Node *node, Use use) {
    for (guint i = 0; i < node->count; i++) {
        if (node->kids[i] != NULL && node->kids[i]->kind > IR_LABEL)
            evaluate(self, node->kids[i], USE_VALUE);
    }
    if (use == USE_DROPPED || (node->flags & IR_LAUNCH))
        note_effect(self, node->flags & IR_LAUNCH ? EFFECT_WORKS : EFFECT_PREPARES, node);
    return self->unknown;
}

static const Value *evaluate_index(Evaluator *self, const Node *node) {
    const Value *base = evaluate(self, ir_kid(node, 0), USE_VALUE),
                *index = evaluate(self, ir_kid(node, 1), USE_VALUE), *item = term_index(self, base, index);
    // Python's dict raises for a dtype or a mode that it lacks.
    gboolean is_dict = base->kind == VALUE_LIST && base->count > 0 && base->items[0]->kind == VALUE_LIST &&
                       base->items[0]->op && node->origin->file->language == LANGUAGE_PYTHON;
    if (is_dict && item->kind == VALUE_CHOICE && ir_enclosing(node, IR_TRY) == NULL &&
        (index->aspect == ASPECT_DTYPE || index->aspect == ASPECT_ATTRIBUTE))
        demand(self, node, list_holds(self, base, index, node), END_ABORTS);
    return item;
}

static const Value *evaluate_by_kind(Evaluator *self, const Node *node, Use use) {
    switch (node->kind) {
    case IR_NAME:
        return evaluate_name(self, node);
    case IR_MEMBER:
        return evaluate_member(self, node);
    case IR_INSTANCE:
        return evaluate_instance(self, node);
    case IR_NUMBER:
        return evaluate_number(self, node);
    case IR_STRING:
        return VALUE(self->values, .kind = VALUE_TEXT, .name = node->name);
    case IR_TRUTH:
        return value_truth(self->values, truth_known(node->op));
    case IR_NULL:
        return self->null;
    case IR_INDEX:
        return evaluate_index(self, node);
    case IR_CALL:
        return evaluate_call(self, node, use);
    case IR_UNARY:
        return evaluate_unary(self, node, use);
    case IR_BINARY:
        return evaluate_binary(self, node, use);
    case IR_ASSIGN:
        return evaluate_assignment(self, node, use);
    case IR_CONDITIONAL:
        return evaluate_conditional(self, node, use);
    case IR_LIST:
    case IR_PAIR:
        return evaluate_list(self, node);
    case IR_COMPREHENSION:
        return evaluate_comprehension(self, node);
    case IR_FUNCTION:
        return VALUE(self->values, .kind = VALUE_CODE, .node = node, .number = self->frame->serial);
    case IR_OPAQUE:
        return evaluate_opaque(self, node, use);
    default:
        if (node->kind >= IR_BLOCK)
            execute(self, node);
        return self->unknown;
    }
}

const Value *evaluate(Evaluator *self, const Node *node, Use use) {
    if (node == NULL || --self->run.fuel < 0)
        return self->unknown;
    self->nesting++;
    const Value *value = evaluate_by_kind(self, node, use);
    self->nesting--;
    return value;
}
