// Variables, functions, aliases and namespaces.
#include "front/c/parser.h"

enum { ATTRIBUTES_LIMIT = 100 };

// What stands before a declarator's parameters or value. Names come one by one, and each new one shows that
// the one before it was the type, or a macro that the tree does not define.
typedef struct {
    const Token *first;
    const Token *attributes; // where those before `first` start
    Node *generics;
    Node *type;
    Node *path;        // the latest name
    const Token *name; // its last word
    guint16 flags;
    gboolean type_is_sure; // it is not spelt as a macro
    gboolean is_typedef, is_extern, is_builtin;
} Head;

static void demote_path(Head *head) {
    if (head->path != NULL && !head->type_is_sure) {
        head->type_is_sure = !token_is_macro_like(head->name);
        head->type = head->path;
    }
    head->path = NULL;
    head->name = NULL;
}

static void set_type(Head *head, Node *type) {
    *head = (Head){head->first,
                   head->attributes,
                   head->generics,
                   type,
                   .flags = head->flags,
                   .type_is_sure = TRUE,
                   .is_typedef = head->is_typedef,
                   .is_extern = head->is_extern};
}

static gboolean ends_declarator(const Token *token) {
    return token->kind == ';' || token->kind == '=' || token->kind == ',' || token_ends(token);
}

// Whether what follows some parentheses is the tail of a function, and not the rest of a head.
static gboolean ends_function(const Head *head, const Token *after) {
    const Token *end = skip_function_tail(after);
    if (head->type == NULL && after->kind == TOKEN_NAME)
        return FALSE;
    return ends_declarator(end) || find_body(end) != NULL;
}

static void read_name(Parser *p, Head *head) {
    const Token *word = p->at, *after = word[1].kind == '(' ? token_after(word + 1) : word + 1;
    gboolean is_macro = token_is_macro_like(word);
    if (is_macro && head->type != NULL && head->path != NULL && !token_is_macro_like(head->name) &&
        ends_declarator(after)) {
        p->at = after; // `int x UNUSED;`
        return;
    }
    demote_path(head);
    head->path = parse_path(p, &head->name);
    if (p->at == word)
        p->at++;
    // `ALIGNED(16) float x` and `VECTOR(float) x`, but not `int RUN(int x) NOEXCEPT {`.
    if (is_macro && p->at == word + 1 && after > p->at &&
        (after->kind == '*' || after->kind == '&' ||
         ((after->kind == TOKEN_NAME || is_specifier(after)) && !ends_function(head, after)))) {
        head->path = parse_call(p, word, head->path);
        demote_path(head);
    }
}

static void read_head(Parser *p, Head *head, Context context) {
    for (;;) {
        const Token *token = p->at = skip_attributes(p->at);
        switch (token->kind) {
        case TOKEN_NAME:
        case TOKEN_SCOPE:
        case KEY_OPERATOR:
        case KEY_TYPEOF:
        case '~':
            read_name(p, head);
            continue;
        case KEY_BUILTIN:
            set_type(head, parse_builtin(p));
            head->is_builtin = TRUE;
            continue;
        case KEY_CLASS:
        case KEY_ENUM:
            if (context == IN_LIST)
                break;
            set_type(head, parse_class(p, head->first, &head->generics, head->is_typedef));
            continue;
        case '*':
        case '&':
        case TOKEN_AND:
            head->flags |= IR_INDIRECT | (token->kind == '&' ? IR_REFERENCE : 0);
            demote_path(head);
            break;
        case TOKEN_ELLIPSIS:
            demote_path(head);
            break;
        case KEY_CONST:
            head->flags |= IR_CONSTANT;
            break;
        case KEY_STATIC:
            head->flags |= context == IN_FILE ? IR_PRIVATE : 0;
            break;
        case KEY_VIRTUAL:
            head->flags |= IR_VIRTUAL;
            break;
        case KEY_EXTERN:
            head->is_extern = TRUE;
            p->at += token[1].kind == TOKEN_STRING;
            break;
        case KEY_TYPEDEF:
            head->is_typedef = TRUE;
            break;
        case KEY_QUALIFIER:
        case KEY_TYPENAME:
            break;
        default:
            return;
        }
        p->at++;
    }
}

static void read_pointer_declarator(Parser *p, Head *head) {
    demote_path(head);
    for (const Token *token = p->at + 1; !token_ends(token); token = token_after(token)) {
        if (token->kind == TOKEN_NAME && token[1].kind != TOKEN_SCOPE && token[1].kind != '*')
            head->name = token;
    }
    head->flags |= IR_INDIRECT;
    p->at = skip_function_tail(token_after(token_after(p->at)));
}

