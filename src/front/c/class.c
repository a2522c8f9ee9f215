// Classes and enums.
#include "front/c/parser.h"

enum { HEAD_LIMIT = 200 };

// In `class API Name` and `class ALIGNED(8) Name`, but not in `class NAME_OF(Relu) {`.
static const Token *skip_macros(const Token *token) {
    for (token = skip_attributes(token); token_is_macro_like(token);) {
        const Token *next = skip_attributes(token[1].kind == '(' ? token_after(token + 1) : token + 1);
        if (next->kind != TOKEN_NAME || token_is(next, "final"))
            break;
        const Token *end = skip_path(next);
        if (end->kind != '{' && end->kind != ':' && end->kind != TOKEN_NAME && !token_is_macro_like(next))
            break;
        token = next;
    }
    return token;
}

// The `{` of the definition whose name has just been read, or NULL.
static const Token *find_members(const Token *token) {
    token = skip_attributes(token + token_is(token, "final"));
    if (token->kind != ':')
        return token->kind == '{' ? token : NULL;
    for (int seen = 0; seen < HEAD_LIMIT && token->kind != '{' && token->kind != ';' && !token_ends(token);
         seen++) {
        const Token *close = find_angle_close(token);
        token = close ? close + 1 : token_after(token);
    }
    return token->kind == '{' ? token : NULL;
}

static Node *parse_base(Parser *p) {
    while (p->at->kind == KEY_ACCESS || p->at->kind == KEY_VIRTUAL)
        p->at++;
    const Token *first = p->at;
    Node *base = parse_path(p, NULL);
    if (base != NULL && p->at->kind == '(')
        base = parse_call(p, first, base);
    accept(p, TOKEN_ELLIPSIS);
    return base ? base : make_opaque(p, first, ir_mark(p->unit));
}

static Node *parse_enumerator(Parser *p) {
    const Token *first = p->at;
    if (first->kind < TOKEN_NAME || first[1].kind == '(')
        return parse_assignment(p);
    p->at = skip_attributes(first + 1);
    if (token_is_macro_like(p->at) && !(p->at->flags & TOKEN_STARTS_LINE))
        p->at = p->at[1].kind == '(' ? token_after(p->at + 1) : p->at + 1;
    Node *value = accept(p, '=') ? parse_conditional(p) : NULL;
    Node *enumerator = make_named(p, IR_VARIABLE, first, first, KIDS(NULL, value));
    enumerator->flags |= IR_CONSTANT;
    return enumerator;
}

static Node *parse_enumerators(Parser *p, const Token *first, const Token *name, const Token *open) {
    guint mark = ir_mark(p->unit);
    p->at = open;
    Group group = enter_group(p);
    push_items(p, parse_enumerator, NULL);
    leave_group(p, group);
    Node *node = make_gathered(p, IR_ENUM, first, mark);
    node->name = name ? name->name : NULL;
    return node;
}

static Node *parse_members(Parser *p, const Token *name, const Token *open) {
    guint mark = ir_mark(p->unit);
    Name outer = p->class_name;
    p->class_name = name ? name->name : NULL;
    p->at = open;
    Group group = enter_group(p);
    push_statements(p, IN_CLASS);
    leave_group(p, group);
    p->class_name = outer;
    return ir_gather_list(p->unit, place_since(p, open), mark);
}

Node *parse_class(Parser *p, const Token *first, Node **generics, gboolean is_typedef) {
    const Token *keyword = p->at++, *name = NULL;
    gboolean is_enum = keyword->kind == KEY_ENUM;
    p->at = skip_macros(p->at + (is_enum && p->at->kind == KEY_CLASS));
    const Token *start = p->at;
    Node *path = start->kind == TOKEN_NAME || start->kind == TOKEN_SCOPE ? parse_path(p, &name) : NULL;
    if (path != NULL && p->at->kind == '(' && token_is_macro_like(name) && !opens_pointer_declarator(p->at))
        path = parse_call(p, start, path);
    const Token *open = find_members(p->at);
    gboolean is_declared = open == NULL && p->at->kind == ';' && !is_enum && !token_is(keyword - 1, "friend");
    if (open == NULL && !(is_declared && path != NULL))
        return path;
    // `typedef struct { ... } Name` names the struct.
    if (name == NULL && is_typedef && skip_attributes(token_after(open))->kind == TOKEN_NAME)
        path = make_leaf(p, IR_NAME, name = skip_attributes(token_after(open)));
    if (is_enum) {
        ir_push(p->unit, parse_enumerators(p, first, name, open));
        return path;
    }
    Node *type = name ? make_leaf(p, IR_NAME, name) : NULL;
    guint mark = ir_mark(p->unit);
    const Token *colon = p->at = skip_attributes(p->at + token_is(p->at, "final"));
    if (open != NULL && accept(p, ':'))
        push_items(p, parse_base, open);
    Node *bases = ir_gather_list(p->unit, place_since(p, colon), mark);
    Node *members = open ? parse_members(p, name, open) : NULL;
    Node *node =
        make_named(p, IR_CLASS, first, name, KIDS(path, bases, g_steal_pointer(generics), NULL, members));
    node->flags |= open ? 0 : IR_DECLARED;
    ir_push(p->unit, node);
    return type;
}
