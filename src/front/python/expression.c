#include "front/python/reader.h"

static Node *lower_field(Reader *reader, const Syntax *node, const char *field) {
    const Syntax *child = syntax_field(node, field);
    return child ? python_expression(reader, child)
                 : tree_leaf(&reader->tree, IR_OPAQUE, name_of("..."), node);
}

static void push_children(Reader *reader, const Syntax *node) {
    SYNTAX_EACH(child, node) {
        ir_push(reader->tree.unit, python_expression(reader, child));
    }
}

static Node *lower_opaque(Reader *reader, const Syntax *node) {
    guint mark = ir_mark(reader->tree.unit);
    push_children(reader, node);
    return tree_opaque(&reader->tree, node, mark);
}

static Node *lower_name(void *context, const Syntax *node) {
    Reader *reader = context;
    Name name = tree_text(&reader->tree, node);
    return tree_leaf(&reader->tree, IR_NAME, name == reader->method.receiver ? name_of("this") : name, node);
}

static Node *lower_number(void *context, const Syntax *node) {
    Reader *reader = context;
    return tree_leaf(&reader->tree, IR_NUMBER, tree_text(&reader->tree, node), node);
}

static Node *lower_keyword(void *context, const Syntax *node) {
    Reader *reader = context;
    if (syntax_is(node, "none"))
        return tree_leaf(&reader->tree, IR_NULL, NULL, node);
    return make_truth(reader->tree.unit, syntax_is(node, "true"), tree_place(&reader->tree, node));
}

static Node *lower_inner(void *reader, const Syntax *node) {
    return node->first ? python_expression(reader, node->first) : lower_opaque(reader, node);
}

static Node *lower_list(void *context, const Syntax *node) {
    Reader *reader = context;
    guint mark = ir_mark(reader->tree.unit);
    push_children(reader, node);
    return tree_gather(&reader->tree, IR_LIST, NULL, node, mark);
}

static Node *lower_pair(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *value = lower_field(reader, node, "value");
    if (syntax_is(node, "pair"))
        return TREE_MAKE(&reader->tree, IR_PAIR, NULL, node, lower_field(reader, node, "key"), value);
    return make_field(reader->tree.unit, tree_text(&reader->tree, syntax_field(node, "name")),
                      tree_place(&reader->tree, node), value);
}

static Node *lower_spread(void *context, const Syntax *node) {
    return make_unary(((Reader *)context)->tree.unit, OP_SPREAD, lower_inner(context, node));
}

// The text so far, and the sum of the parts before it.
typedef struct {
    GString *text;
    Node *sum;
} Joined;

static void add_text(Reader *reader, Joined *joined, const Syntax *at) {
    if (joined->text->len == 0 && joined->sum != NULL)
        return;
    Node *string = tree_leaf(&reader->tree, IR_STRING, tree_intern(joined->text->str, joined->text->len), at);
    joined->sum = joined->sum ? make_binary(reader->tree.unit, OP_ADD, joined->sum, string) : string;
    g_string_truncate(joined->text, 0);
}

static void add_parts(Reader *reader, Joined *joined, const Syntax *string) {
    SYNTAX_EACH(part, string) {
        if (syntax_is(part, "string")) {
            add_parts(reader, joined, part);
        } else if (syntax_is(part, "string_content")) {
            g_string_append_len(joined->text, reader->tree.text + part->begin, part->end - part->begin);
        } else if (syntax_is(part, "interpolation") && (joined->sum == NULL || joined->sum->height < 64)) {
            add_text(reader, joined, string);
            joined->sum =
                make_binary(reader->tree.unit, OP_ADD, joined->sum, lower_field(reader, part, "expression"));
        }
    }
}

// An f-string is the sum of its parts.
static Node *lower_string(void *reader, const Syntax *node) {
    g_autoptr(GString) text = g_string_new(NULL);
    Joined joined = {text, NULL};
    add_parts(reader, &joined, node);
    add_text(reader, &joined, node);
    return joined.sum;
}

static gboolean is_call_of(const Reader *reader, const Syntax *node, const char *name) {
    return syntax_is(node, "call") && tree_says(&reader->tree, syntax_field(node, "function"), name);
}

