// Constant tables, and the look-ups and comparisons that every standard library has.
#include "eval/machine.h"

#include "catalog/dtype.h"

#include <string.h>

static const Value *key_of(const Value *item, const Value *key) {
    gboolean is_row = item->kind == VALUE_LIST && item->count == 2 && (item->op || key->kind != VALUE_LIST);
    return is_row ? item->items[0] : item;
}

static Truth equals(Evaluator *self, const Value *a, const Value *b, const Node *at) {
    if (a->kind != VALUE_LIST || b->kind != VALUE_LIST || a->count != b->count)
        return compare(self, OP_EQUAL, a, b, at);
    Truth all = TRUTH_YES;
    for (guint i = 0; i < a->count; i++) {
        Truth one = equals(self, a->items[i], b->items[i], at);
        all = (Truth){both(self, all.yes, one.yes), either(self, all.no, one.no)};
    }
    return all;
}

Truth list_holds(Evaluator *self, const Value *list, const Value *key, const Node *at) {
    if (list->form == FORM_CALL && list->count - 1 < 2 && g_strcmp0(list->name, "range") == 0) {
        const Value *start = list->count == 2 ? list->items[0] : value_number(self->values, 0);
        Truth from = compare(self, OP_AT_LEAST, key, start, at),
              below = compare(self, OP_LESS, key, list->items[list->count - 1], at);
        return (Truth){both(self, from.yes, below.yes), either(self, from.no, below.no)};
    }
    if (list->kind != VALUE_LIST || list->count == 0) {
        Call call = {.at = at, .name = name_of("contains"), .object = list, .arguments = &key, .count = 1};
        return current_tone(self) == TONE_PLAIN ? TRUTH_EITHER
                                                : truth_of(self, term_call(self, &call, 0), at);
    }
    Truth any = {list->flags & IS_OPEN ? COND_TRUE : COND_FALSE, COND_TRUE};
    for (guint i = 0; i < list->count && any.no != COND_FALSE && --self->run.fuel > 0; i++) {
        Truth one = equals(self, key, key_of(list->items[i], key), at);
        any = (Truth){either(self, any.yes, one.yes), both(self, any.no, one.no)};
    }
    return any;
}

static const Value *find_row(Evaluator *self, const Value *list, const Value *key, const Value *absent,
                             gboolean whole) {
    const Value *result = absent;
    Cond found = COND_FALSE, rest = COND_TRUE;
    const Node *at = self->frame->statement;
    if (at == NULL && key->kind != VALUE_TEXT && key->kind != VALUE_CONSTANT)
        return self->unknown;
    for (guint i = 0; i < list->count && rest != COND_FALSE && --self->run.fuel > 0; i++) {
        const Value *item = list->items[i], *own = key_of(item, key);
        if (own == item && !whole)
            continue;
        Truth is_it = equals(self, key, own, at);
        if (is_it.yes == COND_TRUE && is_it.no == COND_TRUE)
            return self->unknown;
        result = value_either(self->values, found, result, both(self, rest, is_it.yes),
                              whole ? item : item->items[1]);
        found = either(self, found, is_it.yes);
        rest = both(self, rest, is_it.no);
    }
    return value_either(self->values, found, result, rest, list->flags & IS_OPEN ? self->unknown : absent);
}

const Value *list_look_up(Evaluator *self, const Value *list, const Value *key, const Value *absent) {
    return find_row(self, list, key, absent, FALSE);
}

static const Value *name_fields(Evaluator *self, const Node *members, const Value *row) {
    const Value *fields[ARGUMENT_LIMIT];
    guint count = 0;
    for (guint i = 0; i < ir_count(members) && count < MIN(row->count, ARGUMENT_LIMIT); i++) {
        const Node *member = members->kids[i];
        if (member == NULL || member->kind != IR_VARIABLE)
            continue;
        const Value *pair[] = {VALUE(self->values, .kind = VALUE_TEXT, .name = member->name),
                               row->items[count]};
        if (pair[1]->kind == VALUE_LIST && pair[1]->op)
            return row;
        fields[count++] =
            value_make(self->values, &(Value){.kind = VALUE_LIST, .op = TRUE, .count = 2}, pair);
    }
    return count == row->count
               ? value_make(self->values, &(Value){.kind = VALUE_LIST, .count = count}, fields)
               : row;
}

