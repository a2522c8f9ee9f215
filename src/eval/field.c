// A kernel often copies its node's sizes and attributes into a struct of parameters, and tests them there.
// Such a field is followed as a variable of its own, to the end of the block.
#include "eval/machine.h"

// NULL where it is no field of a variable.
static Name field_name(Evaluator *self, const Node *member) {
    const Node *owner = member->kind == IR_MEMBER && !(member->flags & IR_SCOPED) ? ir_kid(member, 0) : NULL;
    return owner != NULL && owner->kind == IR_NAME && member->name != NULL && frame_find(self, owner->name)
               ? name_printf("%s.%s", owner->name, member->name)
               : NULL;
}

static guint64 field_bit(const Node *member) {
    return member->name != NULL ? (guint64)1 << name_hash(member->name) % 64 : 0;
}

Slot *field_find(Evaluator *self, const Node *member) {
    Name name = self->frame->fields & field_bit(member) ? field_name(self, member) : NULL;
    return name != NULL ? frame_find(self, name) : NULL;
}

void field_store(Evaluator *self, const Node *assignment, const Node *member, const Value *value) {
    value = assignment->op == OP_NONE ? value : self->unknown;
    Slot *slot = field_find(self, member);
    gboolean is_tested = value->aspect >= ASPECT_DTYPE && value->aspect != ASPECT_SHAPE;
    Name name =
        slot == NULL && is_tested && assignment->parent->kind == IR_BLOCK ? field_name(self, member) : NULL;
    if (slot != NULL)
        frame_assign(self, slot, value);
    // What is stored in an operand or in the node changes that.
    if (name == NULL || frame_find(self, member->kids[0]->name)->value->aspect != ASPECT_NONE)
        return;
    frame_declare(self, name, assignment, value);
    self->frame->fields |= field_bit(member);
}
