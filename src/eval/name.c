// What a name stands for.
#include "eval/machine.h"

#include "catalog/dtype.h"
#include "ir/source.h"

#include <string.h>

enum { TYPE_ARGUMENT_LIMIT = 32 };

static const Value *constant(Evaluator *self, Name name, const Value *meaning, guint8 flags) {
    gboolean is_numbered = meaning != NULL && value_is_number(meaning);
    return VALUE(
        self->values, .kind = VALUE_CONSTANT, .name = name, .flags = flags | (is_numbered ? IS_NUMBERED : 0),
        .number = is_numbered ? meaning->number : 0,
        .base = meaning && meaning->kind != VALUE_NUMBER && meaning->kind != VALUE_UNKNOWN ? meaning : NULL);
}

static const Value *enumerator_value(Evaluator *self, const Node *enumerator) {
    if (ir_kid(enumerator, 1) != NULL)
        return constant(self, enumerator->name, evaluate_apart(self, enumerator->kids[1]), IS_ENUMERATOR);
    const Node *list = enumerator->parent, *numbered = NULL;
    gint64 distance = 0;
    for (guint i = 0; list->kids[i] != enumerator; i++, distance++) {
        if (list->kids[i] != NULL && list->kids[i]->kind == IR_VARIABLE && ir_kid(list->kids[i], 1) != NULL) {
            numbered = list->kids[i];
            distance = 0;
        }
    }
    const Value *start = numbered ? declared_value(self, numbered) : value_number(self->values, 0);
    return constant(self, enumerator->name,
                    value_is_number(start)
                        ? term_operator(self, OP_ADD, start, value_number(self->values, distance))
                        : NULL,
                    IS_ENUMERATOR);
}

static const Value *variable_value(Evaluator *self, const Node *variable) {
    if (variable->parent->kind == IR_ENUM) {
        const Value *enumerator = enumerator_value(self, variable);
        memo_set(&self->enums, enumerator, variable->parent);
        return enumerator;
    }
    const Value *value = ir_kid(variable, 1) ? evaluate_apart(self, variable->kids[1]) : self->unknown;
    // `float *buffers[4] = {0}` is there to be filled.
    gboolean is_blank =
        value->kind == VALUE_LIST && value->count == 1 && !(variable->flags & IR_CONSTANT) &&
        (value->items[0]->kind == VALUE_NULL || value->items[0] == value_number(self->values, 0));
    gboolean is_table = value->kind == VALUE_LIST && value->count > 0 && !is_blank;
    const Node *class =
        is_table && ir_kid(variable, 0) ? symbols_class(self->symbols, variable->kids[0]) : NULL;
    if (is_table || value->kind == VALUE_CODE)
        return class ? list_as_records(self, class, value) : value;
    // Python says by capitals that a number is constant.
    gboolean is_constant = (variable->flags & IR_CONSTANT) ||
                           (variable->origin->file->language == LANGUAGE_PYTHON &&
                            value->kind == VALUE_NUMBER && lexeme(self, variable->name)->is_macro);
    // A pointer to what is constant may itself change.
    if (!is_constant || value->kind == VALUE_UNKNOWN || value->kind == VALUE_NULL)
        return NULL;
    return value->kind == VALUE_NUMBER ? constant(self, variable->name, value, 0) : value;
}

const Value *declared_value(Evaluator *self, const Node *declaration) {
    const MemoEntry *known = memo_find(&self->globals, declaration);
    if (known != NULL)
        return known->value;
    // A definition that uses itself finds this.
    memo_set(&self->globals, declaration, self->unknown);
    const Value *value;
    if (declaration->kind == IR_VARIABLE)
        value = variable_value(self, declaration);
    else if (declaration->kind == IR_ALIAS)
        value = evaluate_apart(self, ir_kid(declaration, 0));
    else
        value = VALUE(self->values, .kind = declaration->kind == IR_CLASS ? VALUE_CLASS : VALUE_CODE,
                      .node = declaration);
    memo_set(&self->globals, declaration, self->run.fuel < 0 ? NULL : value);
    return value;
}

