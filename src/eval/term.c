// Symbols, and which of them are the node's operands, types, shapes and attributes.
#include "eval/machine.h"

enum { OPERAND_LIMIT = 100, AXIS_LIMIT = 64 };
// How much arithmetic is followed: more in a helper that is asked for its result, as round_up() is.
enum { KERNEL_HEIGHT = 3, HELPER_HEIGHT = 5 };

static const guint64 ACCESSOR_WORDS = WORD(INPUT) | WORD(OUTPUT) | WORD(DTYPE) | WORD(RANK) | WORD(SHAPE) |
                                      WORD(REVERSED_SHAPE) | WORD(COUNT) | WORD(FILLER) | WORD(DATA);

const Value *term_operand(Evaluator *self, Aspect aspect, gboolean is_output, gint64 index) {
    return VALUE(self->values, .kind = VALUE_TERM, .aspect = aspect,
                 .operand = {(gint8)is_output, (gint8)index});
}

// `of` is an operand, or the node, whose own type and shape are taken for its main input's.
static const Value *aspect_of(Evaluator *self, const Value *of, Aspect aspect, gboolean is_reversed) {
    gboolean is_own = of == NULL || of->aspect == ASPECT_NODE || of->aspect == ASPECT_NONE;
    return VALUE(self->values, .kind = VALUE_TERM, .aspect = aspect,
                 .operand = is_own ? (Operand){0, 0} : of->operand, .flags = is_reversed ? IS_REVERSED : 0,
                 .op = is_own && aspect == ASPECT_DTYPE,
                 .base = aspect == ASPECT_DTYPE && of == self->node ? of : NULL);
}

static gboolean is_counter(const Value *value) {
    return value->kind == VALUE_TERM && value->form == FORM_COUNTER;
}

static const Value *plain_index(Evaluator *self, const Value *base, const Value *index) {
    // A constant whose value is out of sight may stand for any operand.
    guint8 reach = base->aspect == ASPECT_OPERANDS && index->kind == VALUE_CONSTANT ? REACHES_OPERANDS : 0;
    return value_make(
        self->values,
        &(Value){.kind = VALUE_TERM, .form = FORM_INDEX, .base = base, .count = 1, .reach = reach}, &index);
}

static const Value *dimension(Evaluator *self, const Value *shape, const Value *index) {
    gint64 axis = index->number;
    gboolean from_end = index->kind == VALUE_TERM && index->form == FORM_OPERATOR &&
                        index->op == OP_SUBTRACT && index->items[0]->aspect == ASPECT_RANK &&
                        value_is_number(index->items[1]);
    if (from_end)
        axis = index->items[1]->number > 0 ? -index->items[1]->number : AXIS_LIMIT;
    if ((!value_is_number(index) && !from_end) || axis <= -AXIS_LIMIT || axis >= AXIS_LIMIT)
        return plain_index(self, shape, index);
    return VALUE(self->values, .kind = VALUE_TERM, .aspect = ASPECT_DIMENSION, .operand = shape->operand,
                 .axis = (gint16)(shape->flags & IS_REVERSED ? -1 - axis : axis));
}

// NULL where it cannot be told which.
static const Value *operand_at(Evaluator *self, gboolean is_output, const Value *index) {
    if (is_counter(index) && !is_output)
        self->frame->rounds = -1;
    if (is_counter(index) || value_is_number(index))
        return index->number >= 0 && index->number < OPERAND_LIMIT
                   ? term_operand(self, ASPECT_TENSOR, is_output, index->number)
                   : NULL;
    const Lexeme *key = lexeme(self, index->name);
    gboolean is_main =
        (index->kind == VALUE_TEXT || index->kind == VALUE_CONSTANT) &&
        key->digit <= (index->name[0] == 'k') && (key->words.strays >> (index->name[0] == 'k')) == 0 &&
        (key->words.any & (WORD(INPUT) | WORD(OUTPUT) | WORD(DATA)) || key->words.whole & WORD(FILLER));
    return is_main ? term_operand(self, ASPECT_TENSOR, is_output, 0) : NULL;
}

static gboolean is_operand(const Value *value) {
    return value != NULL && value->aspect >= ASPECT_OPERANDS && value->aspect <= ASPECT_SHAPE;
}

static const Value *attribute(Evaluator *self, Name name) {
    return VALUE(self->values, .kind = VALUE_TERM, .aspect = ASPECT_ATTRIBUTE, .name = name);
}

