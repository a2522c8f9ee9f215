// Calls of what the tree does not define, which only their names can tell about.
#include "eval/machine.h"

#include "catalog/dtype.h"

#include <string.h>

static const guint64 COMPARISONS = WORD(EQ) | WORD(NE) | WORD(LT) | WORD(LE) | WORD(GT) | WORD(GE);

static gboolean has_text(const Call *call) {
    for (guint i = 0; i < call->count; i++) {
        if (call->arguments[i]->kind == VALUE_TEXT)
            return TRUE;
    }
    return FALSE;
}

// The words of the constants and outside names among its arguments.
static guint64 argument_words(Evaluator *self, const Call *call) {
    guint64 words = 0;
    for (guint i = 0; i < call->count; i++) {
        const Value *argument = call->arguments[i];
        if (argument->kind == VALUE_CONSTANT ||
            (argument->kind == VALUE_TERM && argument->form == FORM_ROOT && !argument->node))
            words |= lexeme(self, argument->name)->words.any;
    }
    return words;
}

static gboolean is_guard(const Lexeme *name) {
    guint64 words = name->words.any;
    if (!name->is_macro)
        return (name->words.first | name->words.last) & WORD(CHECKS) && !(words & (WORD(RUNS) | WORD(GETS)));
    return (words & WORD(CHECKS)) ||
           ((words & WORD(CONDITIONAL)) && (words & (WORD(ABORTS) | WORD(RETURNS) | WORD(FAILURE))));
}

Use use_of_arguments(Evaluator *self, Name name, Use use) {
    const Lexeme *callee = lexeme(self, name);
    if (is_identity(callee) || (callee->words.whole & WORD(SUCCESS)))
        return use;
    return is_guard(callee) || (callee->is_macro && use == USE_DROPPED &&
                                !(callee->words.any & (WORD(LOGS) | WORD(UNUSED))))
               ? USE_TESTED
               : USE_VALUE;
}

// Whether the statement opens a branch that is taken in place of some other code.
static gboolean replaces_work(const Node *statement) {
    const Node *arm = statement, *parent = statement ? statement->parent : NULL;
    if (parent != NULL && parent->kind == IR_BLOCK) {
        guint at = 0;
        while (parent->kids[at] != statement)
            at++;
        if (at > 0)
            return parent->kids[at - 1] != NULL && parent->kids[at - 1]->kind == IR_CASE;
        arm = parent;
        parent = parent->parent;
    }
    if (parent == NULL || parent->kind != IR_IF)
        return parent != NULL && parent->kind <= IR_LABEL && parent->kind >= IR_BLOCK &&
               replaces_work(arm->parent->kind == IR_BLOCK ? arm : parent);
    return ir_kid(parent, 2) != NULL || ends_by_leaving(arm);
}

// The paths go on. Where it stands for the work, what they did before only led up to that.
static void complain(Evaluator *self, const Node *at) {
    Paths *paths = &self->frame->paths;
    note_refusal(self, at, paths->any, END_IDLE);
    if (replaces_work(self->frame->statement))
        paths->worked = both(self, paths->worked, self->frame->fell_through);
    paths->prepared = COND_FALSE;
}

gboolean call_logs(Evaluator *self, const Call *call) {
    const Lexeme *name = lexeme(self, call->name);
    guint64 words = name->words.any | (call->object && call->object->reach == 0
                                           ? lexeme(self, call->object->name)->words.any & WORD(LOGS)
                                           : 0);
    if (words & WORD(UNUSED) && name->is_macro)
        return TRUE;
    const Node *parent = call->at->parent;
    gboolean streams = parent != NULL && parent->kind == IR_BINARY && parent->op == OP_SHIFT_LEFT;
    if (!(words & WORD(LOGS)) || (words & (WORD(RUNS) | WORD(ABORTS))) || is_guard(name) ||
        call->use == USE_RETURNED ||
        !(streams || has_text(call) ||
          (name->is_macro && call->use == USE_DROPPED &&
           (call->count == 0 || call->arguments[0]->reach == 0))))
        return FALSE;
    guint64 arguments = argument_words(self, call);
    if ((words & WORD(TO_STREAM)) && !(arguments & (WORD(CONSOLE) | WORD(LOGS))))
        return FALSE;
    if (arguments & WORD(FATAL))
        demand(self, call->at, TRUTH_NO, END_ABORTS);
    else if (self->frame->doubt == 0 && message_complains(self, streams ? self->frame->statement : call->at))
        complain(self, streams ? self->frame->statement : call->at);
    return TRUE;
}

