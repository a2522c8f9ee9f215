// Literals, names, parentheses and lambdas.
#include "front/c/parser.h"

enum { CONSTANT_DEPTH_LIMIT = 8 };

static Node *parse_constant_value(Parser *p, const Token *name) {
    if (p->constant_depth == CONSTANT_DEPTH_LIMIT || p->in_macro_call)
        return NULL;
    Parser inner = *p;
    inner.at = preprocess_constant(p->source, name);
    inner.in_angles = FALSE;
    inner.constant_depth++;
    if (inner.at == NULL || inner.at->kind == TOKEN_END || inner.at->name == name->name)
        return NULL;
    Node *value = parse_expression(&inner);
    return inner.at->kind == TOKEN_END ? value : NULL;
}

static gboolean continues_string(const Token *token) {
    // Macros such as PRId64 stand among the pieces.
    return token->kind == TOKEN_STRING ||
           (token->kind == TOKEN_NAME &&
            (token[1].kind == TOKEN_STRING || token[-1].kind == TOKEN_STRING ||
             token->flags & TOKEN_CONSTANT) &&
            (token->flags & TOKEN_CONSTANT || !(token->flags & TOKEN_STARTS_LINE) ||
             token[1].kind == TOKEN_STRING) &&
            token[1].kind != '(');
}

static Node *parse_string(Parser *p) {
    const Token *first = p->at++;
    if (!continues_string(p->at) || guards_exclude(first->origin->guard, p->at->origin->guard))
        return make_leaf(p, IR_STRING, first);
    g_autoptr(GString) text = g_string_new(NULL);
    const Token *cited = first;
    for (p->at = first; p->at == first || continues_string(p->at); p->at++) {
        const Node *value = p->at->flags & TOKEN_CONSTANT ? parse_constant_value(p, p->at) : NULL;
        Name piece = p->at->kind == TOKEN_STRING         ? p->at->name
                     : value && value->kind == IR_STRING ? value->name
                                                         : "";
        g_string_append(text, text->len < STRING_LIMIT ? piece : "");
        if (p->at->flags & ~cited->flags & TOKEN_LISTED)
            cited = p->at;
    }
    Node *string = make_named(p, IR_STRING, first, cited, NULL, 0);
    string->name = name_intern(text->str, text->len);
    return string;
}

static Node *parse_truth(Parser *p, gboolean value) {
    Node *truth = make_leaf(p, IR_TRUTH, p->at++);
    truth->name = NULL;
    truth->op = value;
    return truth;
}

static Node *parse_name(Parser *p) {
    const Token *name = p->at;
    if (name[1].kind == TOKEN_STRING && (name->flags & TOKEN_CONSTANT || token_is_macro_like(name)))
        return parse_string(p);
    if (G_UNLIKELY(p->is_objective) && (token_is(name, "YES") || token_is(name, "NO")))
        return parse_truth(p, token_is(name, "YES"));
    p->at++;
    Node *value = name->flags & TOKEN_CONSTANT ? parse_constant_value(p, name) : NULL;
    return value ? make_named(p, IR_NAME, name, name, KIDS(value)) : make_leaf(p, IR_NAME, name);
}

static Node *parse_parenthesised(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    gboolean is_literal = token_after(first)->kind == '{' && is_cast(first);
    Group group = enter_group(p);
    Node *inner = NULL;
    if (is_literal || is_surely_type(p->at))
        inner = parse_type(p);
    else if (p->at->kind == '{' && token_after(p->at) == group.close && tokens_find(p->at + 1, ';') != NULL)
        inner = parse_block(p);
    else if (!token_ends(p->at))
        inner = parse_expression(p);
    gboolean is_whole = p->at == group.close;
    leave_group(p, group);
    if (inner == NULL)
        return make_gathered(p, IR_LIST, first, mark);
    if (is_literal) {
        Node *items = parse_braces(p);
        return make_node(p, IR_CALL, first, KIDS(inner, items));
    }
    if (is_whole)
        return inner;
    ir_push(p->unit, inner);
    return make_opaque(p, first, mark);
}

