// Which tests count in a strict run. What a user is shown leaves out those that look like checks on the
// model, and a message often decides that. The gate must not turn on wording, so here only a test's form
// decides.
#include "eval/machine.h"

#include "ir/source.h"

// In bytes of source.
enum { SHORT_FUNCTION = 1200, SHORT_DISPATCH = 2500 };
enum { NEAR_DEPTH = 2 };
// A bound on how many operands a node has is the op's own below this.
enum { LEAST_OPERAND_LIMIT = 3 };

static gboolean is_about(Evaluator *self, const Value *value, Topic topic) {
    if (value == NULL || (value->kind != VALUE_TERM && value->kind != VALUE_CONSTANT))
        return FALSE;
    if (lexicon_topics(self->lexicon, value->name) & topic)
        return TRUE;
    for (guint i = 0; value->form == FORM_OPERATOR && i < value->count; i++) {
        if (is_about(self, value->items[i], topic))
            return TRUE;
    }
    return (topic & (TOPIC_CAPABILITY | TOPIC_DEVICE)) && value->form == FORM_MEMBER &&
           is_about(self, value->base, topic);
}

gboolean tests_state(Evaluator *self, const Value *term) {
    return !(term->reach & REACHES_OPERANDS) && is_about(self, term, TOPIC_STATE);
}

gboolean searches_device_name(Evaluator *self, const Value *term) {
    if (term->form != FORM_CALL || term->count == 0 || term->items[term->count - 1]->kind != VALUE_TEXT ||
        term->reach != 0 || !(lexeme(self, term->name)->words.whole & WORD(FINDS)))
        return FALSE;
    return is_about(self, term->count == 2 ? term->items[0] : term->base, TOPIC_DEVICE);
}

gboolean tests_arity(Evaluator *self, IrOperator op, const Value *term, const Value *other) {
    const WordMarks *words = &lexeme(self, term->name)->words;
    const Value *of = term->base ? term->base : term->count == 1 ? term->items[0] : NULL;
    gboolean counts_operands = (of != NULL && of->aspect == ASPECT_OPERANDS) ||
                               ((words->any & (WORD(INPUT) | WORD(OUTPUT))) && words->strays == 0);
    return counts_operands && (words->any & (WORD(COUNT) | WORD(SHAPE))) == WORD(COUNT) &&
           (op != OP_GREATER || !value_is_number(other) || other->number < LEAST_OPERAND_LIMIT);
}

gboolean ends_by_leaving(const Node *arm) {
    const Node *last = ir_final_statement(arm);
    return last != NULL && (last->kind == IR_RETURN || last->kind == IR_THROW || last->kind == IR_GOTO);
}

// Kernels and dispatch loops test much to pick their way, which a second run would read for nothing.
static gboolean may_refuse(Evaluator *self) {
    const Frame *frame = self->frame;
    const Node *statement = frame->statement, *function = frame->function;
    Tone tone = current_tone(self);
    if (tone != TONE_PLAIN || function == NULL || statement == NULL)
        return tone != TONE_MISUSE;
    guint length = function->end - function->begin;
    if (frame->depth == 0 && (frame->paths.inside != COND_FALSE || length < SHORT_DISPATCH))
        return TRUE;
    if (frame->depth > 0 && length < SHORT_FUNCTION &&
        (frame->depth <= NEAR_DEPTH || frame->use != USE_DROPPED))
        return TRUE;
    return frame->depth > 0 && statement->kind == IR_IF && is_straight(ir_kid(statement, 1)) &&
           ends_by_leaving(statement->kids[1]);
}

gboolean strict_follows(Evaluator *self, const Call *call) {
    gboolean is_kernel = call->use == USE_DROPPED || call->use == USE_RETURNED;
    return (is_kernel && self->frame->paths.inside != COND_FALSE) || may_refuse(self);
}

// The loop over a graph leaves out the nodes that it need not compute, whatever their op.
static gboolean schedules(const Frame *frame) {
    const Node *statement = frame->statement;
    if (frame->depth > 0 || frame->paths.inside != COND_FALSE || statement == NULL ||
        statement->kind != IR_IF)
        return FALSE;
    const Node *test = ir_kid(statement, 0), *arm = ir_kid(statement, 1);
    arm = arm != NULL && arm->kind == IR_BLOCK && arm->count == 1 ? arm->kids[0] : arm;
    return arm != NULL && arm->kind == IR_CONTINUE && test != NULL &&
           (test->kind != IR_BINARY || test->op != OP_AND);
}

gboolean strict_counts(Evaluator *self) {
    if (self->run.is_quiet || self->run.is_question || !may_refuse(self) || schedules(self->frame))
        return FALSE;
    self->run.hidden_tests++;
    return self->is_strict;
}

