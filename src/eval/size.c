// What code measures of an operand's shape: products of its sizes, their count and their largest.
#include "eval/machine.h"

#include "ir/source.h"

enum { FACTOR_LIMIT = 8 };

gboolean is_size(Evaluator *self, const Value *value) {
    gboolean is_extreme = value->kind == VALUE_TERM && value->form == FORM_CALL && value->count == 2 &&
                          (lexeme(self, value->name)->words.whole & WORD(PURE));
    if (!is_extreme && (value->kind != VALUE_TERM || value->form != FORM_OPERATOR))
        return value->aspect == ASPECT_DIMENSION || value->name == self->element_count_name ||
               value->name == self->sizeof_name ||
               (value->form == FORM_INDEX && value->base->aspect == ASPECT_SHAPE) || value_is_number(value);
    return is_size(self, value->items[0]) && is_size(self, value->items[value->count - 1]);
}

const Value *term_element_count(Evaluator *self, const Value *shape, gint64 axis) {
    const Value *items[] = {term_operand(self, ASPECT_TENSOR, shape->operand.is_output, shape->operand.index),
                            value_number(self->values, axis)};
    return term_call(
        self, &(Call){.name = self->element_count_name, .arguments = items, .count = 1 + (axis != 0)}, 0);
}

const Value *term_each_size(Evaluator *self, const Value *shape) {
    return term_index(self, shape, VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER));
}

const Value *size_after_rounds(Evaluator *self, const Value *old, const Value *value) {
    gboolean multiplies = value->form == FORM_OPERATOR && value->op == OP_MULTIPLY;
    if (value->count != 2 || (value->items[0] != old && value->items[1] != old) ||
        !(multiplies || (value->form == FORM_CALL && g_strcmp0(value->name, "max") == 0)))
        return NULL;
    const Value *size = value->items[value->items[0] == old];
    if (size->form != FORM_INDEX || size->base->aspect != ASPECT_SHAPE ||
        size->items[0]->form != FORM_COUNTER)
        return NULL;
    // A bound on the largest size is a bound on each.
    if (!multiplies)
        return value_is_number(old) && old->number <= 1 ? size : NULL;
    const Value *count = term_element_count(self, size->base, size->items[0]->number);
    return value_is_number(old) && old->number == 1 ? count : term_operator(self, OP_MULTIPLY, count, old);
}

const Value *size_scaled(Evaluator *self, const Value *size, const Value *factors) {
    if (factors->kind != VALUE_CHOICE || !(size->reach & REACHES_OPERANDS) || !is_size(self, size))
        return NULL;
    const Value *result = self->unknown;
    Cond covered = COND_FALSE;
    for (guint i = 0; i < factors->count; i++) {
        const Value *option = factors->items[i];
        if (!value_is_number(option->base) || i >= FACTOR_LIMIT)
            return NULL;
        result = value_either(self->values, covered, result, option->yes,
                              term_operator(self, OP_MULTIPLY, size, option->base));
        covered = either(self, covered, option->yes);
    }
    return result;
}

void sizes_unpacked(Evaluator *self, const Node *targets, const Value *value) {
    if (value->aspect != ASPECT_SHAPE || targets->origin->file->language != LANGUAGE_PYTHON)
        return;
    for (guint i = 0; i < targets->count; i++) {
        if (targets->kids[i] == NULL || targets->kids[i]->kind == IR_UNARY)
            return;
    }
    Subject rank = {.about = ABOUT_RANK, .operand = value->operand};
    if (strict_counts(self))
        demand(self, targets,
               truth_exact(self, logic_between(self->logic, rank, targets->count, targets->count)),
               END_ABORTS);
}
