// Tests, as conditions on the node. One that says nothing of coverage, such as a test for a null pointer or
// for a malformed model, can come out either way, and so makes no condition.
#include "eval/machine.h"

#include "catalog/dtype.h"

#include <string.h>

// Under a message that blames the model, a bound from these on is still the backend's own.
enum { LEAST_RANK_LIMIT = 4, LEAST_SIZE_LIMIT = 16, QUOTE_LIMIT = 400 };

Truth truth_exact(Evaluator *self, Cond when) {
    return (Truth){when, logic_not(self->logic, when)};
}

const Value *bound(Evaluator *self, const Value *value) {
    if (value->kind != VALUE_TERM)
        return value;
    for (guint i = 0; i < self->run.binding_count; i++) {
        if (self->run.bindings[i].term == value) {
            self->run.consultations++;
            return self->run.bindings[i].constant;
        }
    }
    // Another site may bind it, so what is learnt here holds for this one alone.
    self->run.consultations += memo_get(&self->holders, value) != NULL;
    return value;
}

const char *dtype_of(Evaluator *self, const Value *value) {
    if (value->kind == VALUE_CLASS)
        return lexicon_dtype(self->lexicon, value->node->name);
    gboolean is_named = value->kind == VALUE_CONSTANT || value->kind == VALUE_TEXT ||
                        (value->kind == VALUE_TERM && value->reach == 0 && value->form <= FORM_MEMBER);
    // GetType<float>() and the like.
    if (value->kind == VALUE_TERM && value->form == FORM_CALL && value->count == 1 && value->reach == 0)
        return dtype_of(self, value->items[0]);
    const char *dtype = is_named && value->name != NULL ? lexicon_dtype(self->lexicon, value->name) : NULL;
    return dtype == NULL && value->kind == VALUE_CONSTANT && value->base != NULL ? dtype_of(self, value->base)
                                                                                 : dtype;
}

static gboolean is_literal(const Value *value) {
    return value->kind == VALUE_NUMBER || value->kind == VALUE_TEXT || value->kind == VALUE_CONSTANT ||
           value->kind == VALUE_CLASS;
}

static Name literal_name(const Value *value) {
    return value->kind == VALUE_CLASS ? value->node->name : value->name;
}

static gboolean orders(IrOperator op, gint64 a, gint64 b) {
    return op == OP_EQUAL ? a == b : op == OP_LESS ? a < b : a > b;
}

static Cond number_atom(Evaluator *self, Subject subject, IrOperator op, gint64 number) {
    if ((op == OP_LESS && number == G_MININT64) || (op == OP_GREATER && number == G_MAXINT64))
        return COND_FALSE;
    return logic_between(self->logic, subject, op == OP_LESS ? G_MININT64 : number + (op == OP_GREATER),
                         op == OP_GREATER ? G_MAXINT64 : number - (op == OP_LESS));
}

static Truth opaque(Evaluator *self, Name text, const Node *at) {
    g_autofree char *quoted = text ? NULL : ir_quote(at, QUOTE_LIMIT);
    return truth_exact(
        self, logic_holds(self->logic, (Subject){.about = ABOUT_OPAQUE, .text = text ? text : quoted}));
}

static gboolean reaches_one_operand(const Value *value) {
    guint operands = value->reach & REACHES_OPERANDS;
    return operands != 0 && (operands & (operands - 1)) == 0;
}