static Node *lower_attribute(void *context, const Syntax *node) {
    Reader *reader = context;
    const Syntax *object = syntax_field(node, "object"), *attribute = syntax_field(node, "attribute");
    Name name = tree_text(&reader->tree, attribute);
    gboolean is_base = reader->method.base != NULL && is_call_of(reader, object, "super");
    Node *owner = is_base ? tree_leaf(&reader->tree, IR_NAME, reader->method.base, object)
                          : lower_field(reader, node, "object");
    if (is_base && g_str_equal(name, "__init__"))
        return owner;
    Node *member = TREE_MAKE(&reader->tree, IR_MEMBER, name, node, owner);
    member->flags = is_base ? IR_SCOPED : 0;
    member->line = tree_place(&reader->tree, attribute ? attribute : node).line;
    return member;
}

// `a.b` as a pattern or an import writes it.
static Node *lower_dotted(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *path = NULL;
    SYNTAX_EACH(part, node) {
        path = path ? TREE_MAKE(&reader->tree, IR_MEMBER, tree_text(&reader->tree, part), node, path)
                    : lower_name(reader, part);
    }
    return path ? path : lower_opaque(reader, node);
}

// isinstance(x, A) chooses by x's class, as type(x) == A does.
static Node *lower_isinstance(Reader *reader, const Syntax *call, const Syntax *object) {
    Tree *tree = &reader->tree;
    Node *type = TREE_MAKE(tree, IR_CALL, NULL, call, tree_leaf(tree, IR_NAME, name_of("type"), call),
                           python_expression(reader, object));
    Node *classes = python_expression(reader, object->next);
    return make_binary(tree->unit, classes->kind == IR_LIST ? OP_IN : OP_EQUAL, type, classes);
}

// dict(a=1) is {"a": 1}.
static Node *lower_dict_call(Reader *reader, const Syntax *call, const Syntax *arguments) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(argument, arguments) {
        const Syntax *key = syntax_is(argument, "keyword_argument") ? syntax_field(argument, "name") : NULL;
        Node *item = key ? lower_field(reader, argument, "value") : python_expression(reader, argument);
        if (key != NULL)
            item = TREE_MAKE(tree, IR_PAIR, NULL, argument,
                             tree_leaf(tree, IR_STRING, tree_text(tree, key), key), item);
        else if (!syntax_is(argument, "dictionary_splat"))
            item = make_unary(tree->unit, OP_SPREAD, item);
        ir_push(tree->unit, item);
    }
    return tree_gather(tree, IR_LIST, NULL, call, mark);
}

static gboolean only_converts(const Reader *reader, const Syntax *call) {
    static const char *const CONTAINERS[] = {"set",    "frozenset", "tuple",      "list",
                                             "sorted", "dict",      "OrderedDict"};
    for (gsize i = 0; i < G_N_ELEMENTS(CONTAINERS); i++) {
        if (is_call_of(reader, call, CONTAINERS[i]))
            return TRUE;
    }
    return FALSE;
}

static Node *lower_call(void *context, const Syntax *node) {
    Reader *reader = context;
    const Syntax *arguments = syntax_field(node, "arguments");
    const Syntax *first = syntax_is(arguments, "argument_list") ? arguments->first : arguments;
    gboolean is_alone = first != NULL && (first == arguments || first->next == NULL);
    if (is_call_of(reader, node, "isinstance") && first != NULL && !is_alone)
        return lower_isinstance(reader, node, first);
    if (is_alone && !syntax_is(first, "keyword_argument") && !g_str_has_suffix(first->type, "_splat") &&
        only_converts(reader, node))
        return python_expression(reader, first);
    if (is_call_of(reader, node, "dict") || (first == NULL && only_converts(reader, node)))
        return lower_dict_call(reader, node, arguments);
    guint mark = ir_mark(reader->tree.unit);
    ir_push(reader->tree.unit, lower_field(reader, node, "function"));
    if (first != NULL && first == arguments)
        ir_push(reader->tree.unit, python_expression(reader, first));
    else
        push_children(reader, arguments);
    return tree_gather(&reader->tree, IR_CALL, NULL, node, mark);
}

static Node *lower_subscript(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *object = lower_field(reader, node, "value");
    const Syntax *first = syntax_field(node, "subscript");
    guint mark = ir_mark(reader->tree.unit);
    for (const Syntax *index = first; first != NULL && first->next != NULL && index != NULL;
         index = index->next)
        ir_push(reader->tree.unit, python_expression(reader, index));
    Node *indices = ir_gather_list(reader->tree.unit, tree_place(&reader->tree, first), mark);
    return TREE_MAKE(&reader->tree, IR_INDEX, NULL, node, object,
                     indices ? indices : lower_field(reader, node, "subscript"));
}

