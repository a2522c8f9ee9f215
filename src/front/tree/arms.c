#include "front/tree/arms.h"

#include "front/tree/syntax.h"

// A subject that is longer is kept in a variable, so that its copies stay small.
enum { SHORT_SUBJECT = 80 };

static gboolean is_operation(const Node *node, IrKind kind, IrOperator op) {
    return node != NULL && node->kind == kind && node->op == op;
}

static Node *both(Unit *unit, Node *left, Node *right) {
    return left && right ? make_binary(unit, OP_AND, left, right) : left ? left : right;
}

// Placed at the pattern, which is what a report should cite.
static Node *compare(Unit *unit, IrOperator op, const Node *subject, const Node *value) {
    Node *test =
        IR_MAKE(unit, IR_BINARY, NULL, ir_place(value), ir_clone(unit, subject), ir_clone(unit, value));
    test->op = op;
    return test;
}

// What the pattern's kid at `index` is matched with.
static const Node *part_of(Unit *unit, const Node *pattern, guint index, const Node *subject) {
    const Node *kid = pattern->kids[index];
    if (kid != NULL && kid->kind == IR_PAIR)
        return make_member(unit, ir_clone(unit, subject), kid->kids[0]->name, 0);
    if (pattern->kind == IR_LIST && subject->kind == IR_LIST && subject->count == pattern->count)
        return subject->kids[index];
    if (pattern->kind == IR_CALL)
        return make_member(unit, ir_clone(unit, subject), name_printf("field%u", index - 1), 0);
    const Node *number = ir_leaf(unit, IR_NUMBER, name_printf("%u", index), ir_place(subject));
    return IR_MAKE(unit, IR_INDEX, NULL, ir_place(subject), ir_clone(unit, subject), number);
}

static const Node *kid_pattern(const Node *pattern, guint index) {
    const Node *kid = pattern->kids[index];
    return kid != NULL && kid->kind == IR_PAIR ? kid->kids[1] : kid;
}

Node *pattern_test(Unit *unit, const Node *pattern, const Node *subject) {
    if (pattern == NULL)
        return NULL;
    if (pattern->kind == IR_VARIABLE)
        return pattern_test(unit, ir_kid(pattern, 1), subject);
    if (is_operation(pattern, IR_BINARY, OP_OR) || is_operation(pattern, IR_BINARY, OP_AND)) {
        Node *left = pattern_test(unit, pattern->kids[0], subject);
        Node *right = pattern_test(unit, pattern->kids[1], subject);
        if (pattern->op == OP_AND)
            return both(unit, left, right);
        return left && right ? make_binary(unit, OP_OR, left, right) : NULL;
    }
    if (is_operation(pattern, IR_UNARY, OP_DEREFERENCE)) {
        Node *inner = pattern_test(unit, pattern->kids[0], subject);
        return inner ? inner
                     : compare(unit, OP_UNEQUAL, subject, ir_leaf(unit, IR_NULL, NULL, ir_place(pattern)));
    }
    if (pattern->kind == IR_UNARY && pattern->op >= OP_LESS && pattern->op <= OP_AT_LEAST)
        return compare(unit, pattern->op, subject, pattern->kids[0]);
    if (pattern->kind != IR_LIST && pattern->kind != IR_CALL)
        return compare(unit, OP_EQUAL, subject, pattern);
    Node *test = pattern->kind == IR_CALL ? compare(unit, OP_EQUAL, subject, pattern->kids[0]) : NULL;
    for (guint i = pattern->kind == IR_CALL; i < pattern->count; i++) {
        if (kid_pattern(pattern, i) != NULL)
            test = both(unit, test,
                        pattern_test(unit, kid_pattern(pattern, i), part_of(unit, pattern, i, subject)));
    }
    return test;
}

void pattern_bind(Unit *unit, const Node *pattern, const Node *subject) {
    if (pattern == NULL)
        return;
    if (pattern->kind == IR_VARIABLE) {
        // A name that shadows the subject's would only hide what is known of it.
        if (subject->kind != IR_NAME || subject->name != pattern->name)
            ir_push(unit, IR_MAKE(unit, IR_VARIABLE, pattern->name, ir_place(pattern), NULL,
                                  ir_clone(unit, subject)));
        pattern_bind(unit, ir_kid(pattern, 1), subject);
    } else if (pattern->kind == IR_BINARY || is_operation(pattern, IR_UNARY, OP_DEREFERENCE)) {
        pattern_bind(unit, pattern->kids[0], subject);
    } else if (pattern->kind == IR_LIST || pattern->kind == IR_CALL) {
        for (guint i = pattern->kind == IR_CALL; i < pattern->count; i++) {
            if (kid_pattern(pattern, i) != NULL)
                pattern_bind(unit, kid_pattern(pattern, i), part_of(unit, pattern, i, subject));
        }
    }
}

static gboolean takes_anything(const Node *pattern) {
    if (pattern != NULL && pattern->kind == IR_VARIABLE)
        return takes_anything(ir_kid(pattern, 1));
    for (guint i = 0; pattern != NULL && pattern->kind == IR_LIST && i < pattern->count; i++) {
        if (!takes_anything(pattern->kids[i]))
            return FALSE;
    }
    return pattern == NULL || pattern->kind == IR_LIST;
}

// Whether case labels can say all that the pattern does.
static gboolean is_label(const Node *pattern) {
    if (pattern == NULL)
        return FALSE;
    if (pattern->kind == IR_VARIABLE)
        return is_label(ir_kid(pattern, 1));
    if (is_operation(pattern, IR_BINARY, OP_OR))
        return is_label(pattern->kids[0]) && is_label(pattern->kids[1]);
    for (guint i = 1; pattern->kind == IR_CALL && i < pattern->count; i++) {
        if (!takes_anything(kid_pattern(pattern, i)))
            return FALSE;
    }
    return pattern->kind == IR_CALL || pattern->kind == IR_STRING || pattern->kind == IR_NUMBER ||
           pattern->kind == IR_NAME || pattern->kind == IR_MEMBER;
}

