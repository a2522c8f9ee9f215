// What the message beside a failed test says of it.
#include "eval/machine.h"

#include <string.h>

enum { MESSAGE_NODES = 96, SHORT_BRANCH = 4 };

// Parts of words, in lower case.
static const char *const DENIALS[] = {"no", "n't", "nt support", "only", "fail", NULL};
static const char *const OPERAND_TALK[] = {"shape", "dim",    "size", "rank",   "input", "output", "tensor",
                                           "equal", "differ", "same", "length", "range", "!=",     NULL};

typedef struct {
    Evaluator *self;
    guint64 words; // of the names
    guint64 said;  // of the strings
    guint seen;
    gboolean is_outright; // some word means unsupported by itself
} Reading;

static gboolean read_words(const Node *node, void *context) {
    Reading *reading = context;
    if (node->kind == IR_STRING || node->kind == IR_NAME || node->kind == IR_MEMBER) {
        const Lexeme *name = lexeme(reading->self, node->name);
        // A variable such as `expected` or `supported` is no message.
        gboolean is_callee =
            node->parent != NULL && node->parent->kind == IR_CALL && node->parent->kids[0] == node;
        gboolean is_quoted_test = node->kind == IR_STRING && node->origin->expansion != NULL &&
                                  strpbrk(node->name, "=(") && !strchr(node->name, '"') &&
                                  !(name->words.any & WORD(UNSUPPORTED));
        reading->is_outright |= (name->words.any & WORD(UNSUPPORTED)) != 0;
        // "only f32 is supported"
        if (node->kind == IR_STRING && (name->words.any & WORD(SUPPORTS)) && strchr(node->name, ' '))
            reading->said |= is_quoted_test && !strchr(node->name, '\\') ? 0 : WORD(UNSUPPORTED);
        if (node->kind == IR_STRING ? !is_quoted_test : name->is_constant || is_callee)
            *(node->kind == IR_STRING ? &reading->said : &reading->words) |=
                name->words.any &
                (node->kind == IR_STRING || !(name->words.any & WORD(CHECKS)) ? G_MAXUINT64 : 0);
    }
    return ++reading->seen < MESSAGE_NODES && node->kind != IR_FUNCTION;
}

static Tone read_tone(Evaluator *self, const Node *statement) {
    Reading reading = {.self = self};
    ir_walk(statement, read_words, &reading);
    // A project may use one error code for everything, so a message says more.
    if (reading.said & (WORD(UNSUPPORTED) | WORD(MALFORMED)))
        reading.words = reading.said;
    return reading.words & WORD(UNSUPPORTED) ? TONE_UNSUPPORTED
           : reading.words & WORD(MALFORMED) ? TONE_MALFORMED
                                             : TONE_PLAIN;
}

Tone tone_of_message(Evaluator *self, const Node *statement) {
    if (statement == NULL)
        return TONE_PLAIN;
    // Each part of a test asks for it again.
    KnownTone *known = &self->tones[(guintptr)statement / sizeof(Node) % TONE_HINTS];
    if (known->statement != statement)
        *known = (KnownTone){statement, read_tone(self, statement)};
    return known->tone;
}

static gboolean says(const Node *node, const char *const *parts) {
    g_autofree char *text = node != NULL && node->kind == IR_STRING ? g_ascii_strdown(node->name, -1) : NULL;
    for (guint i = 0; text != NULL && parts[i] != NULL; i++) {
        if (strstr(text, parts[i]) != NULL)
            return TRUE;
    }
    for (guint i = 0; node != NULL && node->kind != IR_FUNCTION && i < node->count; i++) {
        if (says(node->kids[i], parts))
            return TRUE;
    }
    return FALSE;
}

gboolean message_complains(Evaluator *self, const Node *statement) {
    if (tone_of_message(self, statement) != TONE_UNSUPPORTED)
        return FALSE;
    Reading reading = {.self = self};
    ir_walk(statement, read_words, &reading);
    return reading.is_outright || says(statement, DENIALS);
}

gboolean is_straight(const Node *statement) {
    if (statement == NULL || statement->count > SHORT_BRANCH + 4 * (statement->kind != IR_BLOCK))
        return FALSE;
    if (statement->kind == IR_LOOP && (statement->flags & IR_BODY_FIRST))
        return is_straight(ir_kid(statement, 2));
    for (guint i = 0; statement->kind == IR_BLOCK && i < statement->count; i++) {
        const Node *kid = statement->kids[i];
        if (kid != NULL && !is_straight(kid) && !(kid->flags & IR_GENERATED))
            return FALSE;
    }
    return statement->kind != IR_IF && statement->kind != IR_SWITCH && statement->kind != IR_LOOP &&
           statement->kind != IR_EACH;
}

static gboolean ends_in_return(const Node *statement) {
    const Node *last = ir_final_statement(statement);
    return last != NULL && last->kind == IR_RETURN;
}