const Value *list_as_records(Evaluator *self, const Node *class, const Value *list) {
    const Node *members = ir_kid(class, CLASS_MEMBERS);
    if (list->count == 0 || list->items[0]->kind != VALUE_LIST)
        return name_fields(self, members, list);
    g_autofree const Value **rows = g_new(const Value *, list->count);
    for (guint i = 0; i < list->count; i++) {
        const Value *row = list->items[i];
        if (row->kind == VALUE_LIST && row->op && row->items[1]->kind == VALUE_LIST &&
            row->items[0]->kind != VALUE_TEXT)
            rows[i] = value_make(self->values, row,
                                 (const Value *[]){row->items[0], name_fields(self, members, row->items[1])});
        else
            rows[i] = row->kind == VALUE_LIST && !row->op ? name_fields(self, members, row) : row;
    }
    return value_make(self->values, list, rows);
}

// The two things that a call compares: its object and its argument, or its first two arguments.
static gboolean pair_of(const Call *call, const Value **a, const Value **b) {
    if (call->count < 1U + (call->object == NULL))
        return FALSE;
    *a = call->object ? call->object : call->arguments[0];
    *b = call->arguments[call->object == NULL];
    return TRUE;
}

static const Value *test_type(Evaluator *self, const Call *call, guint64 words) {
    const Value *subject = call->object ? call->object : call->count > 0 ? call->arguments[0] : NULL;
    const Value *type = call->type_count > 0 ? call->types[0] : call->count == 2 ? call->arguments[1] : NULL;
    if (subject == NULL || type == NULL || dtype_of(self, type) != NULL)
        return NULL;
    if (call->type_count > 1)
        type = value_make(self->values, &(Value){.kind = VALUE_LIST, .count = call->type_count}, call->types);
    const Value *class = VALUE(self->values, .kind = VALUE_TERM, .form = FORM_TYPE, .base = subject);
    Truth is_it =
        bound(self, class) != class ? list_holds(self,
                                                 type->kind == VALUE_LIST
                                                     ? type
                                                     : value_make(self->values,
                                                                  &(Value){.kind = VALUE_LIST, .count = 1},
                                                                  &type),
                                                 class, call->at)
                                    : TRUTH_EITHER;
    if (words & WORD(ASKS) || g_str_has_prefix(call->name, "is") || g_str_has_prefix(call->name, "holds"))
        return value_truth(self->values, is_it);
    return is_it.yes == COND_FALSE                                    ? self->null
           : is_it.no == COND_FALSE && subject->aspect == ASPECT_NONE ? self->node
                                                                      : subject;
}

// any_of, all_of and their like, with a function for the test or a list of truths; NULL for any other call.
static const Value *quantify(Evaluator *self, const Call *call, const Value *list, const Value *test) {
    gboolean is_all = g_str_equal(call->name, "all_of") || g_str_equal(call->name, "all"),
             is_any = g_str_equal(call->name, "any_of") || g_str_equal(call->name, "any");
    if (!(is_all || is_any || g_str_equal(call->name, "none_of")) ||
        (test != NULL &&
         (test->kind != VALUE_CODE || (test->node->flags & IR_DECLARED) || (list->flags & IS_OPEN))))
        return NULL;
    Truth found = TRUTH_NO;
    for (guint i = 0; i < list->count; i++) {
        Call one = {.at = call->at, .arguments = &list->items[i], .count = 1, .use = USE_TESTED};
        const Value *answer = test ? call_function(self, test->node, &one, test) : list->items[i];
        Truth holds = answer ? truth_of(self, answer, call->at) : TRUTH_EITHER;
        holds = is_all ? truth_not(holds) : holds;
        found = (Truth){either(self, found.yes, holds.yes), both(self, found.no, holds.no)};
    }
    return value_truth(self->values, is_any ? found : truth_not(found));
}

