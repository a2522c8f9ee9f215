// Statements. An expression that holds some, such as a `match`, hands its value to a sink in each branch.
#include "front/rust/reader.h"
#include "front/tree/arms.h"

static const Sink NOWHERE = {0};

void rust_emit(Reader *reader, const Node *statement) {
    for (guint i = reader->floor; i < reader->hoisted->len; i++)
        ir_push(reader->tree.unit, reader->hoisted->pdata[i]);
    g_ptr_array_set_size(reader->hoisted, (int)reader->floor);
    if (statement != NULL)
        ir_push(reader->tree.unit, statement);
}

Node *rust_block(Reader *reader, const Syntax *node, Sink sink) {
    guint mark = ir_mark(reader->tree.unit), floor = reader->floor;
    reader->floor = reader->hoisted->len;
    if (syntax_is(node, "block"))
        rust_children(reader, node, sink);
    else if (node != NULL)
        rust_flow(reader, node, sink);
    reader->floor = floor;
    return tree_gather(&reader->tree, IR_BLOCK, NULL, node, mark);
}

static Name temporary_for(const Syntax *node) {
    return name_printf("value_%u", node->begin);
}

// The one expression in a block, unless it holds statements itself; else NULL.
static const Syntax *plain_value(const Reader *reader, const Syntax *block) {
    const Syntax *value = syntax_is(block, "block") && syntax_child(block, 1) == NULL
                              ? rust_unwrap(reader, block->first)
                              : NULL;
    gboolean is_plain =
        value != NULL && (value->first == NULL || g_str_has_suffix(value->type, "_literal") ||
                          syntax_is(value, "scoped_identifier") || syntax_is(value, "field_expression"));
    return is_plain ? value : NULL;
}

Node *rust_hoist(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    const Syntax *then = plain_value(reader, syntax_field(node, "consequence"));
    const Syntax *otherwise = plain_value(reader, syntax_child(syntax_field(node, "alternative"), 0));
    if (plain_value(reader, node) != NULL)
        return rust_expression(reader, plain_value(reader, node));
    if (then != NULL && otherwise != NULL)
        return TREE_MAKE(tree, IR_CONDITIONAL, NULL, node,
                         rust_expression(reader, syntax_field(node, "condition")),
                         rust_expression(reader, then), rust_expression(reader, otherwise));
    Name name = temporary_for(node);
    Node *block = rust_block(reader, node, (Sink){.variable = name});
    g_ptr_array_add(reader->hoisted, TREE_MAKE(tree, IR_VARIABLE, name, node, NULL, NULL));
    g_ptr_array_add(reader->hoisted, block);
    return tree_leaf(tree, IR_NAME, name, node);
}

// A value that a pattern takes apart is worked out once.
static const Node *lower_subject(Reader *reader, const Syntax *value) {
    const Node *subject = rust_expression(reader, value);
    if (value == NULL || subject->kind == IR_LIST || subject->height < 2)
        return subject;
    Name name = name_printf("matched_%u", value->begin);
    g_ptr_array_add(reader->hoisted, TREE_MAKE(&reader->tree, IR_VARIABLE, name, value, NULL, subject));
    return tree_leaf(&reader->tree, IR_NAME, name, value);
}

static void hoist_names(Reader *reader, const Node *pattern, const Node *subject) {
    guint mark = ir_mark(reader->tree.unit);
    pattern_bind(reader->tree.unit, pattern, subject);
    const Node *names = ir_gather_list(reader->tree.unit, ir_place(subject), mark);
    for (guint i = 0; i < ir_count(names); i++)
        g_ptr_array_add(reader->hoisted, (gpointer)names->kids[i]);
}

static gboolean is_variant(const Reader *reader, const Syntax *pattern, const char *name) {
    return syntax_is(pattern, "tuple_struct_pattern") && tree_says(&reader->tree, pattern->first, name);
}

Node *rust_let_test(Reader *reader, const Syntax *pattern, const Syntax *value) {
    const Node *lowered = rust_pattern(reader, pattern), *subject = lower_subject(reader, value);
    hoist_names(reader, lowered, subject);
    Node *test = pattern_test(reader->tree.unit, lowered, subject);
    if (test == NULL && is_variant(reader, pattern, "Ok"))
        return rust_opaque(reader, value);
    return test ? test : make_truth(reader->tree.unit, TRUE, tree_place(&reader->tree, pattern));
}