static void skip_suffixes(Parser *p, Head *head) {
    for (p->at = skip_attributes(p->at); p->at->kind == '[';) {
        head->flags |= IR_INDIRECT;
        p->at = skip_attributes(token_after(p->at));
    }
    while (p->at->kind == KEY_ASM || token_is_macro_like(p->at)) {
        const Token *after = p->at[1].kind == '(' ? token_after(p->at + 1) : p->at + 1;
        if (!ends_declarator(after))
            break;
        p->at = after;
    }
}

static Node *make_variable(Parser *p, const Head *head, const Node *value) {
    Node *variable = make_named(p, IR_VARIABLE, head->first, head->name, KIDS(head->type, value));
    variable->flags |= head->flags & (IR_INDIRECT | IR_REFERENCE | IR_CONSTANT | IR_PRIVATE);
    return variable;
}

Node *parse_parameter(Parser *p) {
    Head head = {.first = p->at};
    read_head(p, &head, IN_LIST);
    if (opens_pointer_declarator(p->at))
        read_pointer_declarator(p, &head);
    if (head.type == NULL)
        demote_path(&head);
    if (p->at->kind == '(')
        p->at = token_after(p->at);
    skip_suffixes(p, &head);
    Node *value = accept(p, '=') || p->at->kind == '{' ? parse_assignment(p) : NULL;
    return make_variable(p, &head, value);
}

Node *parse_parameters(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Group group = enter_group(p);
    if (!token_is(p->at, "void") || p->at + 1 != group.close)
        push_items(p, parse_parameter, NULL);
    leave_group(p, group);
    return ir_gather_list(p->unit, place_since(p, first), mark);
}

Node *parse_bindings(Parser *p, IrKind kind) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    for (const Token *name = first + 1; name < first + first->span; name++) {
        p->at = name + 1;
        if (name->kind == TOKEN_NAME)
            ir_push(p->unit, make_named(p, kind, name, name, (const Node *[]){NULL, NULL},
                                        kind == IR_VARIABLE ? 2 : 0));
    }
    p->at = token_after(first);
    return make_gathered(p, IR_LIST, first, mark);
}

static Node *parse_generic(Parser *p) {
    const Token *first = p->at, *close = first->kind == KEY_TEMPLATE ? find_angle_close(first + 1) : NULL;
    p->at = close ? close + 1 : first;
    if ((!token_is(p->at, "typename") && !token_is(p->at, "class")) || p->at[2].kind == TOKEN_SCOPE ||
        p->at[2].kind == '<')
        return parse_parameter(p);
    p->at++;
    accept(p, TOKEN_ELLIPSIS);
    const Token *name = p->at->kind == TOKEN_NAME ? p->at++ : NULL;
    Node *value = accept(p, '=') ? parse_type(p) : NULL;
    return make_named(p, IR_VARIABLE, first, name, KIDS(NULL, value));
}

// A member of a template has its class's generics, and then its own.
static Node *parse_generics(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    while (accept(p, KEY_TEMPLATE)) {
        const Token *close = find_angle_close(p->at);
        if (close == NULL)
            break;
        p->at++;
        p->in_angles = TRUE;
        push_items(p, parse_generic, close);
        p->in_angles = FALSE;
        p->at = MAX(p->at, close + 1);
        if (token_is(p->at, "requires")) {
            do {
                p->at += 1 + (p->at[1].kind == '!');
                p->at = p->at->kind == '(' ? token_after(p->at) : skip_path(p->at);
            } while (p->at->kind == TOKEN_AND || p->at->kind == TOKEN_OR);
        }
    }
    return ir_gather_list(p->unit, place_since(p, first), mark);
}

// As `TEST(Gather, float)` has, where no type stands before it.
static gboolean has_only_bare_words(const Token *open, const Head *head) {
    for (const Token *word = open + 1; word < open + open->span; word += 2) {
        if (word[1].kind != ',' && word[1].kind != ')' && word[1].kind != TOKEN_SCOPE)
            return FALSE;
    }
    return head->type == NULL;
}

static gboolean says_noreturn(const Token *token, const Token *end) {
    for (int seen = 0; token < end && seen < ATTRIBUTES_LIMIT; token++, seen++) {
        if (token->kind >= TOKEN_NAME && (token->name[0] == 'n' || token->name[0] == '_') &&
            (token_is(token, "noreturn") || token_is(token, "_Noreturn") || token_is(token, "__noreturn__")))
            return TRUE;
    }
    return FALSE;
}

