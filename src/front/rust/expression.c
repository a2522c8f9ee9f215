#include "front/rust/reader.h"
#include "front/tree/arms.h"

gboolean rust_word(const char *list, const char *name) {
    return words_are(words_named(list), name);
}

static Node *lower_field(Reader *reader, const Syntax *node, const char *field) {
    return rust_expression(reader, syntax_field(node, field));
}

static void push_children(Reader *reader, const Syntax *node) {
    const Origin *origin = reader->tree.origin;
    SYNTAX_EACH(child, node) {
        reader->tree.origin = rust_attributes(reader, &child).origin;
        if (child != NULL && !syntax_is(child, "lifetime") && !g_str_equal(child->field, "length"))
            ir_push(reader->tree.unit, rust_expression(reader, child));
        reader->tree.origin = origin;
        if (child == NULL)
            break;
    }
}

Node *rust_opaque(Reader *reader, const Syntax *node) {
    return tree_opaque(&reader->tree, node, ir_mark(reader->tree.unit));
}

static Node *lower_name(void *context, const Syntax *node) {
    Reader *reader = context;
    Name name = tree_text(&reader->tree, node);
    if (g_str_equal(name, "None"))
        return tree_leaf(&reader->tree, IR_NULL, NULL, node);
    if (g_str_equal(name, "self"))
        name = name_of("this");
    else if (g_str_equal(name, "Self") && reader->class != NULL)
        name = reader->class;
    return tree_leaf(&reader->tree, IR_NAME, g_str_has_prefix(name, "r#") ? name_of(name + 2) : name, node);
}

// Without separators and the type's name, as in 1_000usize.
static Node *lower_number(void *context, const Syntax *node) {
    Reader *reader = context;
    g_autoptr(GString) text = g_string_new(tree_text(&reader->tree, node));
    if (text->str[0] != '\'') {
        g_string_replace(text, "_", "", 0);
        g_string_truncate(text, strcspn(text->str, g_str_has_prefix(text->str, "0x") ? "iu" : "iuf"));
    }
    return tree_leaf(&reader->tree, IR_NUMBER, name_of(text->str), node);
}

static Node *lower_truth(void *context, const Syntax *node) {
    Reader *reader = context;
    return make_truth(reader->tree.unit, tree_says(&reader->tree, node, "true"),
                      tree_place(&reader->tree, node));
}

static Node *lower_string(void *context, const Syntax *node) {
    Tree *tree = &((Reader *)context)->tree;
    Name text = node->first ? tree_intern(tree->text + node->first->begin,
                                          syntax_last(node)->end - node->first->begin)
                            : name_of("");
    return tree_leaf(tree, IR_STRING, text, node);
}

static Node *lower_list(void *context, const Syntax *node) {
    Reader *reader = context;
    guint mark = ir_mark(reader->tree.unit);
    push_children(reader, node);
    return tree_gather(&reader->tree, IR_LIST, NULL, node, mark);
}

static Node *lower_path(void *context, const Syntax *node) {
    Reader *reader = context;
    const Syntax *path = syntax_field(node, "path"), *last = syntax_field(node, "name");
    if (path == NULL || syntax_is(path, "crate") || syntax_is(path, "super") || syntax_is(path, "self"))
        return rust_expression(reader, last);
    Node *member = TREE_MAKE(&reader->tree, IR_MEMBER, tree_text(&reader->tree, last), node,
                             rust_expression(reader, path));
    member->flags = IR_SCOPED;
    member->line = tree_place(&reader->tree, last ? last : node).line;
    // A constant of a type parameter, as in T::NAME, differs from call to call.
    gboolean varies = path->end - path->begin == 1 && g_ascii_isupper(reader->tree.text[path->begin]) &&
                      strlen(member->name) > 1 && strpbrk(member->name, G_CSET_a_2_z) == NULL;
    return varies ? TREE_MAKE(&reader->tree, IR_CALL, NULL, node, member) : member;
}

static Node *lower_member(void *context, const Syntax *node) {
    Reader *reader = context;
    const Syntax *field = syntax_field(node, "field");
    Node *object = lower_field(reader, node, "value");
    if (syntax_is(field, "integer_literal"))
        return TREE_MAKE(&reader->tree, IR_INDEX, NULL, node, object, lower_number(reader, field));
    Name name = tree_text(&reader->tree, field);
    Node *member = TREE_MAKE(&reader->tree, IR_MEMBER,
                             g_str_has_prefix(name, "r#") ? name_of(name + 2) : name, node, object);
    member->line = tree_place(&reader->tree, field ? field : node).line;
    return member;
}