static gboolean is_measure(Evaluator *self, const Value *term) {
    return is_size(self, term) || term->aspect == ASPECT_RANK ||
           (lexeme(self, term->name)->words.any & (WORD(COUNT) | WORD(GETS)));
}

// A kernel keeps its node's attributes in its members.
static gboolean is_own_member(Evaluator *self, const Value *term) {
    gboolean is_member = term->form == FORM_MEMBER ? term->base->kind == VALUE_OBJECT
                                                   : term->form == FORM_ROOT && term->reach == 0;
    return is_member && self->frame->object != NULL && symbols_field(self->symbols, term->name) != NULL;
}

static gboolean relation_limits(Evaluator *self, IrOperator op, const Value *a, const Value *b) {
    // A size against what the device can hold.
    const Value *size = a->reach != 0 ? a : b, *most = size == a ? b : a;
    if (op != OP_EQUAL && most->kind == VALUE_TERM && most->reach == 0 && (size->reach & REACHES_OPERANDS))
        return is_measure(self, size) && is_about(self, most, TOPIC_LIMIT) &&
               !is_about(self, most, TOPIC_OVERFLOW);
    // Another order between two values keeps an index or an axis in range.
    if (op != OP_EQUAL || b->kind != VALUE_TERM || a->reach == 0 || b->reach == 0)
        return FALSE;
    // The output's shape follows from the inputs.
    gboolean has_output = ((a->reach | b->reach) & REACHES_OUTPUT) != 0;
    return !has_output || !(is_measure(self, a) || a->aspect == ASPECT_SHAPE);
}

gboolean comparison_limits(Evaluator *self, IrOperator op, const Value *term, const Value *other) {
    if (term->kind != VALUE_TERM || (term->flags & IS_POINTER) || tests_arity(self, op, term, other))
        return FALSE;
    if (other->kind != VALUE_NUMBER && other->kind != VALUE_CONSTANT && other->kind != VALUE_TEXT)
        return relation_limits(self, op, term, other);
    if (other->kind == VALUE_CONSTANT && !value_is_number(other) &&
        (lexeme(self, other->name)->words.any & (WORD(SUCCESS) | WORD(FAILURE))))
        return FALSE;
    if (term->reach == 0 && is_about(self, term, TOPIC_CAPABILITY))
        return TRUE;
    // vendor == VENDOR_AMD
    if (term->reach == 0 && other->kind != VALUE_NUMBER && op == OP_EQUAL &&
        is_about(self, term, TOPIC_DEVICE))
        return TRUE;
    if (term->reach == 0 && !is_own_member(self, term))
        return FALSE;
    if (!value_is_number(other) || (other->flags & IS_ENUMERATOR))
        return TRUE;
    // No valid node has a size, a stride or a scale below 1, or one that overflows. An axis may be negative.
    gint64 number = other->number;
    if (op != OP_EQUAL)
        return number < G_MAXINT32 && (number > (op == OP_LESS) ||
                                       (op == OP_LESS && number == 0 && term->aspect == ASPECT_ATTRIBUTE &&
                                        is_about(self, term, TOPIC_SIGNED)));
    return number > 0 || term->op == OP_MODULO || term->op == OP_BIT_AND || term->number != 0 ||
           term->aspect == ASPECT_RANK || !is_measure(self, term);
}

gboolean is_refused_when_set(Evaluator *self, const Node *at) {
    const Node *statement = self->frame->statement;
    if (at == NULL || statement == NULL || statement->kind != IR_IF ||
        (at->kind == IR_BINARY && at->op != OP_UNEQUAL))
        return FALSE;
    while (at->parent != NULL && at->parent->kind == IR_BINARY &&
           (at->parent->op == OP_OR || at->parent->op == OP_AND))
        at = at->parent;
    return at == statement->kids[0] && is_straight(ir_kid(statement, 1));
}

gboolean is_unknown_part(Evaluator *self, const Value *term) {
    const Node *statement = self->frame->statement;
    return term->form == FORM_MEMBER && term->base->aspect == ASPECT_TENSOR && statement != NULL &&
           statement->kind == IR_IF && statement->origin->file->language == LANGUAGE_PYTHON;
}

gboolean truth_limits(Evaluator *self, const Value *term) {
    if (term->kind != VALUE_TERM)
        return FALSE;
    if (is_about(self, term, TOPIC_CAPABILITY))
        return TRUE;
    const WordMarks *words = &lexeme(self, term->name)->words;
    gboolean asks = (words->any & (WORD(ASKS) | WORD(PROPERTY) | WORD(QUANTIZED))) != 0;
    asks |= term->form == FORM_CALL && term->count > 0 && term->items[0]->aspect == ASPECT_DTYPE;
    return asks && (term->reach != 0 || is_own_member(self, term));
}