// What a check raises where it fails: a text, or an error that is made on the spot.
static gboolean is_message(const Call *call, guint index) {
    const Value *argument = call->arguments[index];
    const Node *source = call->at->kids[index + 1];
    return argument->kind == VALUE_TEXT ||
           (argument->kind == VALUE_STATUS && argument->number == 0 && source->kind == IR_CALL);
}

static Truth compared_arguments(Evaluator *self, const Call *call, guint64 words) {
    IrOperator op = words & WORD(NE)   ? OP_UNEQUAL
                    : words & WORD(EQ) ? OP_EQUAL
                    : words & WORD(LT) ? OP_LESS
                    : words & WORD(LE) ? OP_AT_MOST
                    : words & WORD(GT) ? OP_GREATER
                                       : OP_AT_LEAST;
    // A context may come first.
    const Value *first = call->arguments[0];
    guint at = call->count > 2 && first->kind == VALUE_TERM && first->form == FORM_ROOT &&
               first->aspect == ASPECT_NONE && !is_message(call, 2);
    return compare(self, op, call->arguments[at], call->arguments[at + 1], call->at);
}

static Truth guarded_test(Evaluator *self, const Call *call, const WordMarks *words, gboolean *is_test) {
    *is_test = TRUE;
    // To a library's own check, such as DEVICE_CHECK(0), zero is success.
    gboolean takes_truth = !(words->last & WORD(CHECKS)) || (words->whole & WORD(CHECKS)) ||
                           call->count > 1 || !g_str_has_suffix(call->name, "CHECK");
    if ((words->any & COMPARISONS) && call->count >= 2)
        return compared_arguments(self, call, words->any);
    for (guint i = 0; i < MIN(call->count, 2); i++) {
        const Value *argument = call->arguments[i];
        const Node *source = call->at->kids[i + 1];
        if (i > 0 && is_message(call, i) && !(words->any & (WORD(SUCCESS) | WORD(STATUS) | WORD(FAILURE))))
            break;
        gboolean asks =
            argument->kind == VALUE_TERM && (argument->form == FORM_CALL || argument->form == FORM_OPERATOR);
        if (argument->kind == VALUE_TRUTH || asks ||
            (i == 0 && source != NULL && source->kind == IR_NUMBER && takes_truth))
            return truth_of(self, argument, source);
        Truth succeeds = status_succeeds(self, argument);
        if (argument->kind == VALUE_CHOICE && argument->items[0]->base->kind == VALUE_TRUTH)
            return truth_of(self, argument, source);
        if (succeeds.yes != succeeds.no) {
            *is_test = FALSE;
            return succeeds;
        }
    }
    return TRUTH_EITHER;
}

static void call_guard(Evaluator *self, const Call *call, const WordMarks *words) {
    gboolean is_test;
    Truth test = guarded_test(self, call, words, &is_test);
    gboolean inverts = words->any & WORD(CHECKS)
                           ? (words->last & WORD(FALSEHOOD)) != 0
                           : !(words->any & WORD(NEGATES)) && !(words->last & WORD(FAILURE));
    demand(self, call->at, inverts && is_test ? truth_not(test) : test,
           words->any & WORD(RETURNS) ? END_DECLINES : END_ABORTS);
}

static gboolean aborts(const Call *call, const Lexeme *name) {
    const WordMarks *words = &name->words;
    gboolean speaks = call->count == 0 || call->arguments[0]->kind == VALUE_TEXT;
    if (words->any & WORD(CONDITIONAL) || (call->use == USE_RETURNED && (words->any & WORD(UNSUPPORTED))) ||
        call->use == USE_VALUE)
        return FALSE;
    // What a check is given after its test is only raised where that fails.
    const Node *parent = call->at->parent;
    if (call->use == USE_TESTED && parent != NULL && parent->kind == IR_CALL && parent->count > 2 &&
        parent->kids[1] != call->at)
        return FALSE;
    // CALL_THROW(launch()) throws only where that fails.
    if (!speaks && (words->any & WORD(RUNS)))
        return FALSE;
    if (words->any & WORD(CHECKS))
        return speaks && (words->last & (WORD(FAILURE) | WORD(ABORTS) | WORD(UNSUPPORTED)));
    return (words->last & WORD(ABORTS)) ||
           ((words->any & WORD(ABORTS)) && (speaks || has_text(call) || (words->any & WORD(FAILURE)))) ||
           (name->is_macro && call->use == USE_DROPPED &&
            (words->last & (WORD(FAILURE) | WORD(UNSUPPORTED))));
}

