// Qualified names and types.
#include "front/c/parser.h"

Node *parse_builtin(Parser *p) {
    const Token *first = p->at++;
    Name name = first->name;
    for (int words = 1; words < 4 && p->at->kind == KEY_BUILTIN; words++)
        name = name_printf("%s %s", name, p->at++->name);
    Node *type = make_named(p, IR_NAME, first, first, NULL, 0);
    type->name = name;
    return type;
}

static Node *qualify(Parser *p, const Token *first, const Token *name, Node *qualifier) {
    if (qualifier == NULL)
        return make_leaf(p, IR_NAME, name);
    Node *member = make_named(p, IR_MEMBER, first, name, KIDS(qualifier));
    member->flags |= IR_SCOPED;
    return member;
}

Node *parse_operator_name(Parser *p, const Token *first, Node *object) {
    const Token *word = p->at;
    p->at = skip_path(word);
    g_autoptr(GString) text = g_string_new("operator");
    for (const Token *token = word + 1; token < p->at; token++) {
        g_string_append(text, token->kind >= TOKEN_NAME ? " " : "");
        token_spell(token, text);
    }
    Node *node = qualify(p, first, word, object);
    node->name = name_of(text->str);
    return node;
}

static Node *parse_template_argument(Parser *p) {
    const Token *first = p->at, *end = first->kind == KEY_BUILTIN ? first + 1 : skip_path(first);
    // In `function<R(A a)>`, only the result is kept.
    gboolean is_signature =
        end->kind == '(' && end > first &&
        (first->kind == KEY_BUILTIN ? end[1].kind != TOKEN_NUMBER : holds_parameters(end));
    const Token *after = skip_pointers(end);
    if (!is_signature && !is_surely_type(first) &&
        !(after > end && after->kind == '(' && holds_parameters(after)))
        return parse_conditional(p);
    Node *type = parse_type(p);
    if (p->at->kind == '(')
        p->at = skip_pointers(token_after(p->at));
    accept(p, TOKEN_ELLIPSIS);
    return type;
}

Node *parse_instance(Parser *p, const Token *first, Node *generic, const Token *close) {
    guint mark = ir_mark(p->unit);
    ir_push(p->unit, generic);
    gboolean in_angles = p->in_angles;
    p->in_angles = TRUE;
    p->at++;
    if (descend(p)) {
        push_items(p, parse_template_argument, close);
        p->depth--;
    }
    p->at = MAX(p->at, close + 1);
    p->in_angles = in_angles;
    return make_gathered(p, IR_INSTANCE, first, mark);
}

Node *parse_path(Parser *p, const Token **name) {
    const Token *first = p->at;
    Node *path = NULL;
    accept(p, TOKEN_SCOPE);
    do {
        accept(p, KEY_TEMPLATE);
        gboolean destroys = accept(p, '~');
        const Token *word = p->at;
        if (word->kind != TOKEN_NAME && word->kind != KEY_TYPEOF && word->kind != KEY_OPERATOR)
            break;
        if (name != NULL)
            *name = word;
        if (word->kind == KEY_OPERATOR)
            return parse_operator_name(p, first, path);
        p->at++;
        path = qualify(p, first, word, path);
        if (destroys)
            path->name = name_printf("~%s", word->name);
        if (p->at->kind == '(' && (word->kind == KEY_TYPEOF ||
                                   (token_after(p->at)->kind == TOKEN_SCOPE && token_is_macro_like(word))))
            path = parse_call(p, first, path);
        const Token *close = find_angle_close(p->at);
        if (close != NULL)
            path = parse_instance(p, first, path, close);
    } while (accept(p, TOKEN_SCOPE));
    return path;
}

Node *parse_type(Parser *p) {
    const Token *first = p->at;
    Node *type = NULL;
    for (gboolean is_named = FALSE;;) {
        p->at = skip_attributes(p->at);
        int kind = p->at->kind;
        if (kind == KEY_BUILTIN) {
            type = parse_builtin(p);
            is_named = TRUE;
        } else if (is_specifier(p->at) || (type != NULL && skip_pointers(p->at) > p->at)) {
            p->at++;
        } else if (!is_named && (kind == TOKEN_NAME || kind == TOKEN_SCOPE || kind == KEY_TYPEOF)) {
            is_named = !token_is_macro_like(p->at);
            type = parse_path(p, NULL);
        } else if (type != NULL && opens_pointer_declarator(p->at)) {
            p->at = token_after(token_after(p->at));
        } else if (type != NULL && kind == '[') {
            p->at = token_after(p->at);
        } else {
            return type ? type : make_opaque(p, first, ir_mark(p->unit));
        }
    }
}