static gboolean find_break(const Node *node, void *found) {
    *(gboolean *)found |= node->kind == IR_BREAK;
    return node->kind >= IR_BLOCK && node->kind < IR_NUMBER && node->kind != IR_LOOP &&
           node->kind != IR_EACH && node->kind != IR_SWITCH;
}

// A switch would take an arm's `break` for its own, and tries its default last.
static gboolean fits_switch(const GArray *arms) {
    gboolean breaks = FALSE;
    for (guint i = 0; i < arms->len; i++) {
        const Arm *arm = &g_array_index(arms, Arm, i);
        ir_walk(arm->body, find_break, &breaks);
        if (breaks || arm->guard != NULL ||
            !(is_label(arm->pattern) || (takes_anything(arm->pattern) && i > 0)))
            return FALSE;
    }
    return TRUE;
}

static void push_labels(Unit *unit, const Node *pattern, Place place) {
    if (pattern == NULL || takes_anything(pattern)) {
        ir_push(unit, IR_MAKE(unit, IR_CASE, NULL, place, NULL, NULL));
    } else if (pattern->kind == IR_VARIABLE) {
        push_labels(unit, ir_kid(pattern, 1), place);
    } else if (is_operation(pattern, IR_BINARY, OP_OR)) {
        push_labels(unit, pattern->kids[0], place);
        push_labels(unit, pattern->kids[1], place);
    } else {
        const Node *value = pattern->kind == IR_CALL ? pattern->kids[0] : pattern;
        ir_push(unit, IR_MAKE(unit, IR_CASE, NULL, ir_place(value), ir_clone(unit, value), NULL));
    }
}

static const Node *body_with_names(Unit *unit, const Arm *arm, const Node *subject) {
    guint mark = ir_mark(unit);
    if (arm->guard == NULL)
        pattern_bind(unit, arm->pattern, subject);
    if (ir_mark(unit) == mark && arm->body != NULL)
        return arm->body;
    if (arm->body != NULL)
        ir_push(unit, arm->body);
    return ir_gather(unit, IR_BLOCK, NULL, arm->place, mark);
}

static Node *lower_to_switch(Unit *unit, const Node *subject, const GArray *arms, Place place) {
    guint mark = ir_mark(unit);
    for (guint i = 0; i < arms->len; i++) {
        const Arm *arm = &g_array_index(arms, Arm, i);
        push_labels(unit, arm->pattern, arm->place);
        ir_push(unit, body_with_names(unit, arm, subject));
        ir_push(unit, ir_leaf(unit, IR_BREAK, NULL, arm->place));
    }
    const Node *block = ir_gather(unit, IR_BLOCK, NULL, place, mark);
    return IR_MAKE(unit, IR_SWITCH, NULL, place, ir_clone(unit, subject), block);
}

// A guard reads its arm's names, so those are bound before the chain.
static const Node *lower_to_chain(Unit *unit, const Node *subject, const GArray *arms, const Origin *origin) {
    const Node *rest = NULL;
    for (guint i = arms->len; i-- > 0;) {
        const Arm *arm = &g_array_index(arms, Arm, i);
        if (arm->guard != NULL)
            pattern_bind(unit, arm->pattern, subject);
        Node *test = both(unit, pattern_test(unit, arm->pattern, subject), (Node *)arm->guard);
        const Node *body = body_with_names(unit, arm, subject);
        // A build that leaves the arm out still has the arms after it.
        Place place = arm->place;
        for (const Guard *guard = place.origin->guard; guard != origin->guard; guard = guard->outer)
            test = both(unit, ir_clone(unit, guard->condition), test);
        place.origin = origin;
        rest = test ? IR_MAKE(unit, IR_IF, NULL, place, test, body, rest) : body;
    }
    return rest;
}

static gboolean find_work(const Node *node, void *found) {
    *(gboolean *)found |= node->kind == IR_FUNCTION || (node->kind == IR_CALL && node->count > 1);
    return TRUE;
}

// The subject, with each part that is costly to repeat pushed as a variable and replaced by its name.
static const Node *settle(Unit *unit, const Node *subject) {
    if (subject->kind == IR_LIST) {
        g_autofree const Node **parts = g_new(const Node *, subject->count + 1);
        for (guint i = 0; i < subject->count; i++)
            parts[i] = settle(unit, subject->kids[i]);
        return ir_new(unit, IR_LIST, NULL, ir_place(subject), parts, subject->count);
    }
    gboolean is_costly = subject->end - subject->begin > SHORT_SUBJECT;
    ir_walk(subject, find_work, &is_costly);
    if (!is_costly)
        return subject;
    Name name = name_printf("matched_%u", subject->begin);
    ir_push(unit, IR_MAKE(unit, IR_VARIABLE, name, ir_place(subject), NULL, subject));
    return ir_leaf(unit, IR_NAME, name, ir_place(subject));
}

Node *arms_lower(Unit *unit, const Node *subject, const GArray *arms, Place place) {
    guint mark = ir_mark(unit);
    subject = settle(unit, subject);
    const Node *choice = fits_switch(arms) ? lower_to_switch(unit, subject, arms, place)
                                           : lower_to_chain(unit, subject, arms, place.origin);
    if (ir_mark(unit) == mark)
        return (Node *)choice;
    ir_push(unit, choice);
    return ir_gather(unit, IR_BLOCK, NULL, place, mark);
}