// The first words that the statements from `first` on say, up to the end of their arm.
static Tone tone_from(Evaluator *self, const Node *block, guint first) {
    Tone tone = TONE_PLAIN;
    for (guint i = first;
         tone == TONE_PLAIN && i < MIN(block->count, first + 2) && is_straight(block->kids[i]); i++) {
        tone = tone_of_message(self, block->kids[i]);
        if (ends_in_return(block->kids[i]) || block->kids[i]->kind == IR_BREAK)
            break;
    }
    return tone;
}

static Tone tone_of_if(Evaluator *self, const Node *node) {
    const Node *then = ir_kid(node, 1), *last = node;
    Tone tone = is_straight(then) ? tone_of_message(self, then) : TONE_PLAIN;
    while (ir_kid(last, 2) != NULL && last->kids[2]->kind == IR_IF)
        last = last->kids[2];
    if (tone != TONE_PLAIN || ir_kid(last, 2) != NULL)
        return tone == TONE_PLAIN && is_straight(last->kids[2]) ? tone_of_message(self, last->kids[2]) : tone;
    // `if (ok) return work();` leaves the refusal to what follows.
    const Node *block = node->parent;
    if (!ends_in_return(then) || block == NULL || block->kind != IR_BLOCK)
        return TONE_PLAIN;
    guint at = 0;
    while (block->kids[at] != node)
        at++;
    return tone_from(self, block, at + 1);
}

static Tone tone_of_switch(Evaluator *self, const Node *node) {
    const Node *block = ir_kid(node, 1);
    for (guint i = ir_count(block); i-- > 0;) {
        if (block->kids[i] != NULL && block->kids[i]->kind == IR_CASE && ir_kid(block->kids[i], 0) == NULL)
            return tone_from(self, block, i + 1);
    }
    return TONE_PLAIN;
}

static gboolean is_assertion(Evaluator *self, const Node *statement) {
    const Expansion *macro = statement->origin->expansion;
    const Node *name = statement->kind == IR_CALL ? ir_last(statement->kids[0])
                       : macro                    ? ir_last(macro->call->kids[0])
                                                  : NULL;
    return statement->kind == IR_ASSERT || (name != NULL && (lexeme(self, name->name)->words.any &
                                                             (WORD(CHECKS) | WORD(RETURNS))) == WORD(CHECKS));
}

gboolean declines_plainly(Evaluator *self) {
    const Node *statement = self->frame->statement;
    if (self->frame->decides)
        return current_tone(self) == TONE_PLAIN;
    if (statement == NULL || statement->kind != IR_IF || statement->origin->expansion != NULL ||
        self->frame->depth > 1 || !is_straight(ir_kid(statement, 1)) || current_tone(self) != TONE_PLAIN)
        return FALSE;
    const Node *then = statement->kids[1];
    // A message that speaks of shapes or operands tells the user what is wrong with theirs.
    if (says(then, OPERAND_TALK))
        return FALSE;
    then = then->kind == IR_BLOCK && then->count > 0 ? then->kids[then->count - 1] : then;
    if (then != NULL && then->kind == IR_THROW)
        return TRUE;
    if (then != NULL && then->kind == IR_CALL && then->count == 1)
        return (lexeme(self, then->kids[0]->name)->words.whole & WORD(ABORTS)) != 0;
    const Node *result = then != NULL && then->kind == IR_RETURN ? ir_kid(then, 0) : NULL;
    if (result == NULL || self->frame->function == NULL ||
        (result->kind != IR_TRUTH && result->kind != IR_UNARY && ir_last(result) == NULL))
        return FALSE;
    return status_of_result(self, self->frame->function, evaluate_apart(self, result)).yes == COND_FALSE;
}

Tone current_tone(Evaluator *self) {
    const Frame *frame = self->frame;
    const Node *statement = frame->statement;
    if (statement == NULL)
        return frame->tone;
    // An assertion in a support check guards against misuse, and answers nothing.
    if (frame->tone == TONE_QUESTION)
        return is_assertion(self, statement) ? TONE_MISUSE : TONE_QUESTION;
    // So does one in a getter.
    if (frame->use == USE_VALUE && is_assertion(self, statement) &&
        tone_of_message(self, statement) != TONE_UNSUPPORTED)
        return TONE_MISUSE;
    Tone tone = statement->kind == IR_IF       ? tone_of_if(self, statement)
                : statement->kind == IR_SWITCH ? tone_of_switch(self, statement)
                : statement->kind == IR_LOOP
                    ? tone_of_message(self, is_straight(ir_kid(statement, 2)) ? statement->kids[2] : NULL)
                : statement->kind == IR_CALL || statement->kind == IR_BINARY ||
                        statement->kind == IR_ASSERT || statement->kind == IR_RETURN
                    ? tone_of_message(self, statement)
                    : TONE_PLAIN;
    return tone == TONE_PLAIN ? frame->tone : tone;
}

gboolean blames_others(Evaluator *self) {
    Tone tone = current_tone(self);
    return tone == TONE_MALFORMED || tone == TONE_MISUSE;
}