// What the words that follow `input` or `output`, or stand alone, ask of the subject.
static const Value *read_aspect(Evaluator *self, const WordMarks *words, const Value *subject,
                                const Value *index) {
    gboolean is_shape = subject != NULL && subject->aspect == ASPECT_SHAPE;
    if (words->last & WORD(DTYPE))
        return subject && subject->aspect == ASPECT_DTYPE ? subject
                                                          : aspect_of(self, subject, ASPECT_DTYPE, FALSE);
    if ((words->any & WORD(RANK)) ||
        (index == NULL && (words->any & WORD(COUNT)) && (is_shape || (words->any & WORD(SHAPE)))))
        return aspect_of(self, subject, ASPECT_RANK, FALSE);
    gboolean is_reversed = (words->whole & WORD(REVERSED_SHAPE)) != 0;
    if ((words->any & WORD(SHAPE)) || is_reversed ||
        (index != NULL && (is_shape || (words->whole & WORD(COUNT))))) {
        const Value *shape = is_shape ? subject : aspect_of(self, subject, ASPECT_SHAPE, is_reversed);
        return index ? dimension(self, shape, index) : shape;
    }
    gboolean is_same = is_operand(subject) && !(words->any & (WORD(COUNT) | WORD(REVERSED_SHAPE))) &&
                       (is_shape || subject->aspect == ASPECT_OPERANDS || !(words->any & WORD(DATA)));
    if (is_same && index != NULL)
        return subject->aspect == ASPECT_OPERANDS ? operand_at(self, subject->operand.is_output, index)
                                                  : NULL;
    return is_same ? subject : NULL;
}

static const Value *read_setting(Evaluator *self, const Call *call, const WordMarks *words) {
    if (call->object != NULL && call->count == 0 &&
        (words->last & WORD(OPSET) || (words->last & WORD(DOMAIN) && call->object->aspect == ASPECT_NODE)))
        return VALUE(self->values, .kind = VALUE_TERM,
                     .aspect = words->last & WORD(OPSET) ? ASPECT_OPSET : ASPECT_DOMAIN);
    guint64 holder = call->object ? lexeme(self, call->object->name)->words.last : 0;
    gboolean reads =
        ((words->any & WORD(ATTRIBUTES)) || ((holder & WORD(ATTRIBUTES)) && (words->first & WORD(GETS)))) &&
        !(words->first & WORD(ASKS));
    for (guint i = 0; reads && i < call->count; i++) {
        if (call->arguments[i]->kind == VALUE_TEXT)
            return attribute(self, call->arguments[i]->name);
    }
    return NULL;
}

const Value *term_access(Evaluator *self, const Call *call) {
    const Lexeme *name = lexeme(self, call->name);
    const WordMarks *words = &name->words;
    const Value *setting = read_setting(self, call, words), *subject = call->object, *index = NULL;
    // tensor_of(graph, index), as above.
    for (guint i = 0; (words->last & WORD(TENSOR) || words->whole & WORD(FILLER)) && !is_operand(subject) &&
                      i < call->count;
         i++) {
        if (call->arguments[i]->aspect == ASPECT_TENSOR && i + 1 == call->count &&
            (words->first & (WORD(GETS) | WORD(FILLER))))
            return call->arguments[i];
    }
    // Only a function may start with its library's name.
    gboolean has_prefix = call->object == NULL && call->count > 0;
    if (setting != NULL || !(words->any & ACCESSOR_WORDS) || (words->strays >> has_prefix) != 0 ||
        (words->any & (WORD(NODE) | WORD(ASKS) | WORD(ATTRIBUTES)) &&
         !(words->any & (WORD(INPUT) | WORD(OUTPUT)))))
        return setting;
    for (guint i = 0; i < call->count; i++) {
        const Value *argument = call->arguments[i];
        if (!is_operand(subject) && (is_operand(argument) || argument->aspect == ASPECT_NODE))
            subject = argument;
        else if (index == NULL &&
                 (argument->kind != VALUE_TERM || argument->form != FORM_ROOT || call->count == 1))
            index = argument;
    }
    // A container's length is size(); a shape's own Size() counts its elements.
    if (subject != NULL && subject->aspect == ASPECT_SHAPE && g_str_equal(call->name, "Size"))
        return NULL;
    gboolean is_output = (words->any & WORD(OUTPUT)) != 0;
    if (words->any & (WORD(INPUT) | WORD(OUTPUT))) {
        gboolean counts = (words->any & WORD(COUNT)) && !(words->any & WORD(SHAPE));
        if (counts || (words->any & WORD(ASKS)) || (is_operand(subject) && !subject->operand.is_output))
            return NULL;
        subject = index              ? operand_at(self, is_output, index)
                  : name->digit >= 0 ? term_operand(self, ASPECT_TENSOR, is_output, name->digit)
                                     : term_operand(self, ASPECT_OPERANDS, is_output, 0);
        return subject ? read_aspect(self, words, subject, NULL) : NULL;
    }
    // A lone `dtype`, or the type of the first function's parameter, is the main input's.
    gboolean is_own =
        subject ? subject->aspect == ASPECT_NODE : (words->last & WORD(DTYPE)) && call->at == NULL;
    return (is_operand(subject) || is_own) && name->digit < 0 ? read_aspect(self, words, subject, index)
                                                              : NULL;
}