static gboolean opaque_counts(Evaluator *self, IrOperator op, const Value *term, const Value *other) {
    if (term->kind != VALUE_TERM && term->kind != VALUE_UNKNOWN)
        return FALSE;
    gboolean names_mode = op == OP_EQUAL && other->kind != VALUE_NUMBER && is_literal(other) &&
                          !(other->flags & IS_NUMBERED && !(other->flags & IS_ENUMERATOR));
    gboolean is_bound =
        is_literal(other) && (op != OP_EQUAL || term->op == OP_MODULO) &&
        (is_size(self, term) || term->aspect == ASPECT_RANK) &&
        (term->op == OP_MODULO || !value_is_number(other) || other->number >= LEAST_SIZE_LIMIT);
    Tone tone = current_tone(self);
    if (tone == TONE_QUESTION)
        return TRUE;
    // A kernel keeps attributes in its members. What its caller passes, or a library says, is not the node's.
    gboolean is_kept =
        term->kind == VALUE_TERM &&
        (term->form == FORM_MEMBER ||
         (term->form == FORM_ROOT && (term->node == NULL || term->node->parent->kind != IR_LIST)));
    // In an assertion, or under a message, a relation between sizes is a check on the model.
    gboolean relates = (term->reach & REACHES_OPERANDS) && (other->reach & REACHES_OPERANDS) &&
                       (term->aspect == ASPECT_RANK || term->aspect == ASPECT_SHAPE
                            ? other->aspect == term->aspect
                            : is_size(self, term) && is_size(self, other));
    relates |= term->aspect == ASPECT_ATTRIBUTE && other->kind == VALUE_TERM &&
               other->form == FORM_OPERATOR && other->items[0]->aspect == ASPECT_RANK;
    if (tone == TONE_UNSUPPORTED)
        return is_literal(other)
                   ? term->reach != 0 || is_kept
                   : relates || ((term->reach & REACHES_OPERANDS) && (other->reach & REACHES_OPERANDS) &&
                                 term->reach != other->reach);
    gboolean aligns = (term->op == OP_MODULO || (term->op == OP_BIT_AND && is_size(self, term))) &&
                      term->form == FORM_OPERATOR && reaches_one_operand(term);
    // Whatever is measured of an operand, a large bound on it is the backend's own.
    gboolean caps = op != OP_EQUAL && reaches_one_operand(term) && value_is_number(other) &&
                    other->number >= LEAST_SIZE_LIMIT && other->number < G_MAXINT32;
    return (is_bound && reaches_one_operand(term)) ||
           ((relates || aligns || caps) && declines_plainly(self)) ||
           (tone == TONE_PLAIN && names_mode && term->reach != 0 && term->kind == VALUE_TERM &&
            (term->form != FORM_ROOT || term->aspect != ASPECT_NONE));
}

static Truth compare_opaque(Evaluator *self, IrOperator op, const Value *a, const Value *b, const Node *at) {
    gboolean tests_emptiness =
        value_is_number(b) && b->number == 0 && a->form == FORM_CALL && a->reach != 0 &&
        (lexeme(self, a->name)->words.any & (WORD(COUNT) | WORD(GETS))) && op == OP_EQUAL &&
        !(lexeme(self, a->name)->words.any & WORD(ATTRIBUTES)) && current_tone(self) != TONE_QUESTION;
    tests_emptiness |= a->form == FORM_INDEX && is_size(self, a) && value_is_number(b) && b->number == 0 &&
                       !self->run.is_question;
    // queue == INVALID_HANDLE, and `if let Err(e) = launch(node)`
    gboolean tests_failure = (a->reach == 0 || a->form == FORM_CALL) && b->kind == VALUE_CONSTANT &&
                             !self->run.is_question && (lexeme(self, b->name)->words.any & WORD(FAILURE));
    gboolean tests_overflow = op != OP_EQUAL && b->kind == VALUE_CONSTANT && !self->run.is_question &&
                              (lexicon_topics(self->lexicon, b->name) & TOPIC_OVERFLOW);
    if (((a->flags | b->flags) & IS_WORK) || tests_failure || tests_overflow || b->kind == VALUE_CODE ||
        a->form == FORM_COUNTER || b->form == FORM_COUNTER || tests_emptiness || tests_state(self, a) ||
        !(opaque_counts(self, op, a, b) || (comparison_limits(self, op, a, b) && strict_counts(self))))
        return TRUTH_EITHER;
    Name left = value_describe(a), right = value_describe(b);
    if (left == NULL || right == NULL) {
        if (current_tone(self) != TONE_QUESTION)
            return TRUTH_EITHER;
        // The source's own words stand for the test as it is written, which the caller has turned around.
        Truth written = opaque(self, NULL, at);
        gboolean is_turned =
            at->kind == IR_BINARY && (at->op == OP_UNEQUAL || at->op == OP_AT_MOST || at->op == OP_AT_LEAST);
        return is_turned ? truth_not(written) : written;
    }
    Subject subject = {.about = ABOUT_OPAQUE, .text = left};
    if (value_is_number(b) && !(b->flags & IS_ENUMERATOR))
        return truth_exact(self, number_atom(self, subject, op, b->number));
    if (op == OP_EQUAL && is_literal(b))
        return truth_exact(self, logic_is(self->logic, subject, literal_name(b)));
    gboolean swaps = op == OP_EQUAL ? strcmp(left, right) > 0 : op == OP_LESS;
    return opaque(
        self,
        name_printf("%s %s %s", swaps ? right : left, op == OP_EQUAL ? "==" : ">", swaps ? left : right), at);
}

