// Runs the function, or the class, that a site hands over.
#include "eval/machine.h"

enum { DERIVATION_LIMIT = 8, METHOD_LIMIT = 12, CALLBACK_LIMIT = 12 };

gboolean name_runs(Evaluator *self, Name name) {
    guint64 words = lexeme(self, name)->words.any;
    // `operator()` runs, and `operator=` does not.
    return (words & WORD(RUNS)) && !(words & (WORD(NOT_RUNS) | WORD(STAGES))) &&
           (!g_str_has_prefix(name, "operator") || g_str_equal(name, "operator") ||
            g_str_has_suffix(name, "()"));
}

gboolean methods_run(Evaluator *self, const GPtrArray *methods) {
    return methods->len > 0 && name_runs(self, ((const Node *)methods->pdata[0])->name);
}

Part part_of(Evaluator *self, Name name) {
    guint64 words = lexeme(self, name)->words.any;
    return name_runs(self, name)                            ? PART_RUNNER
           : words & WORD(STAGES) && !(words & WORD(SHAPE)) ? PART_STAGE
           : words & (WORD(CHECKS) | WORD(SHAPE) | WORD(MALFORMED)) ||
                   lexeme(self, name)->words.first & WORD(NOT_RUNS)
               ? PART_OTHER
               : PART_KERNEL;
}

Name function_title(Evaluator *self, const Node *function) {
    Name title = memo_get(&self->titles, function);
    if (title == NULL && function->name != NULL) {
        const Node *class = symbols_class_of(self->symbols, function);
        title = class && class->name ? name_printf("%s::%s", class->name, function->name) : function->name;
        memo_set(&self->titles, function, title);
    }
    return title;
}

static gboolean is_special(const Node *method, const Node *class) {
    return method->name == NULL || method->name == class->name || method->name[0] == '~';
}

// One that runs the op comes first, and of those one that a base may call: Compute before DeviceCompute.
static int rank_of(Evaluator *self, const Node *method, const GPtrArray *members) {
    gboolean is_virtual = FALSE;
    for (guint i = 0; i < members->len; i++) {
        const Node *other = members->pdata[i];
        is_virtual |= other->name == method->name && (other->flags & IR_VIRTUAL);
    }
    gboolean is_entry = is_virtual && (lexeme(self, method->name)->words.whole & WORD(RUNS));
    return name_runs(self, method->name) ? 1 + is_virtual + is_entry : 0;
}

static void add_own_runners(Evaluator *self, const Node *class, GPtrArray *methods, Name *missing) {
    const GPtrArray *members = symbols_members(self->symbols, class->name);
    int best = 1;
    for (guint i = 0; members != NULL && i < members->len; i++) {
        const Node *method = members->pdata[i];
        int rank = is_special(method, class) ? 0 : rank_of(self, method, members);
        if (rank < best || (method->flags & IR_ABSTRACT) ||
            !symbols_is_method_of(self->symbols, method, class))
            continue;
        if (rank > best) {
            g_ptr_array_set_size(methods, 0);
            *missing = NULL;
        }
        best = rank;
        if (method->flags & IR_DECLARED)
            *missing = function_title(self, method);
        else if (methods->len < METHOD_LIMIT)
            g_ptr_array_add(methods, (gpointer)method);
    }
    *missing = methods->len > 0 ? NULL : *missing;
}

// As ExecInt8 is.
static gboolean is_for_one_dtype(Evaluator *self, const GPtrArray *methods) {
    return methods->len == 1 && lexicon_dtype(self->lexicon, ((const Node *)methods->pdata[0])->name) != NULL;
}

static void add_runners(Evaluator *self, const Node *class, GPtrArray *methods, Name *missing,
                        Name *lost_base, int depth) {
    add_own_runners(self, class, methods, missing);
    const Node *bases = ir_kid(class, CLASS_BASES);
    // The base's method then serves the other types, and calls this one.
    gpointer hook = is_for_one_dtype(self, methods) ? g_ptr_array_steal_index(methods, 0) : NULL;
    for (guint i = 0;
         methods->len == 0 && *missing == NULL && depth < DERIVATION_LIMIT && i < ir_count(bases); i++) {
        const Node *base = symbols_class(self->symbols, bases->kids[i]), *name = ir_last(bases->kids[i]);
        if (base != NULL)
            add_runners(self, base, methods, missing, lost_base, depth + 1);
        else if (name != NULL && *lost_base == NULL)
            *lost_base = name->name;
    }
    if (hook != NULL && methods->len == 0) {
        g_ptr_array_add(methods, hook);
        *missing = NULL;
    }
}

