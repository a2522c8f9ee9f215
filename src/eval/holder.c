// Finds the terms that hold the op, so that every test of them, here or in a callee, is decided.
#include "eval/machine.h"

enum { ANCESTOR_LIMIT = 64 };

const Node *site_statement(const Site *site) {
    const Node *node = site->node;
    while (node->parent != NULL && (node->kind > IR_LABEL || node->kind == IR_VARIABLE) &&
           node->parent->kind != IR_BLOCK)
        node = node->parent;
    return node;
}

// Declares what stands before `target`, on the way from the function's body down to it.
static void declare_above(Evaluator *self, const Node *target) {
    const Node *parent = target->parent;
    if (parent == NULL || parent->kind == IR_FUNCTION)
        return;
    declare_above(self, parent);
    if (parent->kind == IR_EACH && target == ir_kid(parent, 2))
        declare_pattern(self, parent->kids[0],
                        term_index(self, evaluate(self, parent->kids[1], USE_VALUE),
                                   VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER)));
    const Node *step = parent->kind == IR_LOOP ? ir_kid(parent, 1) : NULL;
    Slot *counter = step && step->kind == IR_ASSIGN && step->kids[0]->kind == IR_NAME
                        ? frame_find(self, step->kids[0]->name)
                        : NULL;
    if (counter != NULL)
        frame_assign(self, counter,
                     value_is_number(counter->value)
                         ? VALUE(self->values, .kind = VALUE_TERM, .form = FORM_COUNTER,
                                 .number = counter->value->number)
                         : self->unknown);
    for (guint i = 0; parent->kind != IR_EACH && parent->kids[i] != target; i++) {
        const Node *before = parent->kids[i];
        if (before != NULL &&
            (before->kind == IR_VARIABLE || (before->kind == IR_ASSIGN && parent->kind == IR_BLOCK &&
                                             before->kids[0]->kind == IR_NAME && before->op == OP_NONE)))
            execute(self, before);
    }
}

// The expression that the constant is compared with. `is_type` is set for a test of its class.
static const Node *compared_with(const Node *constant, gboolean *is_type) {
    const Node *node = constant;
    while (node->parent != NULL && (node->parent->kind == IR_LIST || node->parent->kind == IR_UNARY ||
                                    (node->parent->kind == IR_INSTANCE && node->parent->kids[0] == node)))
        node = node->parent;
    const Node *test = node->parent;
    if (test == NULL)
        return NULL;
    if (test->kind == IR_CASE)
        return ir_kid(ir_enclosing(test, IR_SWITCH), 0);
    if (test->kind == IR_BINARY)
        return test->kids[test->kids[0] == node];
    *is_type = test->kind == IR_INSTANCE;
    const Node *call = *is_type ? test->parent : test;
    const Node *callee = call && call->kind == IR_CALL ? ir_last(call->kids[0]) : NULL;
    if (callee == NULL)
        return NULL;
    *is_type |= g_str_equal(callee->name, "isinstance");
    for (guint i = 1; i < call->count; i++) {
        if (call->kids[i] != node)
            return call->kids[i];
    }
    // `case hash("Relu"):`
    return call->parent && call->parent->kind == IR_CASE ? compared_with(call, is_type) : ir_kid(callee, 0);
}

static const Value *holder_at(Evaluator *self, const Node *source, gboolean is_type) {
    const Node *function = ir_enclosing(source, IR_FUNCTION);
    const Value *term = memo_get(&self->holders, source);
    if (term != NULL)
        return term;
    Run run = self->run;
    self->run = (Run){.is_quiet = TRUE, .is_question = run.is_question, .fuel = run.fuel};
    Frame frame;
    frame_enter(self, &frame, function, (Paths){.any = COND_TRUE});
    const Node *class = function && function->name ? symbols_class_of(self->symbols, function) : NULL;
    frame.object = class ? VALUE(self->values, .kind = VALUE_OBJECT, .node = class) : NULL;
    declare_root_parameters(self);
    declare_above(self, source);
    term = source->kind == IR_VARIABLE ? declare_variable(self, source) : evaluate(self, source, USE_VALUE);
    term = is_type ? VALUE(self->values, .kind = VALUE_TERM, .form = FORM_TYPE, .base = term) : term;
    frame_leave(self);
    self->run = run;
    memo_set(&self->holders, source, term);
    // Summaries made before the term was known to hold an op took it for any symbol.
    if (term->kind == VALUE_TERM && memo_get(&self->holders, term) == NULL) {
        memo_set(&self->holders, term, term);
        g_hash_table_remove_all(self->summaries);
    }
    return term;
}

static const Value *holder_of(Evaluator *self, const Node *constant) {
    gboolean is_type = FALSE;
    const Node *source = compared_with(constant, &is_type);
    return source ? holder_at(self, source, is_type) : self->unknown;
}

static void bind(Evaluator *self, const Value *term, const Value *constant) {
    Run *run = &self->run;
    if (term->kind == VALUE_TERM && run->binding_count < BINDING_LIMIT)
        run->bindings[run->binding_count++] = (Binding){term, constant};
}

// The constant of the label under which `node` stands in the nearest switch around it, or NULL.
static const Node *outer_constant(const Node *node) {
    const Node *choice = ir_enclosing(node, IR_SWITCH), *block = ir_kid(choice, 1), *label = NULL;
    while (node != NULL && node->parent != block)
        node = node->parent;
    for (guint i = 0; block != NULL && node != NULL && block->kids[i] != node; i++)
        label = block->kids[i] != NULL && block->kids[i]->kind == IR_CASE ? block->kids[i] : label;
    return ir_kid(label, 0);
}