static gboolean number_counts(Evaluator *self, const Value *term, IrOperator op, gint64 number) {
    if (term->aspect == ASPECT_OPSET)
        return TRUE;
    gboolean is_size_test = term->aspect == ASPECT_DIMENSION && term->number == 0;
    // A tensor with no elements is a special case everywhere, and no limit.
    if (is_size_test && (number <= 0 || (op == OP_LESS && number == 1)))
        return FALSE;
    Tone tone = current_tone(self);
    if (tone == TONE_QUESTION || tone == TONE_UNSUPPORTED)
        return TRUE;
    if (term->aspect == ASPECT_ATTRIBUTE)
        return tone == TONE_PLAIN && (op == OP_EQUAL || number > (op == OP_LESS) || declines_plainly(self));
    if (tone == TONE_PLAIN || term->number != 0)
        return !is_size_test || number < G_MAXINT32;
    return op != OP_EQUAL && number >= (is_size_test ? LEAST_SIZE_LIMIT : LEAST_RANK_LIMIT) &&
           number < G_MAXINT32;
}

static Truth compare_dtype(Evaluator *self, const Value *term, const Value *other, const Node *at) {
    if (other->aspect == ASPECT_DTYPE) {
        gboolean swaps = term->operand.is_output != other->operand.is_output
                             ? term->operand.is_output
                             : term->operand.index > other->operand.index;
        if (term->reach == other->reach && term->operand.index == other->operand.index)
            return term == other ? TRUTH_YES : TRUTH_EITHER;
        Subject same = {.about = ABOUT_SAME_DTYPE,
                        .operand = (swaps ? other : term)->operand,
                        .other = (swaps ? term : other)->operand};
        return blames_others(self) && !strict_counts(self)
                   ? TRUTH_EITHER
                   : truth_exact(self, logic_holds(self->logic, same));
    }
    const char *dtype = dtype_of(self, other);
    // The node's own `type` may be its kind of op, but an operand's is a dtype whatever the project calls it.
    // Its `backend_type` is none, and an enum without one known dtype shows that.
    const Node *all = dtype == NULL ? enum_of(self, other) : NULL;
    if (dtype == NULL && other->kind == VALUE_CONSTANT && !term->op &&
        (all == NULL || enum_count_dtypes(self, all) > 0) &&
        !(lexeme(self, other->name)->words.last & (WORD(COUNT) | WORD(FAILURE))))
        dtype = dtype_named_or_own(other->name);
    if (dtype == NULL)
        return term->op || current_tone(self) != TONE_QUESTION
                   ? TRUTH_EITHER
                   : compare_opaque(self, OP_EQUAL, term, other, at);
    note_dtype_enum(self, other);
    return truth_exact(
        self, logic_is(self->logic, (Subject){.about = ABOUT_DTYPE, .operand = term->operand}, dtype));
}