static Node *lower_instance(void *context, const Syntax *node) {
    Reader *reader = context;
    guint mark = ir_mark(reader->tree.unit);
    ir_push(reader->tree.unit, rust_expression(reader, node->first));
    push_children(reader, syntax_field(node, "type_arguments"));
    return tree_gather(&reader->tree, IR_INSTANCE, NULL, node, mark);
}

static Node *lower_inner_type(void *reader, const Syntax *node) {
    const Syntax *inner = syntax_field(node, "type");
    inner = inner ? inner : syntax_field(node, "trait");
    return rust_expression(reader, inner ? inner : node->first);
}

static Node *lower_index(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *object = rust_expression(reader, node->first);
    return TREE_MAKE(&reader->tree, IR_INDEX, NULL, node, object,
                     rust_expression(reader, syntax_child(node, 1)));
}

static const Syntax *unwrap_call(const Reader *reader, const Syntax *call) {
    const Syntax *callee = syntax_field(call, "function"),
                 *argument = syntax_child(syntax_field(call, "arguments"), 0);
    callee = syntax_is(callee, "generic_function") ? callee->first : callee;
    if (syntax_is(callee, "field_expression")) {
        Name method = tree_text(&reader->tree, syntax_field(callee, "field"));
        // A message may follow those that take an argument; `x.context()` is a getter.
        gboolean needs_argument = g_str_has_suffix(method, "context");
        return rust_word("rust/conversions", method) && (argument != NULL || !needs_argument)
                   ? syntax_field(callee, "value")
                   : NULL;
    }
    Name name = callee && argument && !argument->next ? tree_text(&reader->tree, callee) : "";
    return g_ascii_isupper(name[0]) && rust_word("rust/wrappers", name) ? argument : NULL;
}

const Syntax *rust_unwrap(const Reader *reader, const Syntax *node) {
    while (node != NULL) {
        const Syntax *inner = NULL;
        if (syntax_is(node, "call_expression"))
            inner = unwrap_call(reader, node);
        else if (syntax_is(node, "reference_expression") || syntax_is(node, "type_cast_expression"))
            inner = syntax_field(node, "value");
        else if (syntax_is(node, "try_expression") || syntax_is(node, "await_expression") ||
                 syntax_is(node, "parenthesized_expression") || syntax_is(node, "unsafe_block") ||
                 syntax_is(node, "async_block") || syntax_is(node, "const_block") ||
                 (syntax_is(node, "unary_expression") && reader->tree.text[node->begin] == '*'))
            inner = node->first;
        if (inner == NULL)
            break;
        node = inner;
    }
    return node;
}

// The bounds of `a..b` as a pattern, or NULL where it has none.
static Node *lower_bounds(Reader *reader, const Syntax *range) {
    Unit *unit = reader->tree.unit;
    Node *bounds = NULL;
    SYNTAX_EACH(bound, range) {
        const char *before = reader->tree.text + range->begin;
        IrOperator op = bound->begin == range->begin                               ? OP_AT_LEAST
                        : g_strstr_len(before, bound->begin - range->begin, "..=") ? OP_AT_MOST
                                                                                   : OP_LESS;
        Node *side = make_unary(unit, op, rust_expression(reader, bound));
        bounds = bounds ? make_binary(unit, OP_AND, bounds, side) : side;
    }
    return bounds;
}

static Node *lower_range(void *context, const Syntax *node) {
    Reader *reader = context;
    guint mark = ir_mark(reader->tree.unit);
    push_children(reader, node);
    return tree_opaque(&reader->tree, node, mark);
}

static Node *lower_call(void *context, const Syntax *node) {
    Reader *reader = context;
    Unit *unit = reader->tree.unit;
    const Syntax *callee = syntax_field(node, "function"), *arguments = syntax_field(node, "arguments");
    const Syntax *method = syntax_is(callee, "field_expression") ? syntax_field(callee, "field") : NULL;
    const Syntax *object = rust_unwrap(reader, syntax_field(callee, "value"));
    if ((tree_says(&reader->tree, method, "contains") || tree_says(&reader->tree, method, "contains_key")) &&
        syntax_child(arguments, 0) != NULL) {
        Node *item = rust_expression(reader, arguments->first);
        if (syntax_is(object, "range_expression") && object->first != NULL)
            return pattern_test(unit, lower_bounds(reader, object), item);
        return make_binary(unit, OP_IN, item,
                           tree_written_out(&reader->tree, rust_expression(reader, object)));
    }
    if (tree_says(&reader->tree, method, "is_some") || tree_says(&reader->tree, method, "is_none"))
        return make_binary(unit, tree_says(&reader->tree, method, "is_some") ? OP_UNEQUAL : OP_EQUAL,
                           rust_expression(reader, object), tree_leaf(&reader->tree, IR_NULL, NULL, method));
    guint mark = ir_mark(unit);
    ir_push(unit, rust_expression(reader, callee));
    push_children(reader, arguments);
    return tree_gather(&reader->tree, IR_CALL, NULL, node, mark);
}