// An iterator is the item that it points to, the start of a list is the list, and its end is null.
static const Value *call_on_list(Evaluator *self, const Call *call, const Value *list, guint64 words) {
    const Value *key = call->count > (call->object == NULL) ? call->arguments[call->count - 1] : NULL;
    if (words & (WORD(BEGINS) | WORD(ENDS)))
        return words & WORD(ENDS) ? self->null : list;
    if (key == NULL && call->object == NULL && list->items[0]->kind == VALUE_TRUTH)
        return quantify(self, call, list, NULL);
    if (key == NULL)
        return (words & WORD(COUNT)) && !(list->flags & IS_OPEN) && call->object != NULL
                   ? value_number(self->values, list->count)
                   : NULL;
    const Value *answer = quantify(self, call, list, key);
    if (answer != NULL)
        return answer;
    if (words & WORD(FINDS))
        return find_row(self, list, key, self->null, TRUE);
    if (words & WORD(CONTAINS)) {
        Truth holds = list_holds(self, list, key, call->at);
        return value_either(self->values, holds.yes, value_number(self->values, 1), holds.no,
                            value_number(self->values, 0));
    }
    return g_str_equal(call->name, "at") ? term_index(self, list, key)
           : g_str_equal(call->name, "get")
               ? list_look_up(self, list, call->arguments[0], call->count > 1 ? key : self->null)
               : NULL;
}

// What a call finds of all the node's sizes or operands at once; or NULL. One item stands for each.
static const Value *call_on_each(Evaluator *self, const Call *call, const Value *first) {
    gboolean is_start = first->form == FORM_CALL && first->base != NULL &&
                        (lexeme(self, first->name)->words.whole & WORD(BEGINS));
    const Value *all = is_start ? first->base : first;
    if (all->aspect != ASPECT_SHAPE && all->aspect != ASPECT_OPERANDS)
        return NULL;
    const Value *last = call->count > 0 ? call->arguments[call->count - 1] : self->unknown;
    if (all->aspect == ASPECT_SHAPE && ((lexicon_topics(self->lexicon, call->name) & TOPIC_PRODUCT) ||
                                        g_strcmp0(last->name, "multiplies") == 0))
        return term_element_count(self, all, 0);
    if (all->aspect == ASPECT_SHAPE && call->count <= 1 && g_str_equal(call->name, "max"))
        return term_each_size(self, all);
    if (last->kind != VALUE_CODE)
        return NULL;
    const Value *item = term_each_size(self, all);
    // fold(1, |a, b| a * b)
    const Value *pair[] = {call->count > 1 ? call->arguments[call->count - 2] : self->unknown, item};
    if (value_is_number(pair[0]) && !(last->node->flags & IR_DECLARED)) {
        const Value *step =
            call_function(self, last->node, &(Call){.at = call->at, .arguments = pair, .count = 2}, last);
        return step != NULL ? size_after_rounds(self, pair[0], step) : NULL;
    }
    return quantify(self, call, value_make(self->values, &(Value){.kind = VALUE_LIST, .count = 1}, &item),
                    last);
}

// NULL for any other call.
static const Value *call_arithmetic(Evaluator *self, const Call *call) {
    const Value *a = call->object, *b = call->count == 1 ? call->arguments[0] : NULL;
    if (a == NULL || b == NULL || !value_is_number(b))
        return NULL;
    if (g_str_equal(call->name, "is_multiple_of"))
        return value_truth(self->values, compare(self, OP_EQUAL, term_operator(self, OP_MODULO, a, b),
                                                 value_number(self->values, 0), call->at));
    gboolean raises = g_str_equal(call->name, "__pow__") || g_str_equal(call->name, "pow");
    const Value *power = raises && value_is_number(a) && b->number >= 0 && b->number < 64
                             ? value_number(self->values, 1)
                             : NULL;
    for (gint64 i = 0; power != NULL && i < b->number; i++)
        power = term_operator(self, OP_MULTIPLY, power, a);
    return power;
}