const Value *term_operand_by_name(Evaluator *self, const Call *call) {
    const WordMarks *words = &lexeme(self, call->name)->words;
    guint64 side = words->any & (WORD(INPUT) | WORD(OUTPUT));
    gboolean has_node = FALSE;
    for (guint i = 0; i < call->count; i++)
        has_node |= call->arguments[i]->aspect == ASPECT_NODE;
    if (!has_node || call->use != USE_VALUE || !value_is_number(call->arguments[call->count - 1]) ||
        (side != WORD(INPUT) && side != WORD(OUTPUT)) ||
        !((words->last & WORD(TENSOR)) || ((words->last & side) && (words->first & WORD(GETS)))))
        return NULL;
    return operand_at(self, side == WORD(OUTPUT), call->arguments[call->count - 1]);
}

static const Value *for_each_option(Evaluator *self, const Value *choice, Name name, const Value *index) {
    const Value *result = self->unknown;
    Cond covered = COND_FALSE;
    for (guint i = 0; i < choice->count; i++) {
        const Value *option = choice->items[i];
        if (option->base->kind == VALUE_NULL)
            continue;
        const Value *part =
            name ? term_member(self, option->base, name) : term_index(self, option->base, index);
        result = value_either(self->values, covered, result, option->yes, part);
        covered = either(self, covered, option->yes);
    }
    return result;
}

static const Value *member_of_symbol(Evaluator *self, const Value *base, Name name) {
    const Value *part =
        term_access(self, &(Call){.name = name, .object = base->kind == VALUE_OBJECT ? NULL : base});
    if (part != NULL)
        return part;
    const WordMarks *words = &lexeme(self, name)->words;
    const Node *field = words->last & WORD(POINTER) ? NULL : symbols_field(self->symbols, name);
    gboolean is_pointer = (words->last & WORD(POINTER)) || (field != NULL && (field->flags & IR_INDIRECT));
    gboolean is_node =
        base->aspect == ASPECT_NODE || (base->aspect == ASPECT_TENSOR && base->operand.is_output);
    if (base->aspect == ASPECT_ATTRIBUTE || (is_node && (words->last & WORD(ATTRIBUTES))) ||
        (base->aspect == ASPECT_NODE && !is_pointer && !(words->last & WORD(CONTEXT))))
        return attribute(self, name);
    return VALUE(self->values, .kind = VALUE_TERM, .form = FORM_MEMBER, .name = name, .base = base,
                 .flags = is_pointer ? IS_POINTER : 0);
}

const Value *term_member(Evaluator *self, const Value *base, Name name) {
    if (base->kind == VALUE_CHOICE)
        return for_each_option(self, base, name, NULL);
    if (base->kind == VALUE_LIST) {
        if (base->count == 2 && (g_str_equal(name, "first") || g_str_equal(name, "second")))
            return base->items[name[0] == 's'];
        return list_look_up(self, base, VALUE(self->values, .kind = VALUE_TEXT, .name = name), self->unknown);
    }
    Member *known = &self->members[((guintptr)base / sizeof(Value) + name_hash(name)) % MEMBER_HINTS];
    if (known->base != base || known->name != name)
        *known = (Member){base, member_of_symbol(self, base, name), name};
    const Value *part = known->value;
    if (part->aspect == ASPECT_DTYPE)
        learn_dtype_enum(self, name);
    return part;
}

const Value *term_index(Evaluator *self, const Value *base, const Value *index) {
    if (base->kind == VALUE_CHOICE)
        return for_each_option(self, base, NULL, index);
    index = bound(self, index);
    // A node may list only the places of its operands in the graph's table.
    if (index->aspect == ASPECT_TENSOR && base->kind != VALUE_LIST)
        return index;
    if (base->kind == VALUE_LIST && base->count > 0) {
        gboolean is_keyed = base->items[0]->kind == VALUE_LIST && base->items[0]->op;
        if (!is_keyed && index->aspect == ASPECT_DTYPE && base->items[0]->kind != VALUE_LIST)
            return item_for_dtype(self, base, index);
        if (is_counter(index) && self->frame->rounds >= 0)
            self->frame->rounds = base->count;
        if (!is_keyed && (is_counter(index) || value_is_number(index)) && index->number >= 0 &&
            index->number < base->count)
            return base->items[index->number];
        return is_counter(index)
                   ? self->unknown
                   : list_look_up(self, base, index,
                                  is_keyed && !(base->flags & IS_OPEN) ? self->null : self->unknown);
    }
    const Value *part = base->aspect == ASPECT_OPERANDS ? operand_at(self, base->operand.is_output, index)
                        : base->aspect == ASPECT_SHAPE  ? dimension(self, base, index)
                                                        : NULL;
    if (base->aspect == ASPECT_ATTRIBUTE && (index->kind == VALUE_TEXT || value_is_number(index)))
        return attribute(self, index->kind == VALUE_TEXT
                                   ? index->name
                                   : name_printf("%s[%" G_GINT64_FORMAT "]", base->name, index->number));
    return part ? part : plain_index(self, base, index);
}

