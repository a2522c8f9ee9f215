#include "front/python/reader.h"
#include "front/tree/arms.h"

static Node *lower_block(Reader *reader, const Syntax *block) {
    guint mark = ir_mark(reader->tree.unit);
    reader->depth++;
    python_statements(reader, block);
    reader->depth--;
    return tree_gather(&reader->tree, IR_BLOCK, NULL, block, mark);
}

static Node *lower_optional(Reader *reader, const Syntax *node) {
    return node ? python_expression(reader, node) : NULL;
}

// A name lives as long as its function, so one that an inner block brings in is declared at the top.
static void declare(Reader *reader, const Node *target) {
    for (guint i = 0; (target->kind == IR_LIST || target->kind == IR_UNARY) && i < target->count; i++)
        declare(reader, target->kids[i]);
    if (target->kind == IR_NAME && reader->locals != NULL &&
        g_hash_table_add(reader->locals, (gpointer)target->name))
        g_ptr_array_add(reader->hoisted,
                        IR_MAKE(reader->tree.unit, IR_VARIABLE, target->name, ir_place(target), NULL, NULL));
}

static Node *assign(Reader *reader, const Node *target, const Node *value, const Syntax *at) {
    gboolean declares = target->kind == IR_NAME &&
                        (reader->locals == NULL ||
                         (reader->depth == 0 && g_hash_table_add(reader->locals, (gpointer)target->name)));
    if (declares)
        return TREE_MAKE(&reader->tree, IR_VARIABLE, target->name, at, NULL, value);
    declare(reader, target);
    return value ? TREE_MAKE(&reader->tree, IR_ASSIGN, NULL, at, target, value) : NULL;
}

static void push_assignment(Reader *reader, const Node *target, const Node *value, const Syntax *at) {
    // At the top of a module or a class, `a, b = 1, 2` declares each name.
    if (reader->locals == NULL && target->kind == IR_LIST && target->count > 0) {
        gboolean is_paired = value != NULL && value->kind == IR_LIST && value->count == target->count;
        for (guint i = 0; i < target->count; i++)
            push_assignment(reader, target->kids[i], is_paired ? value->kids[i] : NULL, at);
        if (value != NULL && !is_paired)
            ir_push(reader->tree.unit, value);
        return;
    }
    Node *statement = assign(reader, target, value, at);
    if (statement != NULL)
        ir_push(reader->tree.unit, statement);
}

// `a = b = 1` is `b = 1; a = b`. Returns the target.
static const Node *lower_assignment(Reader *reader, const Syntax *node) {
    const Syntax *right = syntax_field(node, "right");
    const Node *value = syntax_is(right, "assignment")
                            ? ir_clone(reader->tree.unit, lower_assignment(reader, right))
                            : lower_optional(reader, right);
    const Node *target = python_expression(reader, syntax_field(node, "left"));
    push_assignment(reader, target, value, node);
    return target;
}

static Node *lower_update(Reader *reader, const Syntax *node) {
    const Syntax *sign = syntax_field(node, "operator");
    Node *update =
        TREE_MAKE(&reader->tree, IR_ASSIGN, NULL, node, python_expression(reader, syntax_field(node, "left")),
                  python_expression(reader, syntax_field(node, "right")));
    update->op = operator_of(sign ? sign->type : "");
    if (update->op == OP_NONE)
        update->op = syntax_is(sign, "//=") ? OP_DIVIDE : OP_MULTIPLY;
    return update;
}

static Node *lower_expressions(void *context, const Syntax *node) {
    Reader *reader = context;
    SYNTAX_EACH(child, node) {
        gboolean says_nothing = syntax_is(child, "string") || syntax_is(child, "ellipsis") ||
                                (syntax_is(child, "tuple") && !child->first);
        if (syntax_is(child, "assignment"))
            lower_assignment(reader, child);
        else if (syntax_is(child, "augmented_assignment"))
            ir_push(reader->tree.unit, lower_update(reader, child));
        else if (!says_nothing)
            ir_push(reader->tree.unit, python_expression(reader, child));
    }
    return NULL;
}

static Node *lower_if(void *context, const Syntax *node) {
    Reader *reader = context;
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(Arm));
    const Node *rest = NULL;
    for (const Syntax *clause = node; clause;
         clause = clause == node ? syntax_field(node, "alternative") : clause->next) {
        if (syntax_is(clause, "else_clause")) {
            rest = lower_block(reader, syntax_field(clause, "body"));
            continue;
        }
        Arm arm = {NULL, python_expression(reader, syntax_field(clause, "condition")), NULL,
                   tree_place(&reader->tree, clause)};
        arm.body = lower_block(reader, syntax_field(clause, "consequence"));
        g_array_append_val(arms, arm);
    }
    for (guint i = arms->len; i-- > 0;) {
        const Arm *arm = &g_array_index(arms, Arm, i);
        rest = IR_MAKE(reader->tree.unit, IR_IF, NULL, arm->place, arm->guard, arm->body, rest);
    }
    return (Node *)rest;
}