static Node *lower_struct(void *context, const Syntax *node) {
    Reader *reader = context;
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(field, syntax_field(node, "body")) {
        const Syntax *name = syntax_field(field, "field"), *last = syntax_last(field);
        Node *value = rust_expression(reader, last);
        ir_push(tree->unit, syntax_is(field, "base_field_initializer")
                                ? make_unary(tree->unit, OP_SPREAD, value)
                                : make_field(tree->unit, tree_text(tree, name ? name : last),
                                             tree_place(tree, field), value));
    }
    Node *fields = tree_gather(tree, IR_LIST, NULL, node, mark);
    return TREE_MAKE(tree, IR_CALL, NULL, node, lower_field(reader, node, "name"), fields);
}

static Node *lower_unary(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *result = TREE_MAKE(&reader->tree, IR_UNARY, NULL, node, rust_expression(reader, node->first));
    result->op = reader->tree.text[node->begin] == '!' ? OP_NOT : OP_NEGATE;
    return result;
}

static Node *lower_binary(void *context, const Syntax *node) {
    Reader *reader = context;
    const Syntax *sign = syntax_field(node, "operator");
    Node *left = lower_field(reader, node, "left"), *right = lower_field(reader, node, "right");
    // `*out = x` stores through the reference, and does not rebind it.
    const Syntax *target = syntax_is(node, "binary_expression") ? NULL : syntax_field(node, "left");
    if (syntax_is(target, "unary_expression"))
        left = make_unary(reader->tree.unit, OP_DEREFERENCE, left);
    Node *result = TREE_MAKE(&reader->tree, syntax_is(node, "binary_expression") ? IR_BINARY : IR_ASSIGN,
                             NULL, node, left, right);
    result->op = operator_of(sign ? sign->type : "");
    return result;
}

static Node *lower_let(void *reader, const Syntax *node) {
    return rust_let_test(reader, syntax_field(node, "pattern"), syntax_field(node, "value"));
}

static Node *lower_let_chain(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *all = NULL;
    SYNTAX_EACH(term, node) {
        Node *test = rust_expression(reader, term);
        all = all ? make_binary(reader->tree.unit, OP_AND, all, test) : test;
    }
    return all ? all : rust_opaque(reader, node);
}

Node *rust_parameters(Reader *reader, const Syntax *parameters) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(parameter, parameters) {
        const Syntax *name =
            syntax_is(parameter, "parameter") ? syntax_field(parameter, "pattern") : parameter;
        const Syntax *type = name != parameter ? syntax_field(parameter, "type") : NULL;
        if (syntax_is(name, "self_parameter") || syntax_is(name, "self") || syntax_is(name, "attribute_item"))
            continue;
        while (syntax_is(name, "reference_pattern") || syntax_is(name, "mut_pattern"))
            name = syntax_last(name);
        ir_push(tree->unit,
                TREE_MAKE(tree, IR_VARIABLE, syntax_is(name, "identifier") ? tree_text(tree, name) : NULL,
                          parameter, type ? rust_expression(reader, type) : NULL, NULL));
    }
    return ir_gather_list(tree->unit, tree_place(tree, parameters), mark);
}

static Node *lower_closure(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *function = TREE_MAKE(&reader->tree, IR_FUNCTION, NULL, node, NULL,
                               rust_parameters(reader, syntax_field(node, "parameters")), NULL, NULL, NULL);
    ir_set_body(function, rust_block(reader, syntax_field(node, "body"), (Sink){.returns = TRUE}));
    return function;
}

static Node *lower_statements(void *reader, const Syntax *node) {
    return rust_hoist(reader, node);
}

static Node *lower_macro(void *reader, const Syntax *node) {
    return rust_macro(reader, node);
}