// Where no name tells, any method that neither asks nor gets may be the one.
static void add_other_methods(Evaluator *self, const Node *class, GPtrArray *methods) {
    const GPtrArray *members = symbols_members(self->symbols, class->name);
    for (guint i = 0; members != NULL && i < members->len && methods->len < METHOD_LIMIT; i++) {
        const Node *method = members->pdata[i];
        if (!is_special(method, class) && !(method->flags & IR_DECLARED) &&
            !(lexeme(self, method->name)->words.first & (WORD(ASKS) | WORD(GETS))) &&
            symbols_is_method_of(self->symbols, method, class))
            g_ptr_array_add(methods, (gpointer)method);
    }
}

// Whether a base leaves the method for its classes to define, so that it is how they are run.
static gboolean fills_abstract(Evaluator *self, const Node *method) {
    const Node *class = symbols_class_of(self->symbols, method);
    for (guint depth = 0; class != NULL && depth < DERIVATION_LIMIT; depth++) {
        class = symbols_class(self->symbols, ir_kid(ir_kid(class, CLASS_BASES), 0));
        const Node *declared =
            class ? symbols_methods(self->symbols, class, method->name, -1).declared : NULL;
        if (declared != NULL && (declared->flags & IR_ABSTRACT))
            return TRUE;
    }
    return FALSE;
}

// Such a method of a class that defines none, or NULL.
static Name undefined_entry(Evaluator *self, const Node *class) {
    const GPtrArray *members = symbols_members(self->symbols, class->name);
    for (guint i = 0; members != NULL && i < members->len; i++) {
        const Node *method = members->pdata[i];
        if (!is_special(method, class) && (method->flags & (IR_DECLARED | IR_ABSTRACT)) == IR_DECLARED &&
            symbols_is_method_of(self->symbols, method, class) &&
            symbols_methods(self->symbols, class, method->name, -1).count == 0 &&
            fills_abstract(self, method))
            return function_title(self, method);
    }
    return NULL;
}

GPtrArray *kernel_methods(Evaluator *self, const Node *class, Name *missing) {
    GPtrArray *methods = g_ptr_array_new();
    Name lost_base = NULL;
    *missing = NULL;
    add_runners(self, class, methods, missing, &lost_base, 0);
    if (methods->len > 0 || *missing != NULL)
        return methods;
    const Node *holder = class;
    for (guint depth = 0; holder != NULL && methods->len == 0 && depth < DERIVATION_LIMIT; depth++) {
        add_other_methods(self, holder, methods);
        if (methods->len == 0 && (*missing = undefined_entry(self, holder)) != NULL)
            return methods;
        const Node *base = lost_base ? NULL : ir_kid(ir_kid(holder, CLASS_BASES), 0);
        holder = base ? symbols_class(self->symbols, base) : NULL;
    }
    *missing = methods->len > 0 ? NULL : lost_base ? lost_base : class->name;
    return methods;
}

static void assume(Evaluator *self, const Node *at, Name name) {
    note_step(self, STEP_ASSUMES, at, name);
    note_effect(self, EFFECT_WORKS, at);
}

// The paths on which it fails end here, since its caller would not go on.
static void run_function(Evaluator *self, const Node *function, const Value *object, const Value *code,
                         const Node *at) {
    Call call = {.at = at, .name = function->name, .object = object, .use = USE_RETURNED};
    const Value *result = call_function(self, function, &call, code);
    if (result == NULL)
        assume(self, at, function->name);
    else
        self->frame->paths =
            paths_where(self, self->frame->paths, status_of_result(self, function, result).yes);
}

static gboolean is_specialised_for_another(Evaluator *self, const Node *method, const Value *object) {
    const Node *path = ir_kid(method, FUNCTION_PATH),
               *owner = path && path->kind == IR_MEMBER ? path->kids[0] : NULL;
    const Node *type = owner && owner->kind == IR_INSTANCE ? ir_last(ir_kid(owner, 1)) : NULL;
    const char *own = type ? lexicon_dtype(self->lexicon, type->name) : NULL;
    const char *wanted = object->count > 0 ? dtype_of(self, object->items[0]) : NULL;
    return own != NULL && wanted != NULL && own != wanted;
}

static gboolean are_runners(Evaluator *self, const GPtrArray *methods) {
    return methods_run(self, methods) || (methods->len == 1 && fills_abstract(self, methods->pdata[0]));
}