// TRUE where a body ended the declaration.
static gboolean push_function(Parser *p, Head *head) {
    // `IMPORTER(Relu) {` and `KERNEL(relu)(Node *n) {`
    gboolean is_macro_call =
        token_after(p->at)->kind == '(' ||
        (token_is_macro_like(head->name) && head->name->name != p->class_name && p->at->span > 1 &&
         (!holds_parameters(p->at) || has_only_bare_words(p->at, head)) && head->path->kind == IR_NAME);
    Name name = ir_last(head->path) ? ir_last(head->path)->name : head->name->name;
    if (is_macro_call)
        head->path = parse_call(p, head->name, head->path);
    Node *parameters = p->at->kind == '(' ? parse_parameters(p) : NULL;
    const Token *end = skip_function_tail(p->at);
    guint16 flags = head->flags & (IR_INDIRECT | IR_PRIVATE | IR_VIRTUAL);
    flags |= says_noreturn(head->attributes, head->name) || says_noreturn(p->at, end) ? IR_NORETURN : 0;
    while (p->at < end && p->at->kind != TOKEN_ARROW) {
        flags |= token_is(p->at, "override") || token_is(p->at, "final") ? IR_VIRTUAL : 0;
        p->at = token_after(p->at);
    }
    Node *result = p->at < end && accept(p, TOKEN_ARROW) ? parse_type(p) : head->type;
    p->at = MAX(p->at, end);
    if (p->at->kind == '=' && !token_ends(p->at + 1)) {
        flags |= p->at[1].kind == TOKEN_NUMBER ? IR_VIRTUAL | IR_ABSTRACT : 0;
        p->at = token_after(p->at + 1);
    }
    const Token *body = find_body(p->at), *start = p->at;
    // So that its guard is one that holds the body too.
    p->at = body ? body + 1 : p->at;
    Node *function =
        head->is_typedef
            ? make_named(p, IR_ALIAS, head->first, head->name, KIDS(result))
            : make_named(p, IR_FUNCTION, head->first, head->name,
                         KIDS(head->path, parameters, g_steal_pointer(&head->generics), NULL, result));
    p->at = start;
    function->name = name;
    function->flags |= head->is_typedef ? 0 : flags | (body ? 0 : IR_DECLARED);
    gboolean has_body = body != NULL && !head->is_typedef;
    if (has_body)
        attach_body(p, function);
    ir_push(p->unit, function);
    return has_body;
}

// `T name(...)` may be an object.
static gboolean declares_function(const Parser *p, const Head *head, Context context) {
    const Token *open = p->at, *next = token_after(open);
    if (head->type == NULL || head->is_typedef || context == IN_CLASS || next->kind == '(')
        return TRUE;
    if (context == IN_BLOCK)
        return head->is_extern || (next->kind == '{' && holds_parameters(open)) ||
               (head->is_builtin && !(head->flags & IR_INDIRECT) && g_strcmp0(head->type->name, "void") == 0);
    if (next->kind != ';' && next->kind != ',')
        return TRUE;
    if (open->span == 1 || head->is_extern || head->generics || head->path->kind == IR_INSTANCE ||
        holds_parameters(open))
        return TRUE;
    return (head->is_builtin || head->flags & IR_INDIRECT) && open[1].kind == TOKEN_NAME &&
           !(head->flags & IR_CONSTANT);
}

static Node *parse_initial_value(Parser *p, const Head *head) {
    if (p->at->kind == ':') { // the width of a bit-field
        p->at++;
        parse_conditional(p);
    }
    if (p->at->kind == '(')
        return parse_call(p, head->first,
                          head->type ? ir_clone(p->unit, head->type)
                                     : make_opaque(p, p->at, ir_mark(p->unit)));
    return p->at->kind == '{' ? parse_braces(p) : accept(p, '=') ? parse_assignment(p) : NULL;
}