static const SyntaxRule RULES[] = {
    {"abstract_type", lower_inner_type},
    {"array_expression", lower_list},
    {"assignment_expression", lower_binary},
    {"binary_expression", lower_binary},
    {"block", lower_statements},
    {"boolean_literal", lower_truth},
    {"bracketed_type", lower_inner_type},
    {"break_expression", lower_statements},
    {"call_expression", lower_call},
    {"char_literal", lower_number},
    {"closure_expression", lower_closure},
    {"compound_assignment_expr", lower_binary},
    {"continue_expression", lower_statements},
    {"dynamic_type", lower_inner_type},
    {"field_expression", lower_member},
    {"float_literal", lower_number},
    {"for_expression", lower_statements},
    {"generic_function", lower_instance},
    {"generic_type", lower_instance},
    {"generic_type_with_turbofish", lower_instance},
    {"identifier", lower_name},
    {"if_expression", lower_statements},
    {"index_expression", lower_index},
    {"integer_literal", lower_number},
    {"let_chain", lower_let_chain},
    {"let_condition", lower_let},
    {"loop_expression", lower_statements},
    {"macro_invocation", lower_macro},
    {"match_expression", lower_statements},
    {"negative_literal", lower_unary},
    {"pointer_type", lower_inner_type},
    {"primitive_type", lower_name},
    {"qualified_type", lower_inner_type},
    {"range_expression", lower_range},
    {"raw_string_literal", lower_string},
    {"reference_type", lower_inner_type},
    {"return_expression", lower_statements},
    {"scoped_identifier", lower_path},
    {"scoped_type_identifier", lower_path},
    {"self", lower_name},
    {"string_literal", lower_string},
    {"struct_expression", lower_struct},
    {"tuple_expression", lower_list},
    {"type_identifier", lower_name},
    {"unary_expression", lower_unary},
    {"unit_expression", lower_list},
    {"while_expression", lower_statements},
};

Node *rust_expression(Reader *reader, const Syntax *node) {
    node = rust_unwrap(reader, node);
    const SyntaxRule *rule = syntax_rule_for(RULES, G_N_ELEMENTS(RULES), node);
    return rule ? rule->lower(reader, node) : rust_opaque(reader, node);
}

static Node *gather_patterns(Reader *reader, IrKind kind, const Syntax *node, guint mark) {
    SYNTAX_EACH(part, node) {
        if (*part->field == '\0')
            ir_push(reader->tree.unit, rust_pattern(reader, part));
    }
    return tree_gather(&reader->tree, kind, NULL, node, mark);
}

static Node *variant_pattern(Reader *reader, const Syntax *node) {
    const Syntax *variant = syntax_field(node, "type");
    if (tree_says(&reader->tree, variant, "Ok"))
        return rust_pattern(reader, variant->next);
    if (tree_says(&reader->tree, variant, "Some")) {
        Node *present = TREE_MAKE(&reader->tree, IR_UNARY, NULL, node, rust_pattern(reader, variant->next));
        present->op = OP_DEREFERENCE;
        return present;
    }
    guint mark = ir_mark(reader->tree.unit);
    ir_push(reader->tree.unit, rust_expression(reader, variant));
    return gather_patterns(reader, IR_CALL, node, mark);
}

Node *rust_pattern(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    if (node == NULL || syntax_is(node, "_") || syntax_is(node, "remaining_field_pattern"))
        return NULL;
    if (syntax_is(node, "shorthand_field_identifier") ||
        (syntax_is(node, "identifier") && !g_ascii_isupper(tree->text[node->begin])))
        return TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, node), node, NULL, NULL);
    if (syntax_is(node, "captured_pattern"))
        return TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, node->first), node, NULL,
                         rust_pattern(reader, syntax_last(node)));
    if (syntax_is(node, "field_pattern"))
        return make_field(tree->unit, tree_text(tree, syntax_field(node, "name")), tree_place(tree, node),
                          rust_pattern(reader, syntax_last(node)));
    if (syntax_is(node, "tuple_struct_pattern") || syntax_is(node, "struct_pattern"))
        return variant_pattern(reader, node);
    if (syntax_is(node, "range_pattern"))
        return lower_bounds(reader, node);
    if (syntax_is(node, "or_pattern") && syntax_child(node, 1) != NULL) {
        Node *left = rust_pattern(reader, node->first), *right = rust_pattern(reader, node->first->next);
        return left && right ? make_binary(tree->unit, OP_OR, left, right) : NULL;
    }
    if (syntax_is(node, "tuple_pattern") && syntax_child(node, 1) != NULL)
        return gather_patterns(reader, IR_LIST, node, ir_mark(tree->unit));
    // A slice must also have the right length, which is kept as a text.
    if (syntax_is(node, "slice_pattern"))
        return make_binary(tree->unit, OP_AND, gather_patterns(reader, IR_LIST, node, ir_mark(tree->unit)),
                           rust_opaque(reader, node));
    return g_str_has_suffix(node->type, "_pattern") ? rust_pattern(reader, syntax_last(node))
                                                    : rust_expression(reader, node);
}