// A loop's `else` is left out of the flow that `break` takes, which the IR cannot say; so it may run.
static Node *lower_loop(void *context, const Syntax *node) {
    Reader *reader = context;
    Tree *tree = &reader->tree;
    gboolean is_each = syntax_is(node, "for_statement");
    Node *first = is_each ? python_targets(reader, syntax_field(node, "left"))
                          : python_expression(reader, syntax_field(node, "condition"));
    Node *sequence = is_each ? python_expression(reader, syntax_field(node, "right")) : NULL;
    ir_push(tree->unit, TREE_MAKE(tree, is_each ? IR_EACH : IR_LOOP, NULL, node, first, sequence,
                                  lower_block(reader, syntax_field(node, "body"))));
    const Syntax *otherwise = syntax_field(node, "alternative");
    if (otherwise == NULL)
        return NULL;
    return TREE_MAKE(tree, IR_IF, NULL, otherwise, tree_leaf(tree, IR_NAME, name_of("loop_ended"), otherwise),
                     lower_block(reader, syntax_field(otherwise, "body")), NULL);
}

static Node *lower_try(void *context, const Syntax *node) {
    Reader *reader = context;
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    reader->depth++;
    python_statements(reader, syntax_field(node, "body"));
    SYNTAX_EACH(clause, node) {
        if (syntax_is(clause, "else_clause"))
            python_statements(reader, syntax_field(clause, "body"));
    }
    reader->depth--;
    ir_push(tree->unit, tree_gather(tree, IR_BLOCK, NULL, node, mark));
    SYNTAX_EACH(clause, node) {
        if (g_str_has_prefix(clause->type, "except"))
            ir_push(tree->unit, lower_block(reader, syntax_last(clause)));
    }
    ir_push(tree->unit, tree_gather(tree, IR_TRY, NULL, node, mark));
    if (syntax_is(syntax_last(node), "finally_clause"))
        python_statements(reader, syntax_last(syntax_last(node)));
    return NULL;
}

static Node *lower_with(void *context, const Syntax *node) {
    Reader *reader = context;
    SYNTAX_EACH(item, node->first) {
        const Syntax *value = syntax_field(item, "value");
        const Syntax *name =
            syntax_is(value, "as_pattern") ? syntax_child(syntax_field(value, "alias"), 0) : NULL;
        if (name != NULL)
            push_assignment(reader, python_expression(reader, name), python_expression(reader, value), item);
        else
            ir_push(reader->tree.unit, python_expression(reader, value));
    }
    python_statements(reader, syntax_field(node, "body"));
    return NULL;
}

static Node *lower_exit(void *context, const Syntax *node) {
    Reader *reader = context;
    IrKind kind = syntax_is(node, "return_statement") ? IR_RETURN : IR_THROW;
    Node *value = lower_optional(reader, node->first);
    // It is how a method says that it does not take its arguments.
    if (value != NULL && value->kind == IR_NAME && g_str_equal(value->name, "NotImplemented"))
        kind = IR_THROW;
    return TREE_MAKE(&reader->tree, kind, NULL, node, value);
}

static Node *lower_assert(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *condition = python_expression(reader, node->first);
    return TREE_MAKE(&reader->tree, IR_ASSERT, NULL, node, condition,
                     lower_optional(reader, syntax_child(node, 1)));
}

static Node *lower_jump(void *context, const Syntax *node) {
    return tree_leaf(&((Reader *)context)->tree, syntax_is(node, "break_statement") ? IR_BREAK : IR_CONTINUE,
                     NULL, node);
}

// `del table[key]` is table.pop(key).
static Node *lower_delete(void *context, const Syntax *node) {
    Reader *reader = context;
    SYNTAX_EACH(target, syntax_is(node->first, "expression_list") ? node->first : node) {
        const Node *place = python_expression(reader, target);
        if (place->kind == IR_INDEX)
            ir_push(reader->tree.unit,
                    TREE_MAKE(&reader->tree, IR_CALL, NULL, node,
                              make_member(reader->tree.unit, place->kids[0], name_of("pop"), 0),
                              place->kids[1]));
    }
    return NULL;
}

// Such a name is another scope's, so an assignment must not declare it.
static Node *lower_global(void *context, const Syntax *node) {
    Reader *reader = context;
    SYNTAX_EACH(name, reader->locals ? node : NULL) {
        g_hash_table_add(reader->locals, (gpointer)tree_text(&reader->tree, name));
    }
    return NULL;
}

static Node *lower_nothing(G_GNUC_UNUSED void *reader, G_GNUC_UNUSED const Syntax *node) {
    return NULL;
}

static Node *lower_import(void *reader, const Syntax *node) {
    python_import(reader, node);
    return NULL;
}

static Node *lower_definition(void *reader, const Syntax *node) {
    return python_definition(reader, node);
}