// NULL where the call makes no status.
static const Value *status_made(Evaluator *self, const Call *call, const Lexeme *name) {
    const WordMarks *words = &name->words;
    guint64 qualifier = lexeme(self, call->qualifier)->words.last, arguments = argument_words(self, call);
    gboolean is_shown_node = FALSE;
    for (guint i = 0; i < call->count; i++)
        is_shown_node |= call->arguments[i]->reach != 0;
    if (words->any & (WORD(GETS) | WORD(ASKS)) &&
        (words->first & WORD(ASKS) || !(words->any & WORD(UNSUPPORTED))))
        return NULL;
    if (call->object != NULL && (words->last & (WORD(SUCCESS) | WORD(FAILURE))) && call->count == 0)
        return NULL;
    // Nobody tests an error that they have just made: `last_error() != 0` asks for one.
    if (call->use == USE_TESTED && call->count == 0 && !(words->any & (WORD(UNSUPPORTED) | WORD(SUCCESS))) &&
        (words->any & WORD(FAILURE)) && !self->run.is_question)
        return NULL;
    if ((words->any & WORD(UNSUPPORTED)) || (qualifier & WORD(FAILURE) && !(words->any & WORD(SUCCESS))) ||
        ((words->any & WORD(FAILURE)) && !(words->any & WORD(SUCCESS)) &&
         (has_text(call) || !is_shown_node || (words->whole & WORD(FAILURE)) ||
          (name->is_macro && (words->last & WORD(FAILURE))))))
        return status_make(self, FALSE);
    if ((words->any & WORD(SUCCESS)) && (call->count == 0 || (words->whole & WORD(SUCCESS))))
        return status_make(self, TRUE);
    if (!((words->last | qualifier) & WORD(STATUS_TYPE)) &&
        !(has_text(call) && (arguments & (WORD(FAILURE) | WORD(UNSUPPORTED))) && call->use == USE_RETURNED))
        return NULL;
    if (arguments & WORD(SUCCESS) || (call->count == 0 && (words->whole & WORD(STATUS_TYPE))))
        return status_make(self, TRUE);
    return has_text(call) || (arguments & (WORD(FAILURE) | WORD(UNSUPPORTED))) ? status_make(self, FALSE)
                                                                               : NULL;
}

// A vendor's abs(node) is a kernel, and not the library's function of a number.
static gboolean is_pure(Evaluator *self, const Call *call, const Lexeme *name) {
    if (!(name->words.whole & WORD(PURE)) || call->count > 2)
        return FALSE;
    if (call->use == USE_VALUE || call->name == self->sizeof_name)
        return TRUE;
    if (call->qualifier != NULL)
        return (lexeme(self, call->qualifier)->words.whole & WORD(LIBRARY)) || call->count == 0;
    Aspect shown = call->count > 0 ? call->arguments[0]->aspect : ASPECT_NONE;
    return (shown != ASPECT_NODE && shown != ASPECT_TENSOR) ||
           (name->words.whole & (WORD(COUNT) | WORD(GETS)));
}

static gboolean only_asks(Evaluator *self, const Call *call, const Lexeme *name) {
    guint64 words = name->words.any;
    if (call->object == NULL && (lexicon_topics(self->lexicon, call->name) & TOPIC_CHORE))
        return TRUE;
    if (call->use == USE_DROPPED && call->count <= 1 &&
        (call->count == 0 || call->arguments[0]->reach == 0) &&
        (lexicon_topics(self->lexicon, call->name) & TOPIC_WAIT))
        return TRUE;
    // memcpy(&eps, ...) only reads.
    const Node *first = ir_kid(call->at, 1);
    if ((name->words.whole & WORD(LIBRARY)) && first != NULL && first->kind == IR_UNARY &&
        first->op == OP_ADDRESS && first->kids[0]->kind == IR_NAME)
        return TRUE;
    if (call->use == USE_DROPPED)
        return ((name->words.whole & WORD(IDENTITY)) || is_pure(self, call, name)) && call->count <= 1;
    // No work can be done on a dtype alone.
    guint symbols = 0;
    for (guint i = 0; i < call->count; i++)
        symbols += call->arguments[i]->kind != VALUE_CONSTANT && call->arguments[i]->form != FORM_MEMBER;
    if (call->use == USE_TESTED && symbols == 1 && call->count <= 2 &&
        call->arguments[0]->aspect == ASPECT_DTYPE)
        return TRUE;
    if (call->use == USE_RETURNED && call->object == NULL && !(words & (WORD(ASKS) | WORD(PROPERTY))))
        return FALSE;
    return (words & (WORD(ASKS) | WORD(PROPERTY) | WORD(EMPTY))) || is_pure(self, call, name) ||
           (!(words & WORD(RUNS)) && ((call->count <= 3 ? words : name->words.first) & WORD(GETS) ||
                                      (call->object != NULL && call->count == 0)));
}