// The class's answer to its interface's question whether it takes a node, such as IsSupported(node); or NULL.
static const Node *support_method(Evaluator *self, const Node *class) {
    Name name = NULL;
    const Node *base = class;
    for (guint depth = 0; depth < DERIVATION_LIMIT &&
                          (base = symbols_class(self->symbols, ir_kid(ir_kid(base, CLASS_BASES), 0))) != NULL;
         depth++) {
        const GPtrArray *members = symbols_members(self->symbols, base->name);
        for (guint i = members ? members->len : 0; i-- > 0;) {
            const Node *method = members->pdata[i];
            const WordMarks *words = &lexeme(self, method->name)->words;
            if ((method->flags & IR_VIRTUAL) && (words->first & WORD(ASKS)) &&
                (words->last & WORD(SUPPORTS)) && ir_count(ir_kid(method, FUNCTION_PARAMETERS)) > 0)
                name = method->name;
        }
    }
    Candidates found = name ? symbols_methods(self->symbols, class, name, -1) : (Candidates){0};
    return found.count == 1 ? found.functions[0] : NULL;
}

// The paths on which the object says that it takes the node.
static Paths paths_taken(Evaluator *self, const Value *object, Paths paths, const Node *at) {
    const Node *method = support_method(self, object->node);
    if (method == NULL)
        return paths;
    Tone tone = self->frame->tone;
    self->run.is_question = returns_truth(self, method);
    self->frame->tone = self->run.is_question ? TONE_QUESTION : tone;
    self->frame->paths = paths;
    const Value *answer = call_function(
        self, method, &(Call){.at = at, .name = method->name, .object = object, .use = USE_TESTED}, NULL);
    Truth takes = answer == NULL                ? TRUTH_YES
                  : returns_truth(self, method) ? truth_of(self, answer, at)
                                                : status_of_result(self, method, answer);
    self->frame->tone = tone;
    self->run.is_question = FALSE;
    Cond taken = both(self, self->frame->paths.any, takes.yes);
    note_refusal(self, method, both(self, self->frame->paths.any, logic_not(self->logic, takes.yes)),
                 END_DECLINES);
    // Much of what such a method asks is about the graph or the runtime's options. Only the operands' limits
    // are kept.
    Cond kept = logic_forget(self->logic, taken,
                             1 << ABOUT_OPAQUE | 1 << ABOUT_PRESENCE | 1 << ABOUT_ATTRIBUTE |
                                 1 << ABOUT_FLAG | 1 << ABOUT_DOMAIN);
    if (answer == NULL || kept != taken)
        note_step(self, STEP_ASSUMES, at, function_title(self, method));
    return paths_where(self, paths, kept);
}

// It names a kernel, for what the class inherits to run.
static gboolean only_gives_text(const Node *method) {
    const Node *first = ir_kid(ir_body(method), 0);
    return first != NULL && first->kind == IR_RETURN && ir_kid(first, 0) != NULL &&
           first->kids[0]->kind == IR_STRING;
}

static void run_object(Evaluator *self, const Value *object, const Node *at) {
    Name missing;
    g_autoptr(GPtrArray) methods = kernel_methods(self, object->node, &missing);
    Candidates makers = symbols_methods(self->symbols, object->node, object->node->name, -1);
    Paths made = self->frame->paths, after = {0};
    gboolean is_runner = methods->len > 0 && are_runners(self, methods);
    // A constructor can refuse, and what else it does is no more than preparation.
    if (makers.count == 1) {
        call_function(self, makers.functions[0], &(Call){.at = at, .object = object, .use = USE_VALUE}, NULL);
        made = is_runner ? paths_where(self, made, self->frame->paths.any) : self->frame->paths;
    }
    made = paths_taken(self, object, made, at);
    guint run = 0;
    for (guint i = 0; i < methods->len; i++) {
        if (is_specialised_for_another(self, methods->pdata[i], object))
            continue;
        self->frame->paths = made;
        run_function(self, methods->pdata[i], object, NULL, at);
        after = paths_join(self, after, self->frame->paths);
        run++;
    }
    self->frame->paths = run > 0 ? after : made;
    // Where what it inherits does nothing, its own methods do the work at some other time.
    gboolean is_idle =
        run > 0 && after.any != COND_FALSE && after.worked == COND_FALSE && after.prepared == COND_FALSE;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    const Node *class = is_idle ? object->node : NULL,
               *holder = is_idle ? symbols_class_of(self->symbols, methods->pdata[0]) : NULL;
    for (guint depth = 0; class != NULL && class != holder && depth < DERIVATION_LIMIT; depth++) {
        add_other_methods(self, class, own);
        const Node *base = ir_kid(ir_kid(class, CLASS_BASES), 0);
        class = base ? symbols_class(self->symbols, base) : NULL;
    }
    for (guint i = 0; i < own->len; i++) {
        if (only_gives_text(own->pdata[i]))
            continue;
        self->frame->paths = made;
        run_function(self, own->pdata[i], object, NULL, at);
        self->frame->paths = after = paths_join(self, after, self->frame->paths);
    }
    // Methods that do nothing may leave the work to a base that is not in the tree.
    gboolean is_guess = run > 0 && !is_runner && after.worked == COND_FALSE && after.prepared == COND_FALSE &&
                        after.any != COND_FALSE && ir_count(ir_kid(object->node, CLASS_BASES)) > 0;
    if (run == 0 || is_guess)
        assume(self, at, missing ? missing : object->node->name);
}