static gboolean push_declarator(Parser *p, Head *head, Context context) {
    if (opens_pointer_declarator(p->at)) {
        read_pointer_declarator(p, head);
    } else if (p->at->kind == '(' && head->path == NULL && p->at->span == 2 && p->at[1].kind == TOKEN_NAME) {
        head->name = p->at + 1; // `int (max)(int a, int b)`
        head->path = make_leaf(p, IR_NAME, head->name);
        p->at += 3;
    } else if (p->at->kind == '[' && head->name == NULL && token_after(p->at)->kind == '=') {
        Node *names = parse_bindings(p, IR_NAME), *value = parse_initial_value(p, head);
        ir_push(p->unit, make_node(p, IR_ASSIGN, head->first, KIDS(names, value)));
        return FALSE;
    }
    if (p->at->kind == '(' && head->path != NULL && declares_function(p, head, context))
        return push_function(p, head);
    if (head->name == NULL) {
        if (p->at->kind == ':')
            parse_initial_value(p, head);
        return FALSE;
    }
    skip_suffixes(p, head);
    if (!head->is_typedef) {
        Node *value = parse_initial_value(p, head);
        ir_push(p->unit, make_variable(p, head, value));
    } else if (head->type != NULL && (head->type->kind != IR_NAME || head->type->name != head->name->name)) {
        ir_push(p->unit, make_named(p, IR_ALIAS, head->first, head->name, KIDS(head->type)));
    }
    return FALSE;
}

void push_declaration(Parser *p, Context context) {
    const Token *first = p->at;
    if (first->kind == KEY_EXTERN && first[1].kind == TOKEN_STRING && first[2].kind == '{') {
        p->at += 2;
        Group group = enter_group(p);
        push_statements(p, IN_FILE);
        leave_group(p, group);
        return;
    }
    p->at += first->kind == KEY_EXTERN && first[1].kind == KEY_TEMPLATE;
    Head head = {.first = first, .attributes = p->statement, .generics = parse_generics(p)};
    read_head(p, &head, context);
    if (p->at->kind == KEY_USING || p->at->kind == KEY_NAMESPACE || p->at->kind == KEY_TEMPLATE)
        return;
    guint mark = ir_mark(p->unit);
    while (!push_declarator(p, &head, context)) {
        if (!accept(p, ',')) {
            // An unknown macro may end a declaration, and then the next one follows.
            if (p->at[-1].kind != ')' || !(p->at->flags & TOKEN_STARTS_LINE) || p->at->kind < TOKEN_NAME)
                finish_statement(p, first, mark);
            return;
        }
        Head next = head;
        set_type(&next, ir_clone(p->unit, head.type));
        next.flags &= ~(IR_INDIRECT | IR_REFERENCE);
        next.is_builtin = head.is_builtin;
        head = next;
        read_head(p, &head, context);
    }
}

static Node *parse_scope(Parser *p, const Token *first, const Token *open) {
    while (p->at < open && p->at->kind != TOKEN_NAME)
        p->at = token_after(p->at);
    const Token *name = p->at < open ? p->at++ : NULL;
    guint mark = ir_mark(p->unit);
    if (name != NULL && accept(p, TOKEN_SCOPE) && descend(p)) {
        ir_push(p->unit, parse_scope(p, first, open));
        p->depth--;
    } else {
        p->at = open;
        Group group = enter_group(p);
        push_statements(p, IN_FILE);
        leave_group(p, group);
    }
    Node *scope = make_gathered(p, IR_SCOPE, first, mark);
    scope->name = name ? name->name : NULL;
    return scope;
}

void push_namespace(Parser *p) {
    const Token *first = p->at++, *open = p->at;
    while (open->kind == TOKEN_NAME || open->kind == TOKEN_SCOPE || open->kind == KEY_QUALIFIER ||
           open->kind == KEY_ATTRIBUTE || open->kind == '(' || open->kind == '[')
        open = token_after(open);
    if (open->kind == '{') {
        ir_push(p->unit, parse_scope(p, first, open));
        return;
    }
    p->at = first;
    push_using(p);
}

void push_using(Parser *p) {
    const Token *first = p->at++, *name = p->at;
    guint mark = ir_mark(p->unit);
    gboolean is_whole = accept(p, KEY_NAMESPACE) || accept(p, KEY_ENUM);
    Node *target;
    if (name->kind == TOKEN_NAME && skip_attributes(name + 1)->kind == '=') {
        p->at = skip_attributes(name + 1) + 1;
        target = parse_type(p);
        if (p->at->kind == '(' && token_is_macro_like(p->at - 1))
            target = parse_call(p, p->at - 1, target);
        if (p->at->kind == '(')
            p->at = skip_function_tail(token_after(p->at));
    } else {
        accept(p, KEY_TYPENAME);
        name = NULL;
        target = parse_path(p, &name);
    }
    if (target != NULL) {
        Node *alias = make_named(p, IR_ALIAS, first, name, KIDS(target));
        alias->name = is_whole ? name_of("*") : alias->name;
        ir_push(p->unit, alias);
    }
    finish_statement(p, first, mark);
}
