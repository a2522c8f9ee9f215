// Whether a runner would run a test: its marks, the calls that skip it, and bodies that check nothing.
#include "suite/runners.h"

enum { FOLLOWED_NAMES = 3 };

static gboolean is_truth(const Node *node, gboolean value) {
    return node != NULL && node->kind == IR_TRUTH && node->op == value;
}

static Running mark_running(const Node *mark, GHashTable *declarations, int followed) {
    Running running = RUNS_ALWAYS;
    if (mark == NULL || followed > FOLLOWED_NAMES)
        return running;
    if (mark->kind == IR_LIST) {
        for (guint i = 0; i < mark->count; i++)
            running = MAX(running, mark_running(mark->kids[i], declarations, followed));
        return running;
    }
    Name name = called_name(mark);
    const Node *callee = mark->kind == IR_CALL ? mark->kids[0] : mark, *first = ir_kid(mark, 1);
    const Node *named = callee->kind == IR_NAME ? g_hash_table_lookup(declarations, name) : NULL;
    if (named != NULL && named->kind == IR_VARIABLE)
        running = mark_running(ir_kid(named, 1), declarations, followed + 1);
    const Node *values = ir_kid(mark, 2);
    if (words_are(SUITE_WORDS("marks_never"), name) ||
        (words_are(SUITE_WORDS("marks_if"), name) && is_truth(first, TRUE)) ||
        (words_are(SUITE_WORDS("marks_unless"), name) && is_truth(first, FALSE)) ||
        (words_are(SUITE_WORDS("parameters"), name) && values != NULL && values->kind == IR_LIST &&
         values->count == 0))
        return RUNS_NEVER;
    return words_in(SUITE_WORDS("marks_sometimes"), name) ? MAX(running, RUNS_SOMETIMES) : running;
}

Running running_under(const Node *mark, GHashTable *declarations) {
    return mark_running(mark, declarations, 0);
}

// The expression that a statement starts with, as in `raise SkipTest` and `SKIP() << reason`.
static const Node *leading_expression(const Node *statement) {
    while (ir_kid(statement, 0) != NULL && (statement->kind == IR_THROW || statement->kind == IR_RETURN ||
                                            (statement->kind == IR_BINARY && statement->op == OP_SHIFT_LEFT)))
        statement = statement->kids[0];
    return statement;
}

static gboolean is_skip(const Node *statement) {
    for (const Expansion *from = statement->origin->expansion; from != NULL; from = from->outer) {
        if (words_are(SUITE_WORDS("skips"), called_name(from->call)))
            return TRUE;
    }
    const Node *call = leading_expression(statement);
    if ((call->kind != IR_CALL && statement->kind != IR_THROW) ||
        !words_are(SUITE_WORDS("skips"), called_name(call)))
        return FALSE;
    // An iterator's and a stream's `skip` take a count.
    const Node *callee = ir_kid(call, 0), *reason = ir_kid(call, 1);
    return callee == NULL || callee->kind != IR_MEMBER ||
           (ir_last(ir_kid(callee, 0)) != NULL && (reason == NULL || reason->kind != IR_NUMBER));
}

static gboolean find_skip(const Node *node, void *found) {
    gboolean is_statement = node->parent->kind < IR_RETURN && node->parent->kind != IR_VARIABLE;
    if (node->kind == IR_CLASS || (node->kind == IR_FUNCTION && node->name != NULL))
        return FALSE;
    *(gboolean *)found |= (is_statement && is_skip(node)) ||
                          (node->kind == IR_CALL && words_are(SUITE_WORDS("may_skip"), called_name(node)) &&
                           !g_str_has_prefix(ir_qualified(node->kids[0]), "mark."));
    return !*(gboolean *)found;
}

static gboolean only_prepares(const Node *statement) {
    return statement->kind == IR_VARIABLE || statement->kind == IR_ASSIGN || statement->kind == IR_ALIAS ||
           statement->kind == IR_FUNCTION || statement->kind == IR_CLASS || statement->kind == IR_STRING ||
           (statement->kind == IR_CALL && words_are(SUITE_WORDS("preparations"), called_name(statement)));
}

// The function of the same file that a statement calls, or NULL.
static const Node *helper_called(const Node *statement, GHashTable *declarations) {
    const Node *callee = statement->kind == IR_CALL ? ir_kid(statement, 0) : NULL;
    const Node *helper =
        callee && callee->kind == IR_NAME ? g_hash_table_lookup(declarations, callee->name) : NULL;
    return helper && helper->kind == IR_FUNCTION ? helper : NULL;
}

static Running statements_running(const Node *statements, GHashTable *declarations, gboolean follows) {
    gboolean has_checked = FALSE, may_skip = FALSE;
    for (guint i = 0; i < ir_count(statements); i++) {
        const Node *statement = statements->kids[i];
        const Node *helper = follows && !has_checked ? helper_called(statement, declarations) : NULL;
        gboolean is_sure = !has_checked && statement->origin->guard == statements->origin->guard;
        if (is_sure && (is_skip(statement) ||
                        (helper && statements_running(ir_body(helper), declarations, FALSE) == RUNS_NEVER)))
            return RUNS_NEVER;
        ir_walk(statement, find_skip, &may_skip);
        has_checked |= statements->kind != IR_UNIT && !only_prepares(statement);
    }
    return may_skip ? RUNS_SOMETIMES : RUNS_ALWAYS;
}

Running running_through(const Node *statements, GHashTable *declarations) {
    return statements_running(statements, declarations, TRUE);
}

static gboolean find_action(const Node *node, void *found) {
    gboolean gives_success = node->kind == IR_CALL && words_are(SUITE_WORDS("successes"), called_name(node));
    *(gboolean *)found |= (node->kind == IR_CALL && !gives_success) || node->kind == IR_ASSERT ||
                          node->kind == IR_THROW || node->kind == IR_BINARY || node->kind == IR_OPAQUE ||
                          node->kind == IR_FUNCTION || (node->kind == IR_VARIABLE && ir_kid(node, 0) != NULL);
    return !*(gboolean *)found;
}

static gboolean is_empty(const Node *body) {
    gboolean acts = FALSE;
    for (guint i = 0; i < ir_count(body) && !acts; i++) {
        ir_walk(body->kids[i], find_action, &acts);
        if (body->kids[i]->kind == IR_RETURN && body->kids[i]->origin->guard == body->origin->guard)
            break;
    }
    return !acts;
}

Running running_of_test(const Node *function, GHashTable *declarations) {
    const Node *body = ir_body(function), *marks = ir_kid(function, FUNCTION_DECORATORS);
    if (is_empty(body))
        return RUNS_NEVER;
    Running running = MAX(running_under(marks, declarations), running_through(body, declarations));
    return MAX(running, function->origin->guard ? RUNS_SOMETIMES : RUNS_ALWAYS);
}
