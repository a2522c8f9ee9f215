// What a branch learns of a variable that holds a status: in `if (rc != OK) goto fail;`, that it is a
// failure.
#include "eval/machine.h"

static Slot *unknown_status(Evaluator *self, const Node *node) {
    node = node != NULL && node->kind == IR_ASSIGN ? node->kids[0] : node;
    Slot *slot = node != NULL && (node->kind == IR_NAME || node->kind == IR_VARIABLE)
                     ? frame_find(self, node->name)
                     : NULL;
    if (slot == NULL || slot < slot_at(self, self->frame, 0) || slot->value->aspect != ASPECT_NONE)
        return NULL;
    gboolean is_status =
        (slot->value->flags & IS_WORK) || (lexeme(self, node->name)->words.last & WORD(STATUS));
    Truth succeeds = status_succeeds(self, slot->value);
    return is_status && slot->value->kind != VALUE_TRUTH && succeeds.yes != COND_FALSE &&
                   succeeds.no != COND_FALSE
               ? slot
               : NULL;
}

// The variable that holds a failure where the test comes out so, or NULL.
static Slot *failed_by(Evaluator *self, const Node *test, gboolean outcome) {
    if (test->kind == IR_UNARY && test->op == OP_NOT)
        return failed_by(self, test->kids[0], !outcome);
    const Node *method = test->kind == IR_CALL && test->count == 1 ? test->kids[0] : NULL;
    if (method != NULL && method->kind == IR_MEMBER &&
        (lexeme(self, method->name)->words.last & WORD(SUCCESS)))
        return outcome ? NULL : unknown_status(self, method->kids[0]);
    if (test->kind != IR_BINARY) {
        // An int is true where it is an error's code.
        Slot *slot = outcome ? unknown_status(self, test) : NULL;
        const Node *type = slot && slot->declaration ? ir_last(ir_kid(slot->declaration, 0)) : NULL;
        return type != NULL && g_str_equal(type->name, "int") &&
                       !(lexeme(self, slot->name)->words.any & WORD(SUCCESS))
                   ? slot
                   : NULL;
    }
    gboolean means_failure = test->op == OP_EQUAL || test->op == OP_AT_LEAST
                                 ? !outcome
                                 : (test->op == OP_UNEQUAL || test->op == OP_LESS) && outcome;
    for (guint i = 0; means_failure && i < 2; i++) {
        const Node *other = test->kids[!i];
        Slot *slot = unknown_status(self, test->kids[i]);
        if (slot != NULL && (other->kind == IR_NUMBER || ir_last(other) != NULL) &&
            status_succeeds(self, evaluate(self, other, USE_VALUE)).no == COND_FALSE)
            return unknown_status(self, test->kids[i]);
    }
    return NULL;
}

static gboolean tests_as_status(Evaluator *self, const Node *test, Name name) {
    if (test == NULL || test->kind == IR_NAME)
        return test != NULL && test->name == name;
    if (test->kind == IR_BINARY && test->op != OP_AND && test->op != OP_OR) {
        const Node *other = test->kids[test->kids[0] != NULL && test->kids[0]->name == name],
                   *named = ir_last(other);
        gboolean is_success = named ? (lexeme(self, named->name)->words.any & WORD(SUCCESS)) != 0
                                    : other != NULL && other->kind == IR_NUMBER &&
                                          g_str_equal(other->name, "0") && test->op != OP_EQUAL &&
                                          test->op != OP_GREATER && test->op != OP_AT_MOST;
        return is_success &&
               (tests_as_status(self, test->kids[0], name) || tests_as_status(self, test->kids[1], name));
    }
    const Node *callee = test->kind == IR_CALL ? ir_last(test->kids[0]) : NULL;
    const WordMarks *words = &lexeme(self, callee ? callee->name : NULL)->words;
    if (callee != NULL && callee->kind == IR_MEMBER && (words->last & (WORD(SUCCESS) | WORD(FAILURE))))
        return tests_as_status(self, callee->kids[0], name);
    gboolean is_first_only =
        test->kind == IR_IF || test->kind == IR_BLOCK || test->kind == IR_RETURN || test->kind == IR_UNARY;
    if (test->kind == IR_LOOP)
        return tests_as_status(self, test->flags & IR_BODY_FIRST ? ir_kid(test, 2) : ir_kid(test, 0), name);
    if (!is_first_only && test->kind != IR_BINARY &&
        !((words->any & WORD(CHECKS)) || is_identity(lexeme(self, callee ? callee->name : NULL))))
        return FALSE;
    for (guint i = callee != NULL; i < (is_first_only ? MIN(test->count, 1) : MIN(test->count, 2)); i++) {
        if (tests_as_status(self, test->kids[i], name))
            return TRUE;
    }
    return FALSE;
}

gboolean is_checked_next(Evaluator *self, const Node *variable) {
    return self->frame->statement == variable && !(variable->flags & IR_INDIRECT) &&
           tests_as_status(self, self->frame->next, variable->name);
}

void refine(Evaluator *self, const Node *test, gboolean outcome) {
    if (test == NULL || !is_live(self))
        return;
    gboolean joins = test->kind == IR_BINARY && (test->op == OP_AND || test->op == OP_OR);
    if (joins && outcome == (test->op == OP_AND)) {
        refine(self, test->kids[0], outcome);
        refine(self, test->kids[1], outcome);
        return;
    }
    // The second part decided it where the first did not.
    const Node *first = joins ? test->kids[0] : NULL;
    gboolean is_plain = first != NULL && (first->kind == IR_NAME ||
                                          (first->kind == IR_UNARY && first->kids[0]->kind == IR_NAME));
    if ((joins && !is_plain) || failed_by(self, joins ? test->kids[1] : test, outcome) == NULL)
        return;
    Truth left = joins ? evaluate_test(self, first) : truth_known(!outcome);
    left = outcome ? left : truth_not(left);
    Slot *slot = failed_by(self, joins ? test->kids[1] : test, outcome);
    if (slot != NULL)
        frame_assign(self, slot,
                     value_either(self->values, left.yes, slot->value, left.no, status_make(self, FALSE)));
}