// `static_cast<T>(x)` and `float(x)`.
static Node *parse_conversion(Parser *p) {
    const Token *first = p->at, *close = find_angle_close(first + 1);
    if (first->kind == KEY_BUILTIN && first[1].kind != '(' && first[1].kind != '{')
        return parse_builtin(p);
    p->at = close ? close + 1 : first + 1;
    if (p->at->kind == '{' && p->at->span > 1) {
        Group group = enter_group(p);
        Node *value = parse_assignment(p);
        leave_group(p, group);
        return value;
    }
    return p->at->kind == '(' && p->at->span > 1 ? parse_parenthesised(p) : make_leaf(p, IR_NAME, first);
}

// The `{` of the lambda whose parameters, if it has any, start here; or NULL.
static const Token *find_lambda_body(const Token *token) {
    while (token->kind == KEY_QUALIFIER || token_is_macro_like(token) || token->kind == KEY_BUILTIN)
        token++;
    const Token *close = find_angle_close(token);
    token = close ? close + 1 : token;
    token = skip_function_tail(token->kind == '(' ? token_after(token) : token);
    return token->kind == '{' ? token : NULL;
}

// `[x = f()]` declares a variable in the body.
static void push_captures(Parser *p) {
    Group group = enter_group(p);
    for (const Token *sign; (sign = tokens_find(p->at, '=')) != NULL;) {
        p->at = sign + 1;
        if (sign[-1].kind == TOKEN_NAME) {
            Node *value = parse_assignment(p);
            ir_push(p->unit, make_named(p, IR_VARIABLE, sign - 1, sign - 1, KIDS(NULL, value)));
        }
    }
    leave_group(p, group);
}

static Node *parse_lambda(Parser *p, const Token *body) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    if (!accept(p, '^'))
        push_captures(p);
    const Token *open = tokens_find(p->at, '(');
    Node *parameters = NULL, *result = NULL;
    if (open != NULL && open < body) {
        p->at = open;
        parameters = parse_parameters(p);
    }
    while (p->at < body && !accept(p, TOKEN_ARROW))
        p->at = token_after(p->at);
    if (p->at < body)
        result = parse_type(p);
    p->at = body;
    Group group = enter_group(p);
    // The macro's expansion holds the same body, where it can be run.
    if (!p->in_macro_call)
        push_statements(p, IN_BLOCK);
    leave_group(p, group);
    Node *block = make_gathered(p, IR_BLOCK, body, mark);
    Node *lambda = make_node(p, IR_FUNCTION, first, KIDS(NULL, parameters, NULL, NULL, result));
    ir_set_body(lambda, block);
    return lambda;
}

Node *parse_primary(Parser *p) {
    const Token *first = p->at, *body;
    switch (first->kind) {
    case TOKEN_NAME:
        return parse_name(p);
    case TOKEN_NUMBER:
        return make_leaf(p, IR_NUMBER, p->at++);
    case TOKEN_STRING:
        return parse_string(p);
    case KEY_TRUE:
    case KEY_FALSE:
        return parse_truth(p, first->kind == KEY_TRUE);
    case KEY_NULL:
        p->at++;
        return make_node(p, IR_NULL, first, NULL, 0);
    case '(':
        return parse_parenthesised(p);
    case '{':
        return parse_braces(p);
    case KEY_CAST:
    case KEY_BUILTIN:
        return parse_conversion(p);
    case KEY_TYPENAME:
    case TOKEN_SCOPE:
        p->at++;
        return p->at->kind >= TOKEN_NAME ? make_leaf(p, IR_NAME, p->at++)
                                         : make_opaque(p, first, ir_mark(p->unit));
    case KEY_OPERATOR:
        return parse_operator_name(p, first, NULL);
    case '[':
    case '^':
        if ((body = find_lambda_body(token_after(first))) != NULL)
            return parse_lambda(p, body);
        if (first->kind == '[')
            return parse_message(p);
        break;
    case '@':
        return parse_objective_literal(p);
    case KEY_TYPEOF:
    case KEY_ATTRIBUTE:
    case KEY_AND:
    case KEY_OR:
    case KEY_XOR:
    case KEY_NOT:
    case KEY_COUNTER:
        return make_leaf(p, IR_NAME, p->at++);
    case TOKEN_OMITTED:
    case TOKEN_ELLIPSIS:
        p->at++;
        break;
    default:
        break;
    }
    return make_opaque(p, first, ir_mark(p->unit));
}