// The site's constant and then those of the labels around it, from the inside out.
static guint constants_of(const Site *site, const Node *constants[BINDING_LIMIT]) {
    guint count = 0;
    for (const Node *constant = site->node; constant != NULL && count < BINDING_LIMIT / 2;) {
        constants[count++] = constant;
        const Node *statement = site_statement(&(Site){.node = constant});
        constant =
            outer_constant(statement->kind == IR_CASE ? ir_enclosing(statement, IR_SWITCH) : statement);
    }
    return count;
}

static const Value *constant_at(Evaluator *self, const Node *constant) {
    const Node *call = constant->parent;
    gboolean is_hashed =
        call != NULL && call->kind == IR_CALL && call->parent != NULL && call->parent->kind == IR_CASE;
    return evaluate_apart(self, is_hashed ? call : constant);
}

// In `kind == Unary && mode == Tanh`, the first test holds for the op too.
static void bind_conjuncts(Evaluator *self, const Node *test) {
    if (test->kind == IR_BINARY && test->op == OP_AND) {
        bind_conjuncts(self, test->kids[0]);
        bind_conjuncts(self, test->kids[1]);
    } else if (test->kind == IR_BINARY && test->op == OP_EQUAL && ir_last(test->kids[1]) != NULL) {
        const Value *constant = evaluate_apart(self, test->kids[1]), *term = holder_of(self, test->kids[1]);
        if (constant->kind == VALUE_CONSTANT && dtype_of(self, constant) == NULL &&
            !value_is_number(constant))
            bind(self, term, constant);
    }
}

void bind_site(Evaluator *self, const Site *site) {
    const Node *constants[BINDING_LIMIT];
    guint count = site->kind == SITE_CHOICE ? constants_of(site, constants) : 0;
    for (guint i = 0; i < count; i++) {
        const Value *term = holder_of(self, constants[i]);
        // A switch on the dtype around the op's is a condition, and not the op's family.
        if (i == 0 || term->aspect != ASPECT_DTYPE || term->op)
            bind(self, term, constant_at(self, constants[i]));
    }
    const Node *test = count > 0 ? site->node->parent : NULL;
    if (test != NULL && test->parent != NULL && test->parent->kind == IR_BINARY &&
        test->parent->op == OP_AND && test->parent->kids[1] == test)
        bind_conjuncts(self, test->parent->kids[0]);
}

static gboolean holds_text(const Node *node, Name text) {
    for (guint i = 0; node != NULL && node->kind != IR_FUNCTION && i < node->count; i++) {
        if (holds_text(node->kids[i], text))
            return TRUE;
    }
    return node != NULL && node->kind == IR_STRING && node->name == text;
}

void bind_by_row(Evaluator *self, const Value *term, const Value *text) {
    if (term->kind != VALUE_TERM || text->kind != VALUE_TEXT)
        return;
    self->run.consultations++;
    const Site *site = self->run.row;
    if (site == NULL || site->node->kind != IR_STRING || bound(self, term) != term)
        return;
    const Node *decorators =
        site->definition ? ir_kid(site->definition,
                                  site->definition->kind == IR_CLASS ? CLASS_DECORATORS : FUNCTION_DECORATORS)
                         : NULL;
    gboolean is_listed = site->node->parent->kind == IR_LIST && site->definition != NULL &&
                         holds_text(site->node->parent, text->name);
    if (text->name == site->node->name || is_listed || holds_text(decorators, text->name))
        bind(self, term, VALUE(self->values, .kind = VALUE_TEXT, .name = site->node->name));
}

gboolean names_op(Name constant, Name op) {
    gsize length = strlen(constant), own = strlen(op);
    return own > 1 && length >= own && g_ascii_strcasecmp(constant + length - own, op) == 0 &&
           (length == own || (length == own + 1 && constant[0] == 'k') ||
            (length > own + 2 && g_ascii_strncasecmp(constant + length - own - 3, "op_", 3) == 0));
}

void bind_by_kind(Evaluator *self, const Value *term, const Value *constant) {
    if (term->aspect != ASPECT_ATTRIBUTE || constant->kind != VALUE_CONSTANT ||
        !(lexeme(self, term->name)->words.first & WORD(NODE)))
        return;
    self->run.consultations++;
    const Node *node = self->run.row ? self->run.row->node : NULL,
               *name = ir_last(node) ? ir_last(node) : node;
    if (name == NULL || name->name == NULL || bound(self, term) != term)
        return;
    const Value *own =
        name->kind == IR_NAME || name->kind == IR_MEMBER ? evaluate_apart(self, node) : self->unknown;
    if (enum_of(self, own) != NULL && enum_of(self, own) == enum_of(self, constant))
        bind(self, term, own);
    else if (names_op(constant->name, name->name))
        bind(self, term, constant);
}

void bind_key(Evaluator *self, const Node *key, const Node *constant) {
    bind(self, holder_at(self, key, FALSE), evaluate_apart(self, constant));
}

void bind_like(Evaluator *self, const Site *sibling, const Site *site) {
    const Node *own[BINDING_LIMIT], *other[BINDING_LIMIT];
    guint count = constants_of(sibling, own),
          other_count = site && site->kind == SITE_CHOICE ? constants_of(site, other) : 0;
    const Value *constant = other_count > 0                  ? constant_at(self, other[other_count - 1])
                            : site && site->kind == SITE_ROW ? evaluate_apart(self, site->node)
                                                             : NULL;
    if (constant == NULL ||
        (constant->kind != VALUE_CONSTANT && constant->kind != VALUE_TEXT && constant->kind != VALUE_CLASS))
        constant = VALUE(self->values, .kind = VALUE_CONSTANT, .name = name_of("another op"),
                         .flags = IS_ENUMERATOR);
    if (count > 0)
        bind(self, holder_of(self, own[count - 1]), constant);
}