const Value *call_standard(Evaluator *self, const Call *call) {
    const WordMarks *words = &lexeme(self, call->name)->words;
    const Value *first = call->object ? call->object : call->count > 0 ? call->arguments[0] : NULL, *a, *b;
    if (first == NULL || call->name == NULL)
        return NULL;
    if (first->kind == VALUE_LIST && first->count > 0) {
        const Value *found = call_on_list(self, call, first, words->whole);
        if (found != NULL)
            return found;
    }
    // A module may stand before the function, as in np.prod(shape).
    const Value *summed =
        call_on_each(self, call, first->reach == 0 && call->count > 0 ? call->arguments[0] : first);
    summed = summed ? summed : call_arithmetic(self, call);
    if (summed != NULL)
        return summed;
    if (call->object == NULL && call->use == USE_VALUE && (words->whole & WORD(PURE)) &&
        g_str_has_prefix(call->name, "make_"))
        return value_make(self->values, &(Value){.kind = VALUE_LIST, .count = call->count}, call->arguments);
    // A list that a method may have changed is no longer known.
    const Node *receiver = call->object ? ir_kid(ir_last(call->at->kids[0]), 0) : NULL;
    Slot *slot =
        first->kind == VALUE_LIST && call->use == USE_DROPPED && receiver && receiver->kind == IR_NAME
            ? frame_find(self, receiver->name)
            : NULL;
    if (slot != NULL)
        frame_assign(self, slot, self->unknown);
    if ((words->whole & WORD(ENDS)) && call->use != USE_DROPPED)
        return self->null;
    if (is_identity(lexeme(self, call->name)) && (call->object == NULL || call->count == 0) &&
        call->count <= 2 && (call->use != USE_DROPPED || call->object == NULL) &&
        (call->count <= 1 || call->arguments[1]->kind == VALUE_NUMBER ||
         call->arguments[1]->kind == VALUE_TRUTH))
        return first;
    // A type that is called converts, or takes a list as its items.
    if (call->object == NULL && call->count == 1 && call->use != USE_DROPPED && !(call->at->flags & IR_NEW) &&
        (first->kind == VALUE_LIST && first->count > 0
             ? lexeme(self, call->name)->is_constant || call->type_count > 0 || !first->reach
             : dtype_spelt(call->name, strlen(call->name)) != NULL))
        return first;
    if (call->object != NULL && call->count == 0 && (words->last & WORD(SUCCESS)))
        return value_truth(self->values, status_succeeds(self, first));
    if (call->object != NULL && call->count == 0 && (words->last & WORD(FAILURE)))
        return words->first & WORD(ASKS) ? value_truth(self->values, truth_not(status_succeeds(self, first)))
               : first->kind == VALUE_STATUS ? first
                                             : NULL;
    // With more than two texts and a length, a function of that name is a kernel.
    if ((words->whole & WORD(ORDERS_TEXT)) && (call->object != NULL || call->count <= 3) &&
        pair_of(call, &a, &b)) {
        Truth same = compare(self, OP_EQUAL, a, b, call->at);
        return value_either(self->values, same.yes, value_number(self->values, 0), same.no,
                            value_number(self->values, 1));
    }
    if ((words->last & WORD(EQUALS)) && call->use != USE_DROPPED && pair_of(call, &a, &b) &&
        (a->kind == VALUE_TEXT || b->kind == VALUE_TEXT))
        return value_truth(self->values, compare(self, OP_EQUAL, a, b, call->at));
    return words->whole & WORD(TESTS_TYPE) ? test_type(self, call, words->any) : NULL;
}
