// Objective-C. A message is a call of a member that has the selector's first word for its name.
#include "front/c/parser.h"

Node *parse_message(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Group group = enter_group(p);
    Node *receiver = token_ends(p->at) ? NULL : parse_assignment(p);
    gboolean is_message = receiver != NULL && p->at->kind >= TOKEN_NAME;
    if (is_message) {
        const Token *selector = p->at++;
        receiver = make_named(p, IR_MEMBER, first + 1, selector, KIDS(receiver));
    }
    if (receiver != NULL)
        ir_push(p->unit, receiver);
    while (is_message && (accept(p, ':') || accept(p, ','))) {
        ir_push(p->unit, parse_assignment(p));
        p->at += p->at->kind >= TOKEN_NAME;
    }
    is_message &= token_ends(p->at);
    leave_group(p, group);
    return is_message ? make_gathered(p, IR_CALL, first, mark) : make_opaque(p, first, mark);
}

static Node *parse_entry(Parser *p) {
    const Token *first = p->at;
    Node *key = parse_conditional(p);
    if (!accept(p, ':'))
        return key;
    Node *value = parse_assignment(p);
    return make_node(p, IR_PAIR, first, KIDS(key, value));
}

Node *parse_objective_literal(Parser *p) {
    const Token *first = p->at++;
    guint mark = ir_mark(p->unit);
    if (p->at->kind == '[' || p->at->kind == '{') {
        Group group = enter_group(p);
        push_items(p, parse_entry, NULL);
        leave_group(p, group);
        return make_gathered(p, IR_LIST, first, mark);
    }
    if (p->at->kind != TOKEN_NAME || p->at[1].kind != '(')
        return p->at->kind == '@' ? make_opaque(p, first, mark) : parse_unary(p);
    // @selector(a:b:) and @available(macOS 14, *) hold no expressions.
    ir_push(p->unit, make_leaf(p, IR_NAME, p->at));
    p->at = token_after(p->at + 1);
    return make_gathered(p, IR_CALL, first, mark);
}

static Node *parse_method_type(Parser *p) {
    if (p->at->kind != '(')
        return NULL;
    Group group = enter_group(p);
    p->at += token_is(p->at, "nullable") || token_is(p->at, "nonnull");
    Node *type = parse_type(p);
    leave_group(p, group);
    return type;
}

static void push_method(Parser *p) {
    const Token *first = p->at++;
    Node *result = parse_method_type(p);
    const Token *name = p->at;
    guint mark = ir_mark(p->unit);
    if (name->kind < TOKEN_NAME) {
        finish_statement(p, first, mark);
        return;
    }
    for (p->at++; accept(p, ':'); p->at += p->at->kind >= TOKEN_NAME && p->at[1].kind == ':') {
        const Token *start = p->at;
        Node *type = parse_method_type(p);
        const Token *parameter = p->at->kind >= TOKEN_NAME ? p->at++ : NULL;
        ir_push(p->unit, make_named(p, IR_VARIABLE, start, parameter, KIDS(type, NULL)));
    }
    Node *parameters = ir_gather_list(p->unit, place_since(p, name), mark),
         *path = make_leaf(p, IR_NAME, name);
    p->at = skip_function_tail(p->at);
    accept(p, ';');
    gboolean has_body = accept(p, '{');
    Node *method = make_named(p, IR_FUNCTION, first, name, KIDS(path, parameters, NULL, NULL, result));
    p->at -= has_body;
    if (has_body)
        attach_body(p, method);
    else
        method->flags |= IR_DECLARED;
    ir_push(p->unit, method);
}

static gboolean is_word(const Token *at, const char *word) {
    return at->kind == '@' && token_is(at + 1, word);
}

static void push_class(Parser *p) {
    const Token *first = p->at, *name = first + 2;
    p->at += 3;
    guint mark = ir_mark(p->unit);
    if (accept(p, ':') && p->at->kind == TOKEN_NAME)
        ir_push(p->unit, make_leaf(p, IR_NAME, p->at++));
    Node *bases = ir_gather_list(p->unit, place_since(p, name), mark), *path = make_leaf(p, IR_NAME, name);
    p->at = p->at->kind == '(' ? token_after(p->at) : p->at;
    p->at = find_angle_close(p->at) ? find_angle_close(p->at) + 1 : p->at;
    if (p->at->kind == '{') {
        Group group = enter_group(p);
        push_statements(p, IN_CLASS);
        leave_group(p, group);
    }
    while (!token_ends(p->at) && !is_word(p->at, "end")) {
        if (p->at->kind == '-' || p->at->kind == '+')
            push_method(p);
        else
            push_statement(p, IN_FILE);
    }
    Node *members = ir_gather_list(p->unit, place_since(p, name), mark);
    ir_push(p->unit, make_named(p, IR_CLASS, first, name, KIDS(path, bases, NULL, NULL, members)));
}

gboolean push_objective(Parser *p) {
    const Token *at = p->at;
    if (at[1].kind < TOKEN_NAME)
        return FALSE;
    if ((is_word(at, "interface") || is_word(at, "implementation") || is_word(at, "protocol")) &&
        at[2].kind == TOKEN_NAME && at[3].kind != ';' && at[3].kind != ',') {
        push_class(p);
    } else if (at[1].kind == KEY_TRY || at[1].kind == KEY_THROW) {
        p->at++;
    } else if (is_word(at, "class") || is_word(at, "protocol") || is_word(at, "synthesize") ||
               is_word(at, "import")) {
        for (p->at += 2; !token_ends(p->at) && !accept(p, ';');)
            p->at = token_after(p->at);
    } else { // @autoreleasepool, @property (...), @private, @end
        p->at = at[2].kind == '(' ? token_after(at + 2) : at + 2;
    }
    return TRUE;
}