static gboolean is_tracked(Evaluator *self, const Value *value) {
    return value->aspect >= ASPECT_RANK || value->name == self->element_count_name ||
           value->name == self->sizeof_name ||
           (value->form == FORM_INDEX && value->base->aspect == ASPECT_SHAPE) ||
           value->kind == VALUE_NUMBER || value->kind == VALUE_CONSTANT || value->kind == VALUE_LIST ||
           (value->kind == VALUE_TERM && value->form == FORM_OPERATOR &&
            value->height < (self->frame->use == USE_VALUE ? HELPER_HEIGHT : KERNEL_HEIGHT));
}

static gboolean fold(IrOperator op, gint64 a, gint64 b, gint64 *result) {
    switch (op) {
    case OP_NEGATE:
        return !__builtin_sub_overflow((gint64)0, a, result);
    case OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case OP_DIVIDE:
    case OP_MODULO:
        *result = b > 0 ? (op == OP_DIVIDE ? a / b : a % b) : 0;
        return b > 0;
    case OP_SHIFT_LEFT:
        return b >= 0 && b < 62 && !__builtin_mul_overflow(a, (gint64)1 << b, result);
    case OP_BIT_AND:
    case OP_BIT_OR:
        *result = op == OP_BIT_AND ? a & b : a | b;
        return TRUE;
    default:
        return FALSE;
    }
}

const Value *term_operator(Evaluator *self, IrOperator op, const Value *a, const Value *b) {
    const Value *masked =
        b != NULL && (op == OP_SHIFT_LEFT || op == OP_BIT_AND) ? dtype_mask(self, op, a, b) : NULL;
    if (masked != NULL)
        return masked;
    gint64 result;
    if (value_is_number(a) && (b == NULL || value_is_number(b)) &&
        fold(op, a->number, b ? b->number : 0, &result))
        return value_number(self->values, result);
    if (b != NULL && a->kind == VALUE_TRUTH && b->kind == VALUE_TRUTH &&
        (op == OP_BIT_AND || op == OP_BIT_OR))
        return value_truth(
            self->values, op == OP_BIT_AND ? (Truth){both(self, a->yes, b->yes), either(self, a->no, b->no)}
                                           : (Truth){either(self, a->yes, b->yes), both(self, a->no, b->no)});
    if (b != NULL && a->aspect == ASPECT_DIMENSION && a->number == 0 && value_is_number(b) && b->number > 0 &&
        b->number < G_MAXINT &&
        (op == OP_MODULO || (op == OP_BIT_AND && (b->number & (b->number + 1)) == 0))) {
        Value remainder = *a;
        remainder.number = b->number + (op == OP_BIT_AND);
        return value_make(self->values, &remainder, NULL);
    }
    const Value *scaled = op != OP_MULTIPLY         ? NULL
                          : a->kind == VALUE_CHOICE ? size_scaled(self, b, a)
                                                    : size_scaled(self, a, b);
    if (scaled != NULL)
        return scaled;
    // In a kernel, only arithmetic on the node's sizes can make a condition.
    gboolean aligns = op == OP_MODULO && value_is_number(b) &&
                      (a->form == FORM_MEMBER ? a->flags & IS_POINTER
                                              : a->form == FORM_CALL && a->reach & REACHES_OPERANDS);
    gboolean is_data = !aligns && self->frame->depth > 0 && !self->run.is_question &&
                       !(is_tracked(self, a) && (b == NULL || is_tracked(self, b)));
    if (is_data || a->kind == VALUE_UNKNOWN || (b != NULL && b->kind == VALUE_UNKNOWN))
        return self->unknown;
    return value_make(self->values,
                      &(Value){.kind = VALUE_TERM, .form = FORM_OPERATOR, .op = op, .count = b ? 2 : 1},
                      (const Value *[]){a, b});
}

const Value *term_call(Evaluator *self, const Call *call, guint8 flags) {
    const Value *items[2 * ARGUMENT_LIMIT];
    guint count = 0;
    for (guint i = 0; i < MIN(call->type_count, ARGUMENT_LIMIT); i++)
        items[count++] = call->types[i];
    for (guint i = 0; i < call->count; i++)
        items[count++] = call->arguments[i];
    Value model = {.kind = VALUE_TERM,
                   .form = FORM_CALL,
                   .name = call->name,
                   .base = call->object,
                   .count = count,
                   .flags = flags};
    return value_make(self->values, &model, items);
}