static void note_kernel(Evaluator *self, const Call *call, const Node *declared) {
    const Lexeme *name = lexeme(self, call->name);
    gboolean makes =
        (name->words.whole & WORD(MAKES)) && call->type_count > 0 && call->types[0]->kind == VALUE_CONSTANT;
    if (declared != NULL && symbols_own(self->symbols, declared) && !(declared->flags & IR_ABSTRACT) &&
        call->use != USE_VALUE)
        note_step(self, STEP_ASSUMES, call->at, function_title(self, declared));
    else if (self->frame->depth == 0 && makes)
        note_step(self, STEP_CALLS_OUT, call->at, call->types[0]->name);
    else if (self->frame->depth == 0 && call->object == NULL && call->name != NULL &&
             (call->use != USE_VALUE || (call->at->flags & IR_NEW)) &&
             !((name->words.whole | lexeme(self, call->qualifier)->words.whole) & WORD(LIBRARY)) &&
             dtype_spelt(call->name, strlen(call->name)) == NULL && !is_plumbing(self, call->at))
        note_step(self, STEP_CALLS_OUT, call->at, call->name);
}

// As `return Register(init, prepare, invoke)` does.
static gboolean only_bundles_callbacks(const Call *call) {
    for (guint i = 0; i < call->count; i++) {
        if (call->arguments[i]->kind != VALUE_CODE && call->arguments[i]->kind != VALUE_NULL)
            return FALSE;
    }
    return call->use == USE_RETURNED;
}

const Value *call_outside(Evaluator *self, const Call *call, const Node *declared) {
    const Lexeme *name = lexeme(self, call->name);
    if (aborts(call, name) || (declared != NULL && (declared->flags & IR_NORETURN))) {
        demand(self, call->at, TRUTH_NO, END_ABORTS);
        return status_make(self, FALSE);
    }
    if (call->object == NULL && is_guard(name) &&
        (name->is_macro || (call->use == USE_DROPPED && declared == NULL))) {
        call_guard(self, call, &name->words);
        return call->count == 1 ? call->arguments[0] : self->unknown;
    }
    // A macro that is given only a status passes a failure on, as TRY(...) does.
    if (name->is_macro && call->use == USE_DROPPED && call->count == 1 &&
        call->arguments[0]->kind == VALUE_STATUS &&
        use_of_arguments(self, call->name, call->use) == USE_TESTED) {
        demand(self, call->at, status_succeeds(self, call->arguments[0]), END_DECLINES);
        return self->unknown;
    }
    if (only_bundles_callbacks(call) && run_callbacks(self, call->arguments, call->count, call->at))
        return self->unknown;
    const Value *value = status_made(self, call, name);
    if (value != NULL && value->number == 0 && call->use == USE_DROPPED && has_text(call) &&
        self->frame->doubt == 0)
        complain(self, call->at);
    value = value ? value : call_standard(self, call);
    gboolean is_named_kernel = call->use == USE_RETURNED && self->frame->depth == 0 && call->object == NULL &&
                               !self->run.is_question;
    value = value ? value : call->use == USE_DROPPED || is_named_kernel ? NULL : term_access(self, call);
    if (value != NULL)
        return value;
    if (only_asks(self, call, name) || (self->run.is_question && call->use != USE_DROPPED) ||
        self->run.is_quiet) {
        gboolean reads_node = call->object != NULL && call->object->aspect == ASPECT_NODE &&
                              call->count == 0 && !(name->words.any & (WORD(ASKS) | WORD(PROPERTY)));
        return reads_node ? term_member(self, call->object, call->name) : term_call(self, call, 0);
    }
    note_kernel(self, call, declared);
    gboolean makes = (call->at->flags & IR_NEW) || (name->words.whole & WORD(MAKES));
    if (call->use != USE_VALUE)
        note_effect(self, EFFECT_WORKS, call->at);
    else if (call->count > 1 || makes ||
             (call->count == 1 && self->frame->depth == 0 && call->arguments[0]->aspect == ASPECT_NODE))
        note_effect(self, EFFECT_PREPARES, call->at);
    return term_call(self, call, call->use != USE_VALUE ? IS_WORK : makes ? IS_POINTER : 0);
}
