// Assignments: to a variable, which is followed, or to anything else, which is an effect.
#include "eval/machine.h"

#include "ir/source.h"

static gboolean is_at_site(const Evaluator *self) {
    return self->frame->depth == 0 && self->frame->paths.inside != COND_FALSE && !self->run.is_quiet;
}

static gboolean is_verdict(Evaluator *self, const Value *value) {
    Truth succeeds = status_succeeds(self, value);
    return value->kind == VALUE_TRUTH || value->kind == VALUE_NULL || succeeds.yes != succeeds.no ||
           (value->kind == VALUE_NUMBER && value->number == 0);
}

// The site may only choose what the code after it runs: a function, an object, or a code for the hardware.
static void hand_over(Evaluator *self, const Node *node, const Value *value) {
    self->run.given = value;
    // `buffer = node->buffer` only picks something out.
    gboolean is_picked = value->form == FORM_MEMBER && (value->flags & IS_POINTER) && value->reach != 0 &&
                         (lexeme(self, value->name)->words.last & WORD(POINTER));
    if (self->run.is_question || is_picked || is_verdict(self, value) || run_kernel(self, value, node))
        return;
    if (value->kind == VALUE_TERM && value->form == FORM_ROOT && value->node == NULL &&
        value->aspect == ASPECT_NONE)
        note_step(self, STEP_CALLS_OUT, node, value->name);
    note_effect(self, EFFECT_PREPARES, node);
}

static const Value *combine(Evaluator *self, const Node *node, const Value *old, const Value *value) {
    if (node->op == OP_NONE)
        return value;
    if ((node->op != OP_BIT_AND && node->op != OP_BIT_OR) || old->kind != VALUE_TRUTH)
        return term_operator(self, node->op, old, value);
    Truth test = truth_of(self, value, node->kids[1]);
    return term_operator(self, node->op, old, value_truth(self->values, test));
}

static const Node *root_of(const Node *target) {
    while (target->count > 0 && target->kind != IR_NAME && target->kids[0] != NULL)
        target = target->kids[0];
    return target;
}

// The variable that a store goes into, or NULL. A list that it held is no longer known.
static Slot *overwrite(Evaluator *self, const Node *root) {
    Slot *slot = root->kind == IR_NAME ? frame_find(self, root->name) : NULL;
    if (slot != NULL && slot->value->kind == VALUE_LIST)
        frame_assign(self, slot, VALUE(self->values, .kind = VALUE_UNKNOWN, .reach = slot->value->reach));
    return slot;
}

static void store(Evaluator *self, const Node *node, const Node *target, const Value *value) {
    const Node *root = root_of(target);
    const Slot *slot = overwrite(self, root);
    const Node *variable = slot ? slot->declaration : NULL;
    gboolean is_local = variable != NULL && !(variable->flags & IR_INDIRECT) && slot->value->reach == 0 &&
                        variable->parent != NULL && variable->parent->kind != IR_LIST;
    // A function that returns nothing may answer through a parameter or a member.
    if (value->kind == VALUE_TRUTH)
        frame_assign(self, slot_at(self, self->frame, 0), value);
    if (is_at_site(self) && target->kind != IR_INDEX &&
        (value->kind == VALUE_CODE || value->kind == VALUE_OBJECT || value->kind == VALUE_TRUTH ||
         value->kind == VALUE_NULL)) {
        hand_over(self, node, value);
        return;
    }
    // A registration's own body may fill in the function that runs the op.
    if (value->kind == VALUE_CODE && self->frame->depth == 1 && self->frame->caller->function == NULL &&
        target->name != NULL && name_runs(self, target->name) && run_kernel(self, value, node))
        return;
    self->run.stores |= is_at_site(self) && target->kind == IR_INDEX;
    gboolean sets_status =
        (lexeme(self, target->kind == IR_UNARY ? root->name : target->name)->words.last & WORD(STATUS)) &&
        is_verdict(self, value);
    // A count of calls leaves the output as it was.
    gboolean only_counts = target->kind == IR_NAME && node->op == OP_ADD && value->kind == VALUE_NUMBER;
    if (!sets_status && !only_counts)
        note_effect(self, is_local ? EFFECT_PREPARES : EFFECT_WORKS, node);
}

static const Value *assign(Evaluator *self, const Node *node, const Node *target, const Value *value) {
    // auto [type, rank] = ...
    if (target->kind == IR_LIST && source_is_c(target->origin->file)) {
        declare_pattern(self, target, value);
        return value;
    }
    if (target->kind == IR_LIST) {
        sizes_unpacked(self, target, value);
        for (guint i = 0; i < target->count; i++) {
            if (target->kids[i] != NULL)
                assign(self, node, target->kids[i], term_index(self, value, value_number(self->values, i)));
        }
        return value;
    }
    Slot *slot = target->kind == IR_NAME ? frame_find(self, target->name) : NULL;
    if (slot == NULL) {
        store(self, node, target, value);
        if (target->kind == IR_MEMBER)
            field_store(self, node, target, value);
        return value;
    }
    // Through a reference, it is the caller's variable.
    const Node *variable = slot->declaration;
    gboolean is_outward = variable != NULL && (variable->flags & IR_INDIRECT) && variable->parent != NULL &&
                          variable->parent->kind == IR_LIST;
    // float &sum = y[i];
    const Node *referent = variable != NULL && (variable->flags & IR_REFERENCE) ? ir_kid(variable, 1) : NULL;
    if (referent != NULL && referent->kind == IR_INDEX && !is_outward) {
        frame_assign(self, slot, self->unknown);
        store(self, node, referent, value);
        return value;
    }
    value = combine(self, node, slot->value, value);
    frame_assign(self, slot, value);
    if (value->kind == VALUE_TRUTH && (is_outward || is_at_site(self)))
        frame_assign(self, slot_at(self, self->frame, 0), value);
    // A count that the site's own code declared ends with it.
    gboolean is_own_count = node->op != OP_NONE && variable != NULL && self->run.site != NULL &&
                            variable->begin > self->run.site->begin && !(variable->flags & IR_INDIRECT);
    if (is_at_site(self) && !is_own_count)
        hand_over(self, node, value);
    else if (is_outward && !is_verdict(self, value))
        note_effect(self, EFFECT_PREPARES, node);
    return value;
}

const Value *evaluate_assignment(Evaluator *self, const Node *node, Use use) {
    const Node *target = ir_kid(node, 0);
    if (target == NULL)
        return self->unknown;
    gboolean is_status = use == USE_TESTED || (lexeme(self, target->name)->words.last & WORD(STATUS));
    // Once work is done, the arithmetic of a store can tell nothing more.
    const Paths *paths = &self->frame->paths;
    if (target->kind == IR_INDEX && paths->worked == paths->any && self->frame->depth > 0) {
        overwrite(self, root_of(target));
        return self->unknown;
    }
    return assign(self, node, target, evaluate(self, ir_kid(node, 1), is_status ? USE_TESTED : USE_VALUE));
}