// The step of `size / step * step`, or NULL for any other value.
static const Value *rounding_step(const Value *value, const Value *size) {
    for (guint i = 0; value->form == FORM_OPERATOR && value->op == OP_MULTIPLY && i < 2; i++) {
        const Value *quotient = value->items[i];
        if (quotient->form == FORM_OPERATOR && quotient->op == OP_DIVIDE && quotient->items[0] == size &&
            quotient->items[1] == value->items[!i])
            return value->items[!i];
    }
    return NULL;
}

// Code that only a size below 1 reaches serves empty or unsized tensors, and is not the op's kernel.
static gboolean skips_empty_tensor(Evaluator *self, const Value *term, IrOperator op, const Value *other) {
    const Node *statement = self->frame->statement;
    if (!value_is_number(other) || (op == OP_EQUAL ? other->number != 0 : other->number > (op == OP_LESS)))
        return FALSE;
    return term->name == self->element_count_name ||
           (term->aspect == ASPECT_DIMENSION && term->number == 0 && term->operand.index == 0 &&
            statement != NULL && statement->kind == IR_IF && (!self->run.is_question || op == OP_EQUAL));
}

static gboolean is_count_of_none(Evaluator *self, const Value *term, const Value *other) {
    return value_is_number(other) && other->number == 0 &&
           (lexeme(self, term->name)->words.last & WORD(COUNT));
}

static Truth compare_term(Evaluator *self, IrOperator op, const Value *term, const Value *other,
                          const Node *at) {
    static const About ABOUTS[] = {[ASPECT_RANK] = ABOUT_RANK,
                                   [ASPECT_DIMENSION] = ABOUT_DIMENSION,
                                   [ASPECT_ATTRIBUTE] = ABOUT_ATTRIBUTE,
                                   [ASPECT_OPSET] = ABOUT_OPSET,
                                   [ASPECT_DOMAIN] = ABOUT_DOMAIN};
    // However an operand's type was reached, it is that operand's.
    if (term->aspect == ASPECT_NONE && term->kind == VALUE_TERM && op == OP_EQUAL &&
        reaches_one_operand(term) && !(term->reach & 1 << 6) &&
        (lexeme(self, term->name)->words.last & WORD(DTYPE)) && other->kind == VALUE_CONSTANT &&
        dtype_of(self, other) != NULL)
        term = term_operand(self, ASPECT_DTYPE, term->reach >> 7,
                            term->reach >> 7 ? 0 : g_bit_nth_lsf(term->reach >> 1, -1));
    // rank + 1 <= 4
    gboolean shifts = term->kind == VALUE_TERM && term->form == FORM_OPERATOR &&
                      (term->op == OP_ADD || term->op == OP_SUBTRACT) && value_is_number(other);
    for (guint i = 0; shifts && i <= (term->op == OP_ADD); i++) {
        if (value_is_number(term->items[!i]))
            return compare(
                self, op, term->items[i],
                term_operator(self, term->op == OP_ADD ? OP_SUBTRACT : OP_ADD, other, term->items[!i]), at);
    }
    const Value *step = op == OP_EQUAL ? rounding_step(other, term) : NULL;
    if (step != NULL)
        return compare(self, op, term_operator(self, OP_MODULO, term, step), value_number(self->values, 0),
                       at);
    // min(rank, 4) == rank
    const Value *extreme = other->form == FORM_CALL ? other : term, *own = extreme == other ? term : other;
    if (op == OP_EQUAL && extreme->form == FORM_CALL && extreme->count == 2 && extreme->items[0] == own &&
        g_strcmp0(extreme->name, "min") == 0)
        return compare(self, OP_AT_MOST, own, extreme->items[1], at);
    if (skips_empty_tensor(self, term, op, other))
        return truth_known(op == OP_GREATER);
    if (term->aspect == ASPECT_ATTRIBUTE && (tests_state(self, term) || is_count_of_none(self, term, other) ||
                                             (!self->run.is_question && tests_arity(self, op, term, other))))
        return TRUTH_EITHER;
    if (term->aspect == ASPECT_DTYPE && op == OP_EQUAL)
        return compare_dtype(self, term, other, at);
    const Node *dtypes = term->aspect == ASPECT_DTYPE && value_is_number(other) ? enum_of(self, other) : NULL;
    if (dtypes != NULL && dtype_of(self, other) != NULL)
        return dtypes_where(self, term, dtypes, op, other->number);
    // A shape that is compared with a number was `dim()`, which some libraries call the rank.
    if (term->aspect == ASPECT_SHAPE && value_is_number(other))
        term = term_operand(self, ASPECT_RANK, term->operand.is_output, term->operand.index);
    // strides != [1, 1]
    Name listed =
        term->aspect == ASPECT_ATTRIBUTE && other->kind == VALUE_LIST && other->count > 0 && !other->reach
            ? value_describe(other)
            : NULL;
    if (listed != NULL)
        return compare_opaque(self, op, term, VALUE(self->values, .kind = VALUE_CONSTANT, .name = listed),
                              at);
    if (term->aspect < ASPECT_RANK || !is_literal(other))
        return compare_opaque(self, op, term, other, at);
    Subject subject = {ABOUTS[term->aspect], term->operand,     {0, 0},
                       term->axis,           (int)term->number, term->name};
    gboolean takes_words = term->aspect == ASPECT_ATTRIBUTE || term->aspect == ASPECT_DOMAIN;
    if (value_is_number(other) && !(takes_words && (other->flags & IS_ENUMERATOR)))
        return number_counts(self, term, op, other->number) ||
                       (comparison_limits(self, op, term, other) && strict_counts(self))
                   ? truth_exact(self, number_atom(self, subject, op, other->number))
                   : TRUTH_EITHER;
    if (!takes_words || op != OP_EQUAL)
        return compare_opaque(self, op, term, other, at);
    if (is_enum_count(self, other))
        return TRUTH_NO;
    return blames_others(self) && !strict_counts(self)
               ? TRUTH_EITHER
               : truth_exact(self, logic_is(self->logic, subject, literal_name(other)));
}