static const Value *global_value(Evaluator *self, const Node *node, Name qualifier) {
    if (g_str_equal(node->name, "nullopt"))
        return self->null;
    const Node *declaration = symbols_find(self->symbols, node->name, qualifier, node);
    const Value *value = declaration ? declared_value(self, declaration) : NULL;
    // A type is known by its name, however the tree defines it.
    if (declaration != NULL && declaration->kind != IR_VARIABLE && declaration->kind != IR_FUNCTION &&
        dtype_spelt(node->name, strlen(node->name)) != NULL)
        return constant(self, node->name, NULL, 0);
    if (value != NULL && value->kind != VALUE_UNKNOWN)
        return value;
    gboolean is_variable =
        declaration != NULL && declaration->kind == IR_VARIABLE && !(declaration->flags & IR_CONSTANT);
    gboolean is_constant = lexeme(self, node->name)->is_constant || qualifier != NULL ||
                           dtype_spelt(node->name, strlen(node->name)) != NULL;
    if (is_constant && !is_variable)
        return constant(self, node->name, NULL, 0);
    // It may be a member of the running object, such as `input_`.
    const Value *part = term_access(self, &(Call){.name = node->name});
    return part ? part
                : VALUE(self->values, .kind = VALUE_TERM, .name = node->name, .node = declaration,
                        .flags = is_variable && (declaration->flags & IR_INDIRECT) ? IS_POINTER : 0);
}

static const Value *remembered(Evaluator *self, const Node *node, Name qualifier) {
    const Value *value = memo_get(&self->globals, node);
    if (value == NULL) {
        value = global_value(self, node, qualifier);
        if (self->run.fuel >= 0)
            memo_set(&self->globals, node, value);
    }
    return value;
}

const Value *evaluate_name(Evaluator *self, const Node *node) {
    if (node->count > 0) {
        const Value *meaning = evaluate(self, node->kids[0], USE_VALUE);
        return meaning->kind == VALUE_TEXT || meaning->kind == VALUE_TRUTH || meaning->kind == VALUE_NULL
                   ? meaning
                   : constant(self, node->name, meaning, 0);
    }
    const Slot *slot = frame_find(self, node->name);
    if (slot != NULL)
        return slot->value;
    const Value *record = self->frame->record;
    for (guint i = 0; record != NULL && i < record->count; i++) {
        const Value *field = record->items[i];
        if (field->kind == VALUE_LIST && field->op && field->items[0]->name == node->name)
            return field->items[1];
    }
    if (node->name == self->this_name && self->frame->object != NULL)
        return self->frame->object;
    return remembered(self, node, NULL);
}

const Value *evaluate_member(Evaluator *self, const Node *node) {
    const Node *owner = ir_kid(node, 0);
    if (!(node->flags & IR_SCOPED) || owner == NULL) {
        const Slot *field = self->frame->fields != 0 ? field_find(self, node) : NULL;
        if (field != NULL)
            return field->value;
        const Value *base = evaluate(self, owner, USE_VALUE);
        // Where `.` is all there is, a class or an enum qualifies as `::` does.
        gboolean qualifies = base->kind == VALUE_CLASS ||
                             (base->kind == VALUE_CONSTANT && base->flags == 0 && base->count == 0);
        return qualifies ? remembered(self, node, qualifier_of(node)) : term_member(self, base, node->name);
    }
    // What `T::kind` is depends on the type that T stands for.
    const Slot *generic = owner->kind == IR_NAME ? frame_find(self, owner->name) : NULL;
    if (generic != NULL && generic->declaration == NULL && !lexeme(self, node->name)->is_constant) {
        const Node *member = generic->value->kind == VALUE_CLASS
                                 ? symbols_find(self->symbols, node->name, generic->value->node->name, node)
                                 : NULL;
        const Value *value = member != NULL ? declared_value(self, member) : NULL;
        return value != NULL ? value : self->unknown;
    }
    // is_same<A, B>::value, and the like.
    const Value *trait = owner->kind == IR_INSTANCE ? evaluate_instance(self, owner) : NULL;
    return trait && trait->kind == VALUE_TRUTH ? trait : remembered(self, node, qualifier_of(node));
}

const Value *evaluate_instance(Evaluator *self, const Node *node) {
    const Value *types[TYPE_ARGUMENT_LIMIT];
    guint count = 0;
    for (; count + 1 < node->count && count < TYPE_ARGUMENT_LIMIT; count++)
        types[count] = evaluate(self, node->kids[count + 1], USE_VALUE);
    const Node *name = ir_last(ir_kid(node, 0));
    if (name != NULL && count == 2 && (lexeme(self, name->name)->words.whole & WORD(EQUALS)))
        return value_truth(self->values, compare(self, OP_EQUAL, types[0], types[1], node));
    const Value *generic = evaluate(self, ir_kid(node, 0), USE_VALUE);
    Value model = {.kind = VALUE_CONSTANT, .name = name ? name->name : self->this_name, .count = count};
    if (generic->kind == VALUE_CODE || generic->kind == VALUE_CLASS)
        model = (Value){.kind = generic->kind, .node = generic->node, .count = count};
    return value_make(self->values, &model, types);
}
