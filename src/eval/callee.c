// Finds the definitions that a call can mean.
#include "eval/machine.h"

// The class of a variable or a field whose value is only a symbol.
static const Node *declared_class(Evaluator *self, const Node *receiver) {
    const Slot *slot = receiver->kind == IR_NAME ? frame_find(self, receiver->name) : NULL;
    const Node *variable = slot ? slot->declaration
                           : receiver->name && receiver->kind != IR_CALL
                               ? symbols_field(self->symbols, receiver->name)
                               : NULL;
    const Node *class =
        variable && ir_kid(variable, 0) ? symbols_class(self->symbols, variable->kids[0]) : NULL;
    return class != NULL && symbols_own(self->symbols, class) ? class : NULL;
}

static Candidates find_functions(Evaluator *self, const Node *callee, Name qualifier, const Call *call) {
    KnownCallee *known = &self->callees[(guintptr)callee / sizeof(Node) % CALLEE_HINTS];
    if (known->callee != callee || known->qualifier != qualifier)
        *known =
            (KnownCallee){callee, qualifier,
                          symbols_functions(self->symbols, call->name, qualifier, callee, (int)call->count)};
    return known->found;
}

static Candidates find_by_name(Evaluator *self, const Node *callee, Call *call) {
    const Value *object = self->frame->object;
    gboolean is_method = call->object != NULL;
    const Node *class =
        !is_method ? (object ? object->node : NULL)
        : call->object->kind == VALUE_OBJECT || (call->object->kind == VALUE_LIST && call->object->node)
            ? call->object->node
            : declared_class(self, callee->kids[0]);
    if (call->qualifier != NULL)
        class = symbols_class(self->symbols, callee->kids[0]);
    if (class != NULL && class->name == call->name &&
        ((call->at->flags & IR_NEW) || call->use != USE_DROPPED))
        return (Candidates){0};
    Candidates found =
        class ? symbols_methods(self->symbols, class, call->name, (int)call->count) : (Candidates){0};
    // A dtype may have methods of its own, and no variable says of what class.
    const Node *lone = is_method && class == NULL && call->object->aspect == ASPECT_DTYPE
                           ? symbols_lone_method(self->symbols, call->name)
                           : NULL;
    if (lone != NULL)
        return (Candidates){{lone}, 1, NULL};
    if (found.count == 0 && found.declared == NULL)
        return is_method && (call->object->kind != VALUE_TERM || call->object->form != FORM_ROOT ||
                             call->object->reach != 0 || call->object->node != NULL)
                   ? found
                   : find_functions(self, callee, is_method ? call->object->name : call->qualifier, call);
    call->object = is_method ? call->object : object;
    const Node *method = found.count ? found.functions[0] : found.declared;
    gboolean is_exact =
        call->qualifier != NULL ||
        (call->object != NULL && call->object->kind == VALUE_OBJECT && (call->object->flags & IS_EXACT));
    if (!is_exact && ((method->flags & IR_ABSTRACT) || symbols_overridden(self->symbols, method)))
        return (Candidates){0};
    return found;
}

// The INSTANCE that names a specialisation, as in `template <> void run<float>()`; or NULL.
static const Node *specialised_as(const Node *function) {
    const Node *path = ir_kid(function, FUNCTION_PATH);
    return path != NULL && path->kind == IR_INSTANCE ? path : NULL;
}

static gboolean is_settled(const Value *value) {
    return value->kind == VALUE_CONSTANT || value->kind == VALUE_CLASS || value_is_number(value) ||
           (value->kind == VALUE_TRUTH && value->yes + value->no == COND_TRUE + COND_FALSE);
}

typedef enum { MATCH_NO, MATCH_MAYBE, MATCH_YES } Match;

static Match match_types(Evaluator *self, const Node *instance, const Call *call) {
    Match match = instance->count > 1 ? MATCH_YES : MATCH_MAYBE;
    for (guint i = 1; i < instance->count; i++) {
        const Value *own = evaluate(self, instance->kids[i], USE_VALUE),
                    *given = i <= call->type_count ? call->types[i - 1] : self->unknown;
        const char *own_dtype = dtype_of(self, own), *given_dtype = dtype_of(self, given);
        // A name that is no dtype, beside one that is, may be an alias that could not be followed.
        if (!is_settled(own) || !is_settled(given) || (own_dtype == NULL) != (given_dtype == NULL) ||
            (own_dtype == NULL && own->kind != given->kind))
            match = MATCH_MAYBE;
        else if (own_dtype != NULL             ? own_dtype != given_dtype
                 : own->kind == VALUE_CONSTANT ? own->name != given->name
                                               : own != given)
            return MATCH_NO;
    }
    return match;
}

// The specialisation for the call's type arguments, or else all that may serve them.
static Candidates choose_specialisation(Evaluator *self, const Node *function, const Call *call) {
    g_autoptr(GPtrArray) namesakes = symbols_namesakes(self->symbols, function);
    Candidates exact = {0}, possible = {0};
    gboolean overflows = FALSE;
    for (guint i = 0; i < namesakes->len; i++) {
        const Node *other = namesakes->pdata[i];
        Match match = specialised_as(other) ? match_types(self, specialised_as(other), call) : MATCH_MAYBE;
        Candidates *kept = match == MATCH_YES ? &exact : &possible;
        if (match == MATCH_NO || (!specialised_as(other) && ir_kid(other, FUNCTION_GENERICS) == NULL))
            continue;
        if (other->flags & IR_DECLARED)
            possible.declared = other;
        else if (kept->count < CANDIDATE_LIMIT)
            kept->functions[kept->count++] = other;
        else
            overflows = TRUE;
    }
    return exact.count > 0 ? exact : overflows ? (Candidates){.declared = function} : possible;
}

Candidates find_callee(Evaluator *self, const Node *callee, Call *call) {
    Candidates found = find_by_name(self, callee, call);
    for (guint i = 0; call->type_count > 0 && i < found.count; i++) {
        if (specialised_as(found.functions[i]))
            return choose_specialisation(self, found.functions[i], call);
    }
    return found;
}