static void push_let(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    const Syntax *pattern = syntax_field(node, "pattern"), *value = syntax_field(node, "value");
    const Syntax *otherwise = syntax_field(node, "alternative");
    if (value == NULL || syntax_is(pattern, "identifier")) {
        rust_emit(reader, TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, pattern), node, NULL,
                                    value ? rust_expression(reader, value) : NULL));
    } else if (syntax_is(pattern, "_")) {
        rust_flow(reader, value, NOWHERE);
    } else {
        const Node *fails = make_unary(tree->unit, OP_NOT, rust_let_test(reader, pattern, value));
        rust_emit(reader, otherwise ? TREE_MAKE(tree, IR_IF, NULL, node, fails,
                                                rust_block(reader, otherwise, NOWHERE), NULL)
                                    : NULL);
    }
}

static const Node *only_statement(const Node *block) {
    return block->count == 1 && block->kids[0]->kind == IR_IF ? block->kids[0] : block;
}

// The names that a condition binds end with its statement.
static void emit_scoped(Reader *reader, const Node *statement) {
    guint mark = ir_mark(reader->tree.unit);
    gboolean has_names = reader->hoisted->len > reader->floor;
    rust_emit(reader, statement);
    if (has_names)
        ir_push(reader->tree.unit, ir_gather(reader->tree.unit, IR_BLOCK, NULL, ir_place(statement), mark));
}

static void push_if(Reader *reader, const Syntax *node, Sink sink) {
    const Syntax *otherwise = syntax_child(syntax_field(node, "alternative"), 0);
    const Node *condition = rust_expression(reader, syntax_field(node, "condition"));
    const Node *then = rust_block(reader, syntax_field(node, "consequence"), otherwise ? sink : NOWHERE);
    emit_scoped(reader, TREE_MAKE(&reader->tree, IR_IF, NULL, node, condition, then,
                                  otherwise ? only_statement(rust_block(reader, otherwise, sink)) : NULL));
}

// An arm for `Err` is a handler, since an error is thrown.
static void push_match(Reader *reader, const Syntax *node, Sink sink) {
    Tree *tree = &reader->tree;
    const Origin *origin = tree->origin;
    const Node *subject = rust_expression(reader, syntax_field(node, "value"));
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(Arm));
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, NULL);
    SYNTAX_EACH(clause, syntax_field(node, "body")) {
        const Syntax *first = clause->first, *head = syntax_field(clause, "pattern"),
                     *guard = syntax_field(head, "condition");
        tree->origin = rust_attributes(reader, &first).origin;
        Arm arm = {rust_pattern(reader, syntax_child(head, 0)), guard ? rust_expression(reader, guard) : NULL,
                   NULL, tree_place(tree, clause)};
        arm.body = rust_block(reader, syntax_field(clause, "value"), sink);
        if (is_variant(reader, syntax_child(head, 0), "Err"))
            g_ptr_array_add(parts, (gpointer)arm.body);
        else if (head != NULL)
            g_array_append_val(arms, arm);
        tree->origin = origin;
    }
    const Node *choice = arms_lower(tree->unit, subject, arms, tree_place(tree, node));
    if (parts->len > 1) {
        parts->pdata[0] = TREE_MAKE(tree, IR_BLOCK, NULL, node, choice);
        choice = ir_new(tree->unit, IR_TRY, NULL, tree_place(tree, node), (const Node *const *)parts->pdata,
                        parts->len);
    }
    rust_emit(reader, choice);
}

static gboolean push_name(const Node *node, void *unit) {
    if (node->kind == IR_VARIABLE)
        ir_push(unit, IR_MAKE(unit, IR_VARIABLE, node->name, ir_place(node), NULL, NULL));
    return TRUE;
}

static void push_for(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    ir_walk(rust_pattern(reader, syntax_field(node, "pattern")), push_name, tree->unit);
    const Node *names = tree_gather(tree, IR_LIST, NULL, node, mark);
    const Node *sequence = rust_expression(reader, syntax_field(node, "value"));
    rust_emit(reader, TREE_MAKE(tree, IR_EACH, NULL, node, names->count == 1 ? names->kids[0] : names,
                                sequence, rust_block(reader, syntax_field(node, "body"), NOWHERE)));
}

static void push_loop(Reader *reader, const Syntax *node) {
    const Syntax *written = syntax_field(node, "condition");
    const Node *condition = written ? rust_expression(reader, written) : NULL;
    emit_scoped(reader, TREE_MAKE(&reader->tree, IR_LOOP, NULL, node, condition, NULL,
                                  rust_block(reader, syntax_field(node, "body"), NOWHERE)));
}

