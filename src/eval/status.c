// Which results are successes, and which are failures.
#include "eval/machine.h"

const Value *status_make(Evaluator *self, gboolean succeeds) {
    return VALUE(self->values, .kind = VALUE_STATUS, .number = succeeds);
}

static guint64 result_words(Evaluator *self, const Node *function) {
    const Node *type = ir_last(ir_kid(function, FUNCTION_RESULT));
    return type ? lexeme(self, type->name)->words.last : 0;
}

gboolean returns_nothing(Evaluator *self, const Node *function) {
    return (result_words(self, function) & WORD(NO_TYPE)) && !(function->flags & IR_INDIRECT);
}

gboolean returns_truth(Evaluator *self, const Node *function) {
    return (result_words(self, function) & WORD(TRUTH_TYPE)) != 0;
}

gboolean returns_data(Evaluator *self, const Node *function) {
    const Node *type = ir_last(ir_kid(function, FUNCTION_RESULT));
    const char *dtype = type ? lexicon_dtype(self->lexicon, type->name) : NULL;
    return (result_words(self, function) & WORD(TENSOR)) || (dtype != NULL && dtype[0] == 'f');
}

static Truth for_each_option(Evaluator *self, const Node *function, const Value *choice) {
    Truth all = {COND_FALSE, COND_FALSE};
    for (guint i = 0; i < choice->count; i++) {
        const Value *option = choice->items[i];
        Truth one =
            function ? status_of_result(self, function, option->base) : status_succeeds(self, option->base);
        all = (Truth){either(self, all.yes, both(self, option->yes, one.yes)),
                      either(self, all.no, both(self, option->yes, one.no))};
    }
    return all;
}

Truth status_succeeds(Evaluator *self, const Value *value) {
    if (value->kind == VALUE_CHOICE)
        return for_each_option(self, NULL, value);
    // return {error};
    if (value->kind == VALUE_LIST && value->count == 1 && value->items[0]->kind == VALUE_STATUS)
        value = value->items[0];
    if (value->kind == VALUE_STATUS)
        return truth_known(value->number != 0);
    gboolean is_named =
        value->kind == VALUE_CONSTANT ||
        (value->kind == VALUE_TERM && value->form == FORM_ROOT && value->reach == 0 && !value->node);
    guint64 words = is_named ? lexeme(self, value->name)->words.any : 0;
    if (value->kind == VALUE_CONSTANT &&
        (words & (WORD(SUPPORTS) | WORD(UNSUPPORTED) | WORD(FAILURE))) == WORD(SUPPORTS))
        return TRUTH_YES;
    if (words & (WORD(SUCCESS) | WORD(FAILURE) | WORD(UNSUPPORTED)))
        return value->kind == VALUE_TERM && (words & WORD(STATUS))
                   ? TRUTH_EITHER
                   : truth_known((words & WORD(SUCCESS)) != 0);
    if (value->kind == VALUE_TERM && value->form == FORM_OPERATOR && value->op == OP_NEGATE &&
        value->items[0]->kind == VALUE_CONSTANT)
        return TRUTH_NO;
    if (value_is_number(value) && (value->number < 0 || (value->number == 0 && value->kind == VALUE_NUMBER)))
        return truth_known(value->number == 0);
    return TRUTH_EITHER;
}

Truth status_of_result(Evaluator *self, const Node *function, const Value *value) {
    if (value->kind == VALUE_CHOICE)
        return for_each_option(self, function, value);
    if (returns_nothing(self, function))
        return TRUTH_EITHER;
    if (value->kind == VALUE_TRUTH)
        return (Truth){value->yes, value->no};
    if (value->kind == VALUE_NULL)
        return ir_kid(function, FUNCTION_RESULT) != NULL || function->name == NULL ? TRUTH_NO : TRUTH_EITHER;
    if (value->kind == VALUE_NUMBER && (returns_truth(self, function) || (function->flags & IR_INDIRECT)))
        return truth_known(value->number != 0);
    Truth succeeds = status_succeeds(self, value);
    return succeeds.yes == succeeds.no && value == self->run.failure && self->frame->caller == NULL
               ? TRUTH_NO
               : succeeds;
}

const Value *status_as_result(Evaluator *self, const Node *function, const Value *value) {
    gboolean is_empty = value->kind == VALUE_LIST && value->count == 0;
    if (value->kind != VALUE_STATUS && !is_empty)
        return value;
    if (returns_truth(self, function))
        return value_truth(self->values, truth_known(!is_empty && value->number));
    if (function->flags & IR_INDIRECT)
        return is_empty || !value->number ? self->null : self->unknown;
    // `return {};` makes the default of its type: nothing for an optional, and success for a status.
    const Node *type = ir_last(ir_kid(function, FUNCTION_RESULT));
    if (is_empty && type != NULL &&
        (g_str_equal(type->name, "optional") ||
         type_core(ir_kid(function, FUNCTION_RESULT)) != ir_kid(function, FUNCTION_RESULT)))
        return self->null;
    return is_empty && (result_words(self, function) & WORD(STATUS_TYPE)) ? status_make(self, TRUE) : value;
}
