// What follows from seeing a whole enum: the order of its dtypes, masks of them, and switches that leave none
// out.
#include "eval/machine.h"

#include "base/strings.h"
#include "catalog/dtype.h"

const Node *enum_of(Evaluator *self, const Value *constant) {
    return memo_get(&self->enums, constant);
}

guint enum_count_dtypes(Evaluator *self, const Node *all) {
    guint count = 0;
    for (guint i = 0; i < ir_count(all); i++)
        count += all->kids[i] != NULL && all->kids[i]->name != NULL &&
                 lexicon_dtype(self->lexicon, all->kids[i]->name) != NULL;
    return count;
}

gboolean is_enum_count(Evaluator *self, const Value *constant) {
    const Node *all = enum_of(self, constant), *last = all ? ir_kid(all, all->count - 1) : NULL;
    return last != NULL && last->name == constant->name &&
           (g_str_has_suffix(last->name, "_COUNT") || g_str_has_suffix(last->name, "Count"));
}

Truth dtypes_where(Evaluator *self, const Value *dtype, const Node *all, IrOperator op, gint64 number) {
    Cond any = COND_FALSE;
    for (guint i = 0; i < all->count; i++) {
        const Value *each =
            all->kids[i] && all->kids[i]->kind == IR_VARIABLE ? declared_value(self, all->kids[i]) : NULL;
        if (each == NULL || !value_is_number(each))
            return TRUTH_EITHER;
        gboolean holds = op == OP_LESS ? each->number < number
                         : op == OP_GREATER
                             ? each->number <= number
                             : each->number >= 0 && each->number < 63 && (number >> each->number & 1);
        Truth is_it = holds ? compare(self, OP_EQUAL, dtype, each, all->kids[i]) : TRUTH_NO;
        any = either(self, any, both(self, is_it.yes, logic_not(self->logic, is_it.no)));
    }
    // The few that come first are named, and all others are left open.
    return truth_exact(self, op == OP_GREATER ? logic_not(self->logic, any) : any);
}

const Value *dtype_mask(Evaluator *self, IrOperator op, const Value *a, const Value *b) {
    if (op == OP_SHIFT_LEFT && a->kind == VALUE_NUMBER && a->number == 1) {
        if (b->kind == VALUE_CONSTANT && (b->flags & IS_ENUMERATOR) && dtype_of(self, b) != NULL)
            self->dtype_enum = enum_of(self, b);
        return b->aspect != ASPECT_DTYPE
                   ? NULL
                   : value_make(self->values,
                                &(Value){.kind = VALUE_TERM, .form = FORM_OPERATOR, .op = op, .count = 2},
                                (const Value *[]){a, b});
    }
    const Value *mask = value_is_number(a) ? a : b, *bit = mask == a ? b : a;
    if (op != OP_BIT_AND || self->dtype_enum == NULL || !value_is_number(mask) || bit->kind != VALUE_TERM ||
        bit->form != FORM_OPERATOR || bit->op != OP_SHIFT_LEFT || bit->items[1]->aspect != ASPECT_DTYPE)
        return NULL;
    Truth is_set = dtypes_where(self, bit->items[1], self->dtype_enum, OP_BIT_AND, mask->number);
    return value_either(self->values, is_set.yes, value_number(self->values, 1), is_set.no,
                        value_number(self->values, 0));
}

typedef struct {
    Name name;
    const Node *found;
} Search;

static gboolean find_enum(const Node *node, void *context) {
    Search *search = context;
    search->found = node->kind == IR_ENUM && node->name == search->name ? node : search->found;
    return search->found == NULL && node->kind <= IR_CLASS;
}

void learn_dtype_enum(Evaluator *self, Name member) {
    if (memo_find(&self->enums, member) == NULL) {
        const Node *field = symbols_field(self->symbols, member), *type = ir_last(ir_kid(field, 0));
        Search search = {type ? type->name : NULL, NULL};
        if (type != NULL)
            ir_walk(field->origin->unit->root, find_enum, &search);
        memo_set(&self->enums, member,
                 2 * enum_count_dtypes(self, search.found) > ir_count(search.found) ? search.found : NULL);
    }
    const Node *all = memo_get(&self->enums, member);
    self->dtype_enum = all != NULL ? all : self->dtype_enum;
}