static Node *lower_unary(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *operand = lower_field(reader, node, "argument");
    char sign = reader->tree.text[node->begin];
    if (sign == '+')
        return operand;
    Node *result = TREE_MAKE(&reader->tree, IR_UNARY, NULL, node, operand);
    result->op = sign == '-' ? OP_NEGATE : sign == '~' ? OP_COMPLEMENT : OP_NOT;
    return result;
}

// The operators that the IR lacks are the methods that they stand for.
static Node *lower_binary(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *left = lower_field(reader, node, "left"), *right = lower_field(reader, node, "right");
    const Syntax *sign = syntax_field(node, "operator");
    IrOperator op = syntax_is(sign, "and")  ? OP_AND
                    : syntax_is(sign, "or") ? OP_OR
                    : syntax_is(sign, "//") ? OP_DIVIDE
                                            : operator_of(sign ? sign->type : "");
    if (op != OP_NONE)
        return make_binary(reader->tree.unit, op, left, right);
    Name method = name_of(syntax_is(sign, "@") ? "__matmul__" : "__pow__");
    return TREE_MAKE(&reader->tree, IR_CALL, NULL, node, make_member(reader->tree.unit, left, method, 0),
                     right);
}

static Node *compare(Unit *unit, const char *sign, const Node *left, const Node *right) {
    IrOperator op = g_str_has_suffix(sign, "in") ? OP_IN
                    : g_str_equal(sign, "is")    ? OP_EQUAL
                                                 : operator_of(sign);
    Node *test = make_binary(unit, op == OP_NONE ? OP_UNEQUAL : op, left, right);
    return g_str_equal(sign, "not in") ? make_unary(unit, OP_NOT, test) : test;
}

// a < b < c is a < b && b < c.
static Node *lower_comparison(void *context, const Syntax *node) {
    Reader *reader = context;
    Unit *unit = reader->tree.unit;
    Node *all = NULL, *left = NULL;
    const char *sign = NULL;
    SYNTAX_EACH(child, node) {
        if (g_str_equal(child->field, "operators")) {
            sign = child->type;
            continue;
        }
        Node *right = python_expression(reader, child);
        if (sign != NULL && g_str_has_suffix(sign, "in") && reader->locals != NULL &&
            !g_hash_table_contains(reader->locals, right->name))
            right = tree_written_out(&reader->tree, right);
        if (left != NULL && sign != NULL) {
            // Only a small operand is repeated, or nested chains would double at each level.
            const Node *again = !all               ? left
                                : left->height < 4 ? ir_clone(unit, left)
                                                   : lower_opaque(reader, NULL);
            Node *test = compare(unit, sign, again, right);
            all = all ? make_binary(unit, OP_AND, all, test) : test;
        }
        left = right;
    }
    return all ? all : left ? left : lower_opaque(reader, node);
}

static Node *lower_conditional(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *then = python_expression(reader, syntax_child(node, 0));
    Node *condition = python_expression(reader, syntax_child(node, 1));
    return TREE_MAKE(&reader->tree, IR_CONDITIONAL, NULL, node, condition, then,
                     python_expression(reader, syntax_child(node, 2)));
}

static Node *lower_walrus(void *context, const Syntax *node) {
    Reader *reader = context;
    Node *name = lower_field(reader, node, "name");
    if (reader->locals != NULL && g_hash_table_add(reader->locals, (gpointer)name->name))
        g_ptr_array_add(reader->hoisted, TREE_MAKE(&reader->tree, IR_VARIABLE, name->name, node, NULL, NULL));
    return TREE_MAKE(&reader->tree, IR_ASSIGN, NULL, node, name, lower_field(reader, node, "value"));
}

static Node *lower_yield(void *context, const Syntax *node) {
    Reader *reader = context;
    guint mark = ir_mark(reader->tree.unit);
    ir_push(reader->tree.unit, tree_leaf(&reader->tree, IR_NAME, name_of("yield"), node));
    push_children(reader, node);
    return tree_gather(&reader->tree, IR_CALL, NULL, node, mark);
}

Node *python_targets(Reader *reader, const Syntax *node) {
    if (node == NULL || node->first == NULL || syntax_is(node, "attribute") || syntax_is(node, "subscript"))
        return TREE_MAKE(&reader->tree, IR_VARIABLE, tree_text(&reader->tree, node), node, NULL, NULL);
    guint mark = ir_mark(reader->tree.unit);
    SYNTAX_EACH(child, node) {
        ir_push(reader->tree.unit, python_targets(reader, child));
    }
    return tree_gather(&reader->tree, IR_LIST, NULL, node, mark);
}