static Truth is_absent(Evaluator *self, const Value *value) {
    if (value->aspect == ASPECT_TENSOR)
        return truth_not(truth_exact(
            self, logic_holds(self->logic, (Subject){.about = ABOUT_PRESENCE, .operand = value->operand})));
    Name text = value_describe(value);
    return text ? truth_not(opaque(self, text, NULL)) : TRUTH_EITHER;
}

static Truth compare_null(Evaluator *self, const Value *value, const Node *at) {
    if (value->kind == VALUE_NULL || value->kind == VALUE_NUMBER)
        return truth_known(value->number == 0);
    if (value->kind == VALUE_TRUTH)
        return (Truth){value->no, value->yes};
    if (value->kind != VALUE_TERM && value->kind != VALUE_UNKNOWN)
        return value->kind == VALUE_STATUS || value->kind == VALUE_CONSTANT ? TRUTH_EITHER : TRUTH_NO;
    // An op that runs only where a variable is set is off for most users.
    Name setting =
        value->form == FORM_CALL && g_strcmp0(value->name, "getenv") == 0 ? value_describe(value) : NULL;
    if (setting != NULL)
        return truth_not(opaque(self, setting, NULL));
    if (searches_device_name(self, value) && (self->run.is_question || strict_counts(self)))
        return is_absent(self, value);
    gboolean is_operand = value->aspect == ASPECT_TENSOR || value->aspect == ASPECT_NODE;
    if (is_operand && value->operand.index == 0)
        return TRUTH_NO;
    Tone tone = is_operand ? current_tone(self) : TONE_PLAIN;
    if (tone == TONE_QUESTION || tone == TONE_UNSUPPORTED)
        return is_absent(self, value);
    if (is_unknown_part(self, value) && strict_counts(self))
        return is_absent(self, value);
    // To refuse a node that has something, such as a bias, is a limit.
    gboolean is_part =
        is_operand || value->aspect == ASPECT_ATTRIBUTE || (value->form == FORM_MEMBER && value->reach != 0);
    return is_part && is_refused_when_set(self, at) && strict_counts(self)
               ? (Truth){is_absent(self, value).yes, COND_TRUE}
               : TRUTH_EITHER;
}