void note_dtype_enum(Evaluator *self, const Value *constant) {
    const Node *all = enum_of(self, constant);
    if (all != NULL && !g_ptr_array_find(self->tested_enums, all, NULL))
        g_ptr_array_add(self->tested_enums, (gpointer)all);
}

void evaluator_each_dtype(Evaluator *self, void (*visit)(Name, const char *, void *), void *context) {
    for (guint i = 0; i < self->tested_enums->len; i++) {
        const Node *all = self->tested_enums->pdata[i];
        Name name = all->name;
        for (guint j = 0; j < all->count; j++) {
            const Node *each = all->kids[j];
            if (each == NULL || each->kind != IR_VARIABLE ||
                (lexeme(self, each->name)->words.last & (WORD(COUNT) | WORD(FAILURE))))
                continue;
            name = name ? name : each->name;
            const char *dtype = lexicon_dtype(self->lexicon, each->name);
            visit(name, dtype ? dtype : dtype_named_or_own(each->name), context);
        }
    }
}

const Value *item_for_dtype(Evaluator *self, const Value *list, const Value *dtype) {
    const Node *all = self->dtype_enum;
    const Value *result = self->unknown;
    Cond found = COND_FALSE;
    for (guint i = 0; i < ir_count(all); i++) {
        const Value *each =
            all->kids[i] && all->kids[i]->kind == IR_VARIABLE ? declared_value(self, all->kids[i]) : NULL;
        if (each == NULL || !value_is_number(each) || each->number < 0 || each->number >= list->count)
            continue;
        Truth is_it = compare(self, OP_EQUAL, dtype, each, all->kids[i]);
        if (is_it.yes == is_it.no)
            continue;
        result = value_either(self->values, found, result, is_it.yes, list->items[each->number]);
        found = either(self, found, is_it.yes);
    }
    return value_either(self->values, found, result, logic_not(self->logic, found), self->unknown);
}

gboolean switch_names_all(Evaluator *self, const Node *block, const Node *label) {
    const Node *all = enum_of(self, evaluate(self, ir_kid(label, 0), USE_VALUE));
    for (guint i = 0; i < ir_count(all); i++) {
        gboolean is_named = FALSE;
        for (guint j = 0; j < block->count && !is_named && all->kids[i] != NULL; j++) {
            const Node *other = block->kids[j];
            const Node *name = other != NULL && other->kind == IR_CASE ? ir_last(ir_kid(other, 0)) : NULL;
            is_named = name != NULL && name->name == all->kids[i]->name &&
                       other->origin->guard == block->origin->guard;
        }
        if (!is_named)
            return FALSE;
    }
    return all != NULL;
}

// Where the subject is any of the enum that holds these words (strings); COND_TRUE unless they are all of it.
static Cond is_any_mode(Evaluator *self, Subject subject, const GPtrArray *words, const Node *from) {
    const Node *first =
                   words->len > 1 ? symbols_find(self->symbols, name_of(words->pdata[0]), NULL, from) : NULL,
               *all = first != NULL && first->parent->kind == IR_ENUM ? first->parent : NULL;
    Cond any = all == NULL;
    for (guint i = 0; i < ir_count(all); i++) {
        const Node *mode = all->kids[i];
        if (mode != NULL && mode->name != NULL && strings_contain(words, mode->name))
            any = either(self, any, logic_is(self->logic, subject, mode->name));
        else if (mode == NULL || i + 1 < all->count || !(lexeme(self, mode->name)->words.last & WORD(COUNT)))
            return COND_TRUE;
    }
    return any;
}

Cond without_whole_enums(Evaluator *self, Cond when, const Node *from) {
    g_autoptr(GArray) subjects =
        when > COND_TRUE ? logic_subjects_about(self->logic, when, 1 << ABOUT_ATTRIBUTE) : NULL;
    for (guint i = 0; subjects != NULL && i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        g_autoptr(GPtrArray) words = logic_named_words(self->logic, when, subject);
        Cond valid = is_any_mode(self, subject, words, from),
             rest = logic_forget_subject(self->logic, when, subject);
        if (valid != COND_TRUE && both(self, rest, valid) == both(self, when, valid))
            when = rest;
    }
    return when;
}