// What the parser could not place may still hold whole statements.
static Node *lower_error(void *context, const Syntax *node) {
    Reader *reader = context;
    SYNTAX_EACH(child, node) {
        if (g_str_has_suffix(child->type, "_statement") || g_str_has_suffix(child->type, "_definition"))
            python_statements(reader, &(Syntax){.first = &(Syntax){child->type, "", child->begin, child->end,
                                                                   child->first, NULL}});
    }
    return tree_leaf(&reader->tree, IR_OPAQUE, name_of("a syntax error"), node);
}

static Node *gather_patterns(Reader *reader, IrKind kind, const Syntax *at, const Syntax *first, guint mark) {
    for (const Syntax *part = first; part != NULL; part = part->next) {
        if (*part->field == '\0')
            ir_push(reader->tree.unit, python_pattern(reader, part));
    }
    return tree_gather(&reader->tree, kind, NULL, at, mark);
}

Node *python_pattern(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    if (node == NULL || syntax_is(node, "_") || syntax_is(node, "splat_pattern"))
        return NULL;
    if (syntax_is(node, "case_pattern") && tree->text[node->begin] == '-')
        return make_unary(tree->unit, OP_NEGATE, python_expression(reader, node->first));
    if (syntax_is(node, "case_pattern"))
        return python_pattern(reader, node->first);
    if (syntax_is(node, "dotted_name") && syntax_child(node, 1) == NULL)
        return TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, node), node, NULL, NULL);
    if (syntax_is(node, "as_pattern"))
        return TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, syntax_last(node)), node, NULL,
                         python_pattern(reader, node->first));
    if (syntax_is(node, "keyword_pattern"))
        return make_field(tree->unit, tree_text(tree, node->first), tree_place(tree, node),
                          python_pattern(reader, syntax_child(node, 1)));
    if (syntax_is(node, "list_pattern") || syntax_is(node, "tuple_pattern")) {
        gboolean only_groups =
            syntax_is(node, "tuple_pattern") && node->first != NULL && node->first->next == NULL;
        return only_groups ? python_pattern(reader, node->first)
                           : gather_patterns(reader, IR_LIST, node, node->first, mark);
    }
    if (syntax_is(node, "class_pattern")) {
        ir_push(tree->unit, python_expression(reader, node->first));
        return gather_patterns(reader, IR_CALL, node, syntax_child(node, 1), mark);
    }
    if (!syntax_is(node, "union_pattern"))
        return python_expression(reader, node);
    Node *any = NULL;
    SYNTAX_EACH(part, node) {
        Node *pattern = python_pattern(reader, part);
        if (pattern == NULL)
            return NULL;
        any = any ? make_binary(tree->unit, OP_OR, any, pattern) : pattern;
    }
    return any;
}

static Node *lower_match(void *context, const Syntax *node) {
    Reader *reader = context;
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(child, node) {
        if (g_str_equal(child->field, "subject"))
            ir_push(tree->unit, python_expression(reader, child));
    }
    const Node *subjects = tree_gather(tree, IR_LIST, NULL, node, mark);
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(Arm));
    SYNTAX_EACH(clause, syntax_field(node, "body")) {
        const Node *patterns = gather_patterns(reader, IR_LIST, clause, clause->first, mark);
        Arm arm = {patterns->count == 1 ? patterns->kids[0] : patterns,
                   lower_optional(reader, syntax_child(syntax_field(clause, "guard"), 0)), NULL,
                   tree_place(tree, clause)};
        arm.body = lower_block(reader, syntax_field(clause, "consequence"));
        g_array_append_val(arms, arm);
    }
    return arms_lower(tree->unit, subjects->count == 1 ? subjects->kids[0] : subjects, arms,
                      tree_place(tree, node));
}

// Each gives its last statement, or NULL, and may push others before it.
static const SyntaxRule RULES[] = {
    {"ERROR", lower_error},
    {"assert_statement", lower_assert},
    {"break_statement", lower_jump},
    {"class_definition", lower_definition},
    {"continue_statement", lower_jump},
    {"decorated_definition", lower_definition},
    {"delete_statement", lower_delete},
    {"expression_statement", lower_expressions},
    {"for_statement", lower_loop},
    {"function_definition", lower_definition},
    {"future_import_statement", lower_nothing},
    {"global_statement", lower_global},
    {"if_statement", lower_if},
    {"import_from_statement", lower_import},
    {"import_statement", lower_import},
    {"match_statement", lower_match},
    {"nonlocal_statement", lower_global},
    {"pass_statement", lower_nothing},
    {"raise_statement", lower_exit},
    {"return_statement", lower_exit},
    {"try_statement", lower_try},
    {"type_alias_statement", lower_nothing},
    {"while_statement", lower_loop},
    {"with_statement", lower_with},
};

void python_statements(Reader *reader, const Syntax *parent) {
    SYNTAX_EACH(node, parent) {
        const SyntaxRule *rule = syntax_rule_for(RULES, G_N_ELEMENTS(RULES), node);
        Node *statement = rule ? rule->lower(reader, node) : python_expression(reader, node);
        if (statement != NULL)
            ir_push(reader->tree.unit, statement);
    }
}