static Truth compare_known(Evaluator *self, IrOperator op, const Value *a, const Value *b) {
    gboolean are_enumerators = a->flags & b->flags & IS_ENUMERATOR;
    if (value_is_number(a) && value_is_number(b) && !(are_enumerators && op == OP_EQUAL))
        return truth_known(orders(op, a->number, b->number));
    Truth left = status_succeeds(self, a), right = status_succeeds(self, b);
    if (op != OP_EQUAL)
        return TRUTH_EITHER;
    if (a->kind == VALUE_STATUS || b->kind == VALUE_STATUS || a->kind == VALUE_NUMBER ||
        b->kind == VALUE_NUMBER) {
        gboolean are_statuses = left.yes != left.no && right.yes != right.no;
        return are_statuses && (left.yes || right.yes) ? truth_known(left.yes == right.yes) : TRUTH_EITHER;
    }
    if (!is_literal(a) || !is_literal(b))
        return a == b ? TRUTH_YES : a->kind == VALUE_CODE && b->kind == VALUE_CODE ? TRUTH_NO : TRUTH_EITHER;
    if (literal_name(a) == literal_name(b) || a->base == b || b->base == a)
        return TRUTH_YES;
    // Two libraries' names for success are most likely one number.
    if (!are_enumerators && left.no == COND_FALSE && right.no == COND_FALSE)
        return TRUTH_EITHER;
    // A type's parameter that no call has given may be any type.
    gboolean is_typed = dtype_of(self, a) != NULL, is_other_typed = dtype_of(self, b) != NULL;
    if (is_typed && is_other_typed && !are_enumerators)
        return truth_known(dtype_of(self, a) == dtype_of(self, b));
    return is_typed != is_other_typed && !((a->flags | b->flags) & IS_ENUMERATOR) && a->kind != VALUE_TEXT
               ? TRUTH_EITHER
               : TRUTH_NO;
}

static Truth compare_options(Evaluator *self, IrOperator op, const Value *choice, const Value *other,
                             const Node *at) {
    Truth all = {COND_FALSE, COND_FALSE};
    for (guint i = 0; i < choice->count && --self->run.fuel > 0; i++) {
        const Value *option = choice->items[i];
        Truth one = other ? compare(self, op, option->base, other, at) : truth_of(self, option->base, at);
        all = (Truth){either(self, all.yes, both(self, option->yes, one.yes)),
                      either(self, all.no, both(self, option->yes, one.no))};
    }
    return all;
}

static int weight(const Value *value) {
    return value->kind == VALUE_CHOICE  ? 5
           : value->kind == VALUE_TRUTH ? 4
           : value->kind == VALUE_TERM  ? 2 + (value->aspect != ASPECT_NONE)
                                        : value->kind == VALUE_UNKNOWN;
}