// A second `for` gives a comprehension that the first one spreads.
static Node *lower_clauses(Reader *reader, const Syntax *node, const Syntax *clause, int depth) {
    Unit *unit = reader->tree.unit;
    Node *filter = NULL;
    const Syntax *next = clause->next;
    for (; next != NULL && !syntax_is(next, "for_in_clause"); next = next->next) {
        Node *test = lower_inner(reader, next);
        filter = filter ? make_binary(unit, OP_AND, filter, test) : test;
    }
    Node *item = next && depth < 8 ? make_unary(unit, OP_SPREAD, lower_clauses(reader, node, next, depth + 1))
                                   : lower_field(reader, node, "body");
    return TREE_MAKE(&reader->tree, IR_COMPREHENSION, NULL, node, item,
                     python_targets(reader, syntax_field(clause, "left")),
                     lower_field(reader, clause, "right"), filter);
}

static Node *lower_comprehension(void *reader, const Syntax *node) {
    const Syntax *clause = syntax_child(node, 1);
    return syntax_is(clause, "for_in_clause") ? lower_clauses(reader, node, clause, 0)
                                              : lower_opaque(reader, node);
}

Node *python_parameters(Reader *reader, const Syntax *first) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    for (const Syntax *parameter = first; parameter != NULL; parameter = parameter->next) {
        if (g_str_has_suffix(parameter->type, "_separator"))
            continue;
        const Syntax *name = parameter, *value = syntax_field(parameter, "value");
        const Syntax *type = syntax_child(syntax_field(parameter, "type"), 0);
        while (name->first != NULL)
            name = name->first;
        gboolean is_class = syntax_is(type, "identifier") || syntax_is(type, "attribute");
        Node *variable = TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, name), parameter,
                                   is_class ? python_expression(reader, type) : NULL,
                                   value ? python_expression(reader, value) : NULL);
        variable->op = tree->text[parameter->begin] == '*' ? OP_SPREAD : OP_NONE;
        ir_push(tree->unit, variable);
    }
    return ir_gather_list(tree->unit, tree_place(tree, first), mark);
}

static Node *lower_lambda(void *context, const Syntax *node) {
    Reader *reader = context;
    Tree *tree = &reader->tree;
    Node *parameters = python_parameters(reader, syntax_child(syntax_field(node, "parameters"), 0));
    Node *function = TREE_MAKE(tree, IR_FUNCTION, NULL, node, NULL, parameters, NULL, NULL, NULL);
    Node *result = TREE_MAKE(tree, IR_RETURN, NULL, node, lower_field(reader, node, "body"));
    ir_set_body(function, TREE_MAKE(tree, IR_BLOCK, NULL, node, result));
    return function;
}

static const SyntaxRule RULES[] = {
    {"as_pattern", lower_inner},
    {"attribute", lower_attribute},
    {"await", lower_inner},
    {"binary_operator", lower_binary},
    {"boolean_operator", lower_binary},
    {"call", lower_call},
    {"comparison_operator", lower_comparison},
    {"concatenated_string", lower_string},
    {"conditional_expression", lower_conditional},
    {"dictionary", lower_list},
    {"dictionary_comprehension", lower_comprehension},
    {"dictionary_splat", lower_spread},
    {"dotted_name", lower_dotted},
    {"expression_list", lower_list},
    {"false", lower_keyword},
    {"float", lower_number},
    {"generator_expression", lower_comprehension},
    {"identifier", lower_name},
    {"integer", lower_number},
    {"keyword_argument", lower_pair},
    {"lambda", lower_lambda},
    {"list", lower_list},
    {"list_comprehension", lower_comprehension},
    {"list_pattern", lower_list},
    {"list_splat", lower_spread},
    {"list_splat_pattern", lower_spread},
    {"named_expression", lower_walrus},
    {"none", lower_keyword},
    {"not_operator", lower_unary},
    {"pair", lower_pair},
    {"parenthesized_expression", lower_inner},
    {"pattern_list", lower_list},
    {"set", lower_list},
    {"set_comprehension", lower_comprehension},
    {"string", lower_string},
    {"subscript", lower_subscript},
    {"true", lower_keyword},
    {"tuple", lower_list},
    {"tuple_pattern", lower_list},
    {"unary_operator", lower_unary},
    {"yield", lower_yield},
};

Node *python_expression(Reader *reader, const Syntax *node) {
    const SyntaxRule *rule = syntax_rule_for(RULES, G_N_ELEMENTS(RULES), node);
    return rule ? rule->lower(reader, node) : lower_opaque(reader, node);
}
