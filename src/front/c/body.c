// Functions' bodies, and constructors' initialisers.
#include "front/c/parser.h"

const Token *find_body(const Token *token) {
    token += token->kind == KEY_TRY;
    if (token->kind != ':')
        return token->kind == '{' ? token : NULL;
    // Each initialiser is a name and a group, so the body is the brace that no name comes before.
    while (!token_ends(token) && token->kind != ';' &&
           (token->kind != '{' || token[-1].kind == TOKEN_NAME || token[-1].kind == '>'))
        token = token_after(token);
    return token->kind == '{' ? token : NULL;
}

static gboolean names_base(const Node *path) {
    return path->kind != IR_NAME || (g_ascii_isupper(path->name[0]) && !g_str_has_suffix(path->name, "_"));
}

static Node *parse_member_initialiser(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Node *path = parse_path(p, NULL);
    if (path == NULL || (p->at->kind != '(' && p->at->kind != '{'))
        return path ? path : make_opaque(p, first, mark);
    gboolean is_base = names_base(path);
    if (is_base)
        ir_push(p->unit, path);
    const Token *open = p->at;
    Group group = enter_group(p);
    push_items(p, parse_assignment, NULL);
    leave_group(p, group);
    accept(p, TOKEN_ELLIPSIS);
    if (is_base)
        return make_gathered(p, IR_CALL, first, mark);
    const Node *value =
        ir_mark(p->unit) == mark + 1 ? ir_pop(p->unit) : make_gathered(p, IR_LIST, open, mark);
    return make_node(p, IR_ASSIGN, first, KIDS(path, value));
}

Node *parse_body(Parser *p) {
    const Token *first = p->at, *open = find_body(first);
    guint mark = ir_mark(p->unit);
    accept(p, KEY_TRY);
    if (open != NULL && accept(p, ':'))
        push_items(p, parse_member_initialiser, open);
    if (open != NULL) {
        p->at = open;
        Group group = enter_group(p);
        push_statements(p, IN_BLOCK);
        leave_group(p, group);
    }
    return make_gathered(p, IR_BLOCK, first, mark);
}

// Whether lexing the text from `first` again gives the same tokens.
static gboolean can_defer(const Token *first, const Token *open) {
    const Token *close = open + open->span;
    return open->flags & TOKEN_SKIPPED && first->origin == open->origin && close->origin == open->origin &&
           !(first->flags & TOKEN_GENERATED);
}

static void claim_calls(const Preprocessor *source, const Node *function, guint begin, guint end) {
    for (guint i = begin; i < MIN(end, source->calls->len); i++) {
        Expansion *expansion = source->calls->pdata[i];
        expansion->function = expansion->function ? expansion->function : function;
    }
}

void attach_body(Parser *p, Node *function) {
    const Token *first = p->at, *open = find_body(first), *close = open + open->span;
    GPtrArray *calls = p->source->calls;
    if (can_defer(first, open)) {
        ir_defer_body(function, (Place){first->origin, first->line, first->begin, close->end},
                      GUINT_TO_POINTER(open->version));
        p->at = close + 1;
    } else {
        guint before = calls->len;
        Name class_name = g_steal_pointer(&p->class_name);
        ir_set_body(function, parse_body(p));
        p->class_name = class_name;
        if (!p->in_macro_call)
            claim_calls(p->source, function, open->expansions, close->expansions);
        claim_calls(p->source, function, before, calls->len);
    }
    while (p->at->kind == KEY_CATCH && p->at[1].kind == '(' && token_after(p->at + 1)->kind == '{')
        p->at = token_after(token_after(p->at + 1));
    if (close->origin->file == function->origin->file && function->begin <= close->begin &&
        function->end >= open->begin)
        function->end = MAX(function->end, close->end);
}