// The `e` of `Err(e)`, whatever methods are then called on it; or NULL.
static const Syntax *error_of(const Reader *reader, const Syntax *node) {
    while (syntax_is(node, "call_expression")) {
        const Syntax *callee = syntax_field(node, "function");
        if (tree_says(&reader->tree, syntax_is(callee, "scoped_identifier") ? syntax_last(callee) : callee,
                      "Err"))
            return syntax_child(syntax_field(node, "arguments"), 0);
        node = syntax_is(callee, "field_expression") ? rust_unwrap(reader, callee->first) : NULL;
    }
    return NULL;
}

static void push_value(Reader *reader, const Syntax *node, Sink sink) {
    Tree *tree = &reader->tree;
    const Node *value =
        node == NULL || syntax_is(node, "unit_expression") ? NULL : rust_expression(reader, node);
    if (value != NULL && value->kind == IR_ASSIGN) {
        rust_emit(reader, value);
        value = NULL;
    }
    if (sink.returns)
        value = TREE_MAKE(tree, IR_RETURN, NULL, node, value);
    else if (sink.variable != NULL && value != NULL)
        value = TREE_MAKE(tree, IR_ASSIGN, NULL, node, tree_leaf(tree, IR_NAME, sink.variable, node), value);
    rust_emit(reader, value);
}

void rust_flow(Reader *reader, const Syntax *node, Sink sink) {
    Tree *tree = &reader->tree;
    node = rust_unwrap(reader, node);
    if (syntax_is(node, "block"))
        rust_emit(reader, rust_block(reader, node, sink));
    else if (syntax_is(node, "if_expression"))
        push_if(reader, node, sink);
    else if (syntax_is(node, "match_expression"))
        push_match(reader, node, sink);
    else if (syntax_is(node, "for_expression"))
        push_for(reader, node);
    else if (syntax_is(node, "while_expression") || syntax_is(node, "loop_expression"))
        push_loop(reader, node);
    else if (syntax_is(node, "return_expression") && node->first != NULL)
        rust_flow(reader, node->first, (Sink){.returns = TRUE});
    else if (syntax_is(node, "return_expression"))
        rust_emit(reader, TREE_MAKE(tree, IR_RETURN, NULL, node, NULL));
    else if (syntax_is(node, "break_expression") || syntax_is(node, "continue_expression"))
        rust_emit(reader,
                  tree_leaf(tree, syntax_is(node, "break_expression") ? IR_BREAK : IR_CONTINUE, NULL, node));
    else if (error_of(reader, node) != NULL)
        rust_emit(reader,
                  TREE_MAKE(tree, IR_THROW, NULL, node, rust_expression(reader, error_of(reader, node))));
    else if (!syntax_is(node, "macro_invocation") || !rust_macro_flow(reader, node, sink))
        push_value(reader, node, sink);
}

// Under opposite #[cfg]s, several blocks in a row may each be the last.
static gboolean gives_value(const Reader *reader, const Syntax *node, gboolean is_guarded) {
    if (reader->tree.text[MAX(node->end, 1) - 1] == ';')
        return FALSE;
    const Syntax *next = node->next;
    while (is_guarded && syntax_is(next, "attribute_item") && next->next != NULL)
        next = next->next->next;
    return next == NULL;
}

static void push_child(Reader *reader, const Syntax *node, Attributes attributes, Sink sink) {
    if (syntax_is(node, "let_declaration"))
        push_let(reader, node);
    else if (syntax_is(node, "ERROR"))
        rust_emit(reader, tree_leaf(&reader->tree, IR_OPAQUE, name_of("a syntax error"), node));
    else if (!rust_item(reader, node, attributes.decorators))
        rust_flow(reader, syntax_is(node, "expression_statement") ? node->first : node, sink);
}

void rust_children(Reader *reader, const Syntax *parent, Sink sink) {
    Tree *tree = &reader->tree;
    const Origin *origin = tree->origin;
    GPtrArray *tests = reader->tests;
    for (const Syntax *node = syntax_child(parent, 0); node != NULL; node = node ? node->next : NULL) {
        Attributes attributes = rust_attributes(reader, &node);
        guint mark = ir_mark(tree->unit);
        gboolean is_set_aside = attributes.is_for_tests && tests != NULL;
        tree->origin = attributes.origin;
        reader->tests = is_set_aside ? NULL : tests;
        if (node != NULL)
            push_child(reader, node, attributes,
                       gives_value(reader, node, attributes.origin != origin) ? sink : NOWHERE);
        if (is_set_aside)
            g_ptr_array_add(tests, tree_gather(tree, IR_SCOPE, NULL, node, mark));
        tree->origin = origin;
        reader->tests = tests;
    }
}