Truth compare(Evaluator *self, IrOperator op, const Value *a, const Value *b, const Node *at) {
    if (op == OP_UNEQUAL || op == OP_AT_MOST || op == OP_AT_LEAST)
        return truth_not(compare(self,
                                 op == OP_UNEQUAL   ? OP_EQUAL
                                 : op == OP_AT_MOST ? OP_GREATER
                                                    : OP_LESS,
                                 a, b, at));
    if (a->kind != VALUE_NULL && b->kind != VALUE_NULL) {
        bind_by_row(self, a->kind == VALUE_TEXT ? b : a, a->kind == VALUE_TEXT ? a : b);
        bind_by_kind(self, a->kind == VALUE_CONSTANT ? b : a, a->kind == VALUE_CONSTANT ? a : b);
        a = bound(self, a);
        b = bound(self, b);
    }
    if (weight(a) < weight(b) || (a->kind == VALUE_NULL && b->kind != VALUE_NULL))
        return compare(self, op == OP_EQUAL ? op : op == OP_LESS ? OP_GREATER : OP_LESS, b, a, at);
    if (a->kind == VALUE_CHOICE)
        return compare_options(self, op, a, b, at);
    gboolean is_zero = b->kind == VALUE_NUMBER && b->number == 0;
    if (b->kind == VALUE_NULL || (is_zero && op == OP_EQUAL && (a->flags & IS_POINTER)))
        return compare_null(self, a, at);
    if (a->kind == VALUE_TRUTH || (b->kind == VALUE_TRUTH && op == OP_EQUAL)) {
        if (op != OP_EQUAL ||
            (b->kind != VALUE_TRUTH && b->kind != VALUE_NUMBER && a->yes + a->no != COND_TRUE))
            return TRUTH_EITHER;
        Truth other = truth_of(self, b, at);
        return (Truth){either(self, both(self, a->yes, other.yes), both(self, a->no, other.no)),
                       either(self, both(self, a->yes, other.no), both(self, a->no, other.yes))};
    }
    if (a->kind != VALUE_TERM && a->kind != VALUE_UNKNOWN)
        return compare_known(self, op, a, b);
    // Two calls that are written alike may still give different things.
    return a == b && a->aspect != ASPECT_NONE ? truth_known(op == OP_EQUAL)
                                              : compare_term(self, op, a, b, at);
}

// `is_float<T>()`, `is_f16(x)` and `is_quantized(type)` ask for a dtype.
static Cond dtype_question(Evaluator *self, const Value *call) {
    const Value *operand = call->base && call->base->aspect != ASPECT_NONE ? call->base : NULL;
    const char *dtype = NULL;
    for (guint i = 0; i < call->count; i++) {
        const Value *item = call->items[i];
        item = item->kind == VALUE_TERM && item->base != NULL && item->base->aspect == ASPECT_DTYPE
                   ? item->base
                   : item;
        operand = operand == NULL && item->aspect != ASPECT_NONE ? item : operand;
        dtype = dtype ? dtype : dtype_of(self, call->items[i]);
    }
    if (operand == NULL || operand->aspect > ASPECT_DTYPE || call->count > 1 + (dtype != NULL))
        return COND_FALSE;
    Subject subject = {.about = ABOUT_DTYPE, .operand = operand->operand};
    const char *asked_for =
        g_ascii_strncasecmp(call->name, "is", 2) == 0 ? call->name + 2 + (call->name[2] == '_') : "";
    if (dtype == NULL && strpbrk(asked_for, "0123456789") != NULL)
        dtype = dtype_spelt(asked_for, strlen(asked_for));
    guint64 kinds = lexeme(self, call->name)->words.any & (WORD(QUANTIZED) | WORD(FLOATING));
    Cond asked = dtype ? logic_is(self->logic, subject, dtype) : COND_FALSE;
    for (const DtypeInfo *info = dtype_table(); dtype == NULL && kinds != 0 && info->name != NULL; info++) {
        gboolean is_quantized = info->kind == DTYPE_QUANTIZED || info->kind == DTYPE_BLOCK;
        if (kinds & WORD(QUANTIZED) ? !is_quantized : info->kind == DTYPE_FLOAT)
            asked = either(self, asked, logic_is(self->logic, subject, info->name));
    }
    return dtype == NULL && (kinds & WORD(QUANTIZED)) ? logic_not(self->logic, asked) : asked;
}