// A field of a record is a pair of its name and value.
static const Value *callback_of(const Value *item) {
    return item->kind == VALUE_LIST && item->op && item->count == 2 ? item->items[1] : item;
}

static gboolean is_defined_nowhere(Evaluator *self, const Value *value) {
    if (value->kind == VALUE_CONSTANT)
        return value->flags == 0 && value->name[0] != 'k' && !lexeme(self, value->name)->is_macro;
    return value->kind == VALUE_TERM && value->form == FORM_ROOT && value->node == NULL && value->reach == 0;
}

// The op's own name may be any word, as in ResizeEval and EvalReshape.
static Part callback_part(Evaluator *self, const Value *callback) {
    Name name = callback->kind == VALUE_CODE         ? callback->node->name
                : is_defined_nowhere(self, callback) ? callback->name
                                                     : NULL;
    const WordMarks *words = &lexeme(self, name)->words;
    if (name == NULL || callback->kind != VALUE_CODE)
        return name != NULL && (words->any & WORD(RUNS)) ? PART_RUNNER : PART_OTHER;
    Part part = (words->first | words->last) & WORD(RUNS) ? PART_RUNNER
                : words->last & WORD(STAGES)              ? PART_STAGE
                                                          : part_of(self, name);
    // What makes an op's state may well give a null pointer.
    return part == PART_STAGE && (callback->node->flags & (IR_INDIRECT | IR_DECLARED)) ? PART_OTHER : part;
}

gboolean run_callbacks(Evaluator *self, const Value *const *items, guint count, const Node *at) {
    Part best = PART_OTHER;
    for (guint i = 0; count <= CALLBACK_LIMIT && i < count; i++)
        best = MAX(best, callback_part(self, callback_of(items[i])));
    if (best < PART_KERNEL || self->run.is_quiet || self->run.is_question)
        return FALSE;
    Paths before = self->frame->paths, after = {0};
    for (guint i = 0; i < count; i++) {
        const Value *stage = callback_of(items[i]);
        if (callback_part(self, stage) == PART_STAGE && run_kernel(self, stage, at))
            before = self->frame->paths = paths_where(self, before, self->frame->paths.any);
    }
    for (guint i = 0; i < count; i++) {
        const Value *runner = callback_of(items[i]);
        self->frame->paths = before;
        if (callback_part(self, runner) != best)
            continue;
        if (!run_kernel(self, runner, at))
            assume(self, at, runner->name);
        after = paths_join(self, after, self->frame->paths);
    }
    self->frame->paths = after;
    return TRUE;
}

gboolean run_kernel(Evaluator *self, const Value *value, const Node *at) {
    if (value->kind == VALUE_LIST)
        return run_callbacks(self, value->items, value->count, at);
    if (self->run.is_quiet || self->run.is_question ||
        (value->kind != VALUE_CODE && value->kind != VALUE_CLASS && value->kind != VALUE_OBJECT))
        return FALSE;
    // An object that code gives back may be mere data.
    Name missing;
    g_autoptr(GPtrArray) methods = value->kind == VALUE_OBJECT && at->kind != IR_CALL
                                       ? kernel_methods(self, value->node, &missing)
                                       : NULL;
    if (methods != NULL && (!methods_run(self, methods) || !symbols_own(self->symbols, value->node)))
        return FALSE;
    if (value->kind != VALUE_CODE)
        run_object(
            self,
            value_make(
                self->values,
                &(Value){.kind = VALUE_OBJECT, .node = value->node, .count = value->count, .flags = IS_EXACT},
                value->items),
            at);
    else if (value->node->flags & IR_DECLARED)
        assume(self, at, function_title(self, value->node));
    else {
        const Node *class = value->node->name ? symbols_class_of(self->symbols, value->node) : NULL;
        run_function(self, value->node,
                     class ? VALUE(self->values, .kind = VALUE_OBJECT, .node = class) : NULL, value, at);
    }
    return TRUE;
}