static Truth truth_of_term(Evaluator *self, const Value *value, const Node *at) {
    if ((value->flags & IS_POINTER) || (value->form == FORM_CALL && g_strcmp0(value->name, "getenv") == 0) ||
        searches_device_name(self, value) || (value->aspect >= ASPECT_NODE && value->aspect <= ASPECT_SHAPE))
        return truth_not(compare_null(self, value, at));
    if (value->aspect != ASPECT_NONE || (value->kind == VALUE_TERM && value->form == FORM_OPERATOR) ||
        value->name == self->element_count_name)
        return truth_not(compare_term(self, OP_EQUAL, value, value_number(self->values, 0), at));
    const WordMarks *words = &lexeme(self, value->name)->words;
    gboolean asks = value->form == FORM_CALL && (words->any & (WORD(ASKS) | WORD(PROPERTY)));
    if ((value->flags & IS_WORK) || value->form == FORM_COUNTER || (words->any & WORD(EMPTY)) ||
        tests_state(self, value))
        return TRUTH_EITHER;
    Cond dtypes = asks ? dtype_question(self, value) : COND_FALSE;
    if (dtypes != COND_FALSE)
        return truth_exact(self, dtypes);
    Tone tone = current_tone(self);
    gboolean is_flag = value->form == FORM_MEMBER && value->base->aspect == ASPECT_TENSOR &&
                       ((words->first & WORD(ASKS)) || (words->any & (WORD(PROPERTY) | WORD(QUANTIZED))));
    // An operand's field that is no flag is a number, or a pointer whose type is not known.
    if (value->form == FORM_MEMBER && (value->reach & REACHES_OPERANDS) && tone != TONE_QUESTION &&
        !truth_limits(self, value))
        return tone == TONE_UNSUPPORTED || is_refused_when_set(self, at)
                   ? truth_not(compare_term(self, OP_EQUAL, value, value_number(self->values, 0), at))
                   : TRUTH_EITHER;
    gboolean counts =
        tone == TONE_QUESTION || (is_flag && declines_plainly(self)) ||
        (tone == TONE_UNSUPPORTED && (asks || value->form != FORM_CALL) && value->node == NULL) ||
        (tone == TONE_PLAIN && asks &&
         (reaches_one_operand(value) || value->base == self->node ||
          (value->count > 0 && value->items[0] == self->node)));
    Name text = counts || (truth_limits(self, value) && strict_counts(self)) ? value_describe(value) : NULL;
    if (text == NULL && tone != TONE_QUESTION)
        return TRUTH_EITHER;
    // A switch keeps its default unless the user sets it, so only the other value is a condition.
    Truth test = opaque(self, text, at);
    const Node *initial = value->form == FORM_ROOT && value->node && value->node->parent->kind != IR_LIST
                              ? ir_kid(value->node, 1)
                              : NULL;
    if (!counts && initial != NULL && initial->kind == IR_TRUTH)
        *(initial->op ? &test.yes : &test.no) = COND_TRUE;
    return test;
}

Truth truth_of(Evaluator *self, const Value *value, const Node *at) {
    switch ((ValueKind)value->kind) {
    case VALUE_TRUTH:
        return (Truth){value->yes, value->no};
    case VALUE_NULL:
    case VALUE_NUMBER:
        return truth_known(value->number != 0);
    case VALUE_CONSTANT:
        if (value_is_number(value))
            return truth_known(value->number != 0);
        return value->base ? truth_of(self, value->base, at) : truth_not(status_succeeds(self, value));
    case VALUE_CHOICE:
        return compare_options(self, OP_NONE, value, NULL, at);
    case VALUE_TERM:
    case VALUE_UNKNOWN:
        return truth_of_term(self, value, at);
    case VALUE_CODE:
    case VALUE_TEXT:
        return TRUTH_YES;
    default:
        return TRUTH_EITHER;
    }
}
