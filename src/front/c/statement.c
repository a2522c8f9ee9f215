#include "front/c/parser.h"

static gboolean starts_statement(const Token *token) {
    return (token->kind >= KEY_TRY && token->kind <= KEY_GOTO) || token->kind == KEY_NAMESPACE ||
           token->kind == KEY_TYPEDEF || token->kind == KEY_USING;
}

void finish_statement(Parser *p, const Token *first, guint mark) {
    if (accept(p, ';') || (p->at > first && (token_ends(p->at) || p->at->kind == ',')))
        return;
    gboolean was_read = p->at > first;
    if (was_read &&
        (starts_statement(p->at) || guards_exclude(p->at[-1].origin->guard, p->at->origin->guard)))
        return;
    while (!token_ends(p->at) && !accept(p, ';') && !(p->at > first && starts_statement(p->at))) {
        const Token *token = p->at;
        // Braces with statements in them may be a body whose head was not understood.
        if (token->kind == '{' && (token->flags & TOKEN_SKIPPED || tokens_find(token + 1, ';') != NULL)) {
            ir_push(p->unit, parse_block(p));
            break;
        }
        p->at = token_after(token);
    }
    ir_push(p->unit, make_opaque(p, first, mark));
}

void push_statements(Parser *p, Context context) {
    while (!token_ends(p->at))
        push_statement(p, context);
}

Node *parse_block(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Group group = enter_group(p);
    push_statements(p, IN_BLOCK);
    leave_group(p, group);
    return make_gathered(p, IR_BLOCK, first, mark);
}

// The one node since `mark`, or else a block of them.
static Node *gather_statements(Parser *p, const Token *first, guint mark) {
    if (ir_mark(p->unit) != mark + 1)
        return make_gathered(p, IR_BLOCK, first, mark);
    return ir_pop(p->unit);
}

// The body of an `if` or a loop: with its labels, and with what stands for it in the other branches of an
// #if.
static Node *parse_substatement(Parser *p) {
    const Token *first = p->at = skip_attributes(p->at);
    const Guard *head = first[-1].origin->guard;
    guint mark = ir_mark(p->unit);
    for (gboolean more = TRUE; more && !token_ends(p->at);) {
        const Guard *guard = p->at->origin->guard;
        push_statement(p, IN_BLOCK);
        more =
            p->at[-1].kind == ':' || (guards_exclude(guard, p->at->origin->guard) &&
                                      !guards_exclude(head, p->at->origin->guard) && p->at->kind != KEY_ELSE);
    }
    return gather_statements(p, first, mark);
}

static Node *parse_condition(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Node *condition = starts_declaration(p, IN_LIST) ? parse_parameter(p) : parse_expression(p);
    if (token_ends(p->at) || p->at->kind == ';')
        return condition;
    ir_push(p->unit, condition);
    while (!token_ends(p->at) && p->at->kind != ';')
        p->at = token_after(p->at);
    return make_opaque(p, first, mark);
}

// `(a; b)` pushes `a`, and gives `b`.
static Node *parse_header(Parser *p) {
    if (p->at->kind != '(')
        return p->at->kind == TOKEN_NAME ? parse_unary(p) : make_opaque(p, p->at, ir_mark(p->unit));
    Group group = enter_group(p);
    if (tokens_find(p->at, ';') != NULL)
        push_statement(p, IN_BLOCK);
    Node *condition = parse_condition(p);
    leave_group(p, group);
    return condition;
}

// `#if A if (x) ...; else #endif` asks whether A and x.
static Node *guard_arm(Parser *p, const Token *first, Node *condition) {
    Node *built = guard_condition(p, first->origin->guard, p->at->origin->guard);
    if (built == NULL || condition->kind == IR_VARIABLE ||
        guards_exclude(first->origin->guard, p->at->origin->guard))
        return condition;
    Node *both = IR_MAKE(p->unit, IR_BINARY, NULL, ir_place(condition), built, condition);
    both->op = OP_AND;
    return both;
}

typedef struct {
    const Token *first;
    guint mark; // of what its header declares
    Node *condition, *then;
} Arm;

// A chain of `else if` is read in a loop, since it may be long.
static Node *parse_if(Parser *p) {
    guint count = 0;
    Arm few[8], *arms = few;
    Node *rest = NULL;
    for (gboolean more = TRUE; more; count++) {
        if (count >= G_N_ELEMENTS(few) && (count & (count - 1)) == 0)
            arms =
                memcpy(arena_alloc(&p->source->scratch, 2 * sizeof(Arm) * count), arms, count * sizeof(Arm));
        Arm *arm = &arms[count];
        *arm = (Arm){.first = p->at++, .mark = ir_mark(p->unit)};
        if (p->at->kind == KEY_CONST || (token_is_macro_like(p->at) && strstr(p->at->name, "CONSTEXPR")))
            p->at++;
        arm->condition = parse_header(p);
        arm->then = parse_substatement(p);
        if (!accept(p, KEY_ELSE))
            more = FALSE;
        else if (arm->condition = guard_arm(p, arm->first, arm->condition), p->at->kind != KEY_IF)
            more = FALSE, rest = parse_substatement(p);
    }
    while (count-- > 0) {
        const Arm *arm = &arms[count];
        ir_push(p->unit, make_node(p, IR_IF, arm->first, KIDS(arm->condition, arm->then, rest)));
        rest = gather_statements(p, arm->first, arm->mark);
    }
    return rest;
}

static Node *parse_switch(Parser *p) {
    const Token *first = p->at++;
    guint mark = ir_mark(p->unit);
    Node *subject = parse_header(p), *body = parse_substatement(p);
    if (body->kind != IR_BLOCK)
        body = IR_MAKE(p->unit, IR_BLOCK, NULL, ir_place(body), body);
    ir_push(p->unit, make_node(p, IR_SWITCH, first, KIDS(subject, body)));
    return gather_statements(p, first, mark);
}

static Node *parse_case(Parser *p) {
    const Token *first = p->at++, *start = p->at;
    guint mark = ir_mark(p->unit);
    Node *value = first->kind == KEY_CASE ? parse_conditional(p) : NULL;
    if (value != NULL && accept(p, TOKEN_ELLIPSIS)) {
        ir_push(p->unit, value);
        ir_push(p->unit, parse_conditional(p));
        value = make_opaque(p, start, mark);
    }
    accept(p, ':');
    return make_node(p, IR_CASE, first, KIDS(value, NULL));
}

// The `:` of `for (x : items)`, or Objective-C's `in`; or NULL.
static const Token *find_range(const Parser *p) {
    const Token *colon = NULL;
    for (const Token *token = p->at; !token_ends(token); token = token_after(token)) {
        if (token->kind == ';')
            return NULL;
        if (colon == NULL && (token->kind == ':' || (p->is_objective && token_is(token, "in"))))
            colon = token;
    }
    return colon;
}

static Node *parse_each(Parser *p, const Token *first, Group group, const Token *colon) {
    Node *variable;
    if (colon->kind == ':' && colon[-1].kind == ']') {
        p->at = tokens_find(p->at, '[');
        variable = parse_bindings(p, IR_VARIABLE);
    } else if (colon->kind == ':') {
        variable = parse_parameter(p);
    } else {
        p->at = colon;
        variable = make_named(p, IR_VARIABLE, colon - 1, colon[-1].kind == TOKEN_NAME ? colon - 1 : NULL,
                              KIDS(NULL, NULL));
    }
    p->at = colon + 1;
    Node *sequence = parse_condition(p);
    leave_group(p, group);
    Node *body = parse_substatement(p);
    return make_node(p, IR_EACH, first, KIDS(variable, sequence, body));
}

static Node *parse_for(Parser *p) {
    const Token *first = p->at++;
    guint mark = ir_mark(p->unit);
    if (p->at->kind != '(')
        return make_opaque(p, first, mark);
    Group group = enter_group(p);
    if (tokens_find(p->at, ';') != NULL)
        push_statement(p, IN_BLOCK);
    const Token *colon = find_range(p);
    if (colon != NULL) {
        ir_push(p->unit, parse_each(p, first, group, colon));
        return gather_statements(p, first, mark);
    }
    Node *condition = p->at->kind == ';' ? NULL : parse_condition(p);
    accept(p, ';');
    Node *step = token_ends(p->at) ? NULL : parse_expression(p);
    leave_group(p, group);
    Node *body = parse_substatement(p);
    ir_push(p->unit, make_node(p, IR_LOOP, first, KIDS(condition, step, body)));
    return gather_statements(p, first, mark);
}

static Node *parse_while(Parser *p) {
    const Token *first = p->at++;
    guint mark = ir_mark(p->unit);
    Node *body = first->kind == KEY_DO ? parse_substatement(p) : NULL;
    Node *condition =
        body == NULL || accept(p, KEY_WHILE) ? parse_header(p) : make_opaque(p, p->at, ir_mark(p->unit));
    if (body != NULL)
        accept(p, ';');
    else
        body = parse_substatement(p);
    Node *loop = make_node(p, IR_LOOP, first, KIDS(condition, NULL, body));
    loop->flags |= first->kind == KEY_DO ? IR_BODY_FIRST : 0;
    ir_push(p->unit, loop);
    return gather_statements(p, first, mark);
}

static Node *parse_try(Parser *p) {
    const Token *first = p->at++;
    guint mark = ir_mark(p->unit);
    ir_push(p->unit, parse_substatement(p));
    while (p->at[p->at->kind == '@'].kind == KEY_CATCH) {
        p->at += 1 + (p->at->kind == '@');
        p->at = p->at->kind == '(' ? token_after(p->at) : p->at;
        ir_push(p->unit, parse_substatement(p));
    }
    return make_gathered(p, IR_TRY, first, mark);
}

// Its place takes in the semicolon.
static void push_simple(Parser *p, const Token *first, Node *node) {
    guint mark = ir_mark(p->unit);
    ir_push(p->unit, node);
    if (p->at->kind == ';' && p->at->origin->file == node->origin->file && p->at->begin >= node->begin &&
        !(first->flags & TOKEN_LISTED))
        node->end = MAX(node->end, p->at->end);
    finish_statement(p, first, mark);
}

static void push_jump(Parser *p) {
    const Token *first = p->at++;
    if (first->kind == KEY_BREAK || first->kind == KEY_CONTINUE) {
        push_simple(p, first,
                    make_node(p, first->kind == KEY_BREAK ? IR_BREAK : IR_CONTINUE, first, NULL, 0));
    } else if (first->kind == KEY_GOTO && p->at->kind >= TOKEN_NAME) {
        const Token *label = p->at++;
        push_simple(p, first, make_named(p, IR_GOTO, first, label, NULL, 0));
    } else if (first->kind == KEY_GOTO) {
        finish_statement(p, p->at = first, ir_mark(p->unit));
    } else {
        // `return #if A x; #else y; #endif` returns in each branch.
        for (const Token *start = first;; start = p->at) {
            const Guard *guard = p->at->origin->guard;
            Node *value = p->at->kind == ';' || token_ends(p->at) ? NULL : parse_expression(p);
            gboolean is_split =
                guard != first->origin->guard && guard == p->at->origin->guard && value != NULL;
            Node *node = make_node(p, IR_RETURN, start, KIDS(value));
            node->origin = is_split ? value->origin : node->origin;
            node->line = is_split ? value->line : node->line;
            push_simple(p, start, node);
            if (!is_split || !starts_operand(p->at) || !guards_exclude(guard, p->at->origin->guard))
                return;
        }
    }
}

static Node *parse_assembly(Parser *p) {
    const Token *first = p->at++;
    while (p->at->kind == KEY_QUALIFIER || p->at->kind == KEY_GOTO)
        p->at++;
    p->at = token_opens(p->at) ? token_after(p->at) : p->at;
    accept(p, ';');
    Node *node = make_opaque(p, first, ir_mark(p->unit));
    node->flags |= IR_LAUNCH;
    return node;
}

// An unknown macro before braces: a loop's head, or with an `else` a test. A bare name only opens a scope.
static Node *parse_macro_head(Parser *p, const Token *first, Node *head) {
    Node *body = parse_block(p);
    if (accept(p, KEY_ELSE)) {
        Node *otherwise = parse_substatement(p);
        return make_node(p, IR_IF, first, KIDS(head, body, otherwise));
    }
    return head->kind == IR_CALL ? make_node(p, IR_LOOP, first, KIDS(head, NULL, body))
                                 : make_node(p, IR_BLOCK, first, KIDS(head, body));
}

// A name in capitals that is a statement by itself, with no semicolon.
static gboolean is_lone_macro(const Token *token, Context context) {
    const Token *next = token + 1;
    if (!token_is_macro_like(token) || next->kind < TOKEN_NAME)
        return FALSE;
    if (starts_statement(next) || next->kind == KEY_TEMPLATE || next->kind == KEY_ACCESS)
        return TRUE;
    return next->flags & TOKEN_STARTS_LINE && (context == IN_BLOCK || token_is_macro_like(next));
}

static void push_expression(Parser *p, Context context) {
    const Token *first = p->at;
    if (is_lone_macro(first, context)) {
        ir_push(p->unit, make_leaf(p, IR_NAME, p->at++));
        return;
    }
    if (starts_declaration(p, context)) {
        push_declaration(p, context);
        return;
    }
    // What starts the next line is no operand of an unknown macro that lacks its semicolon.
    const Token *next = first->kind == TOKEN_NAME && first[1].kind == '(' ? token_after(first + 1) : first;
    gboolean is_whole = next > first &&
                        (next->kind == '*' || next->kind == '~' || next->kind == TOKEN_SCOPE ||
                         next->kind == '[' || next->kind == TOKEN_STEP) &&
                        next->flags & TOKEN_STARTS_LINE && token_is_macro_like(first);
    Node *node = is_whole              ? parse_call(p, first, make_leaf(p, IR_NAME, p->at++))
                 : context == IN_BLOCK ? parse_expression(p)
                                       : parse_assignment(p);
    gboolean may_be_macro = first->kind == TOKEN_NAME && (node->kind == IR_CALL || node->kind == IR_NAME);
    if (may_be_macro && p->at->kind == '{')
        ir_push(p->unit, parse_macro_head(p, first, node));
    else if (is_whole || (may_be_macro && p->at->kind >= TOKEN_NAME) || (p->at > first && accept(p, ',')))
        ir_push(p->unit, node);
    else
        push_simple(p, first, node);
}

static void skip_static_assert(Parser *p) {
    p->at = p->at[1].kind == '(' ? token_after(p->at + 1) : p->at + 1;
}

static void push_any(Parser *p, Context context) {
    p->statement = p->at;
    const Token *first = p->at = skip_attributes(p->at);
    switch (first->kind) {
    case ';':
    case ',':
        p->at++;
        break;
    case '{':
        // A list that is meant to be included in a table has rows at its top.
        if (context != IN_BLOCK && token_after(first)->kind == ',')
            push_expression(p, context);
        else
            ir_push(p->unit, parse_block(p));
        break;
    case KEY_IF:
        ir_push(p->unit, parse_if(p));
        break;
    case KEY_SWITCH:
        ir_push(p->unit, parse_switch(p));
        break;
    case KEY_CASE:
    case KEY_DEFAULT:
        ir_push(p->unit, parse_case(p));
        break;
    case KEY_FOR:
        ir_push(p->unit, parse_for(p));
        break;
    case KEY_WHILE:
    case KEY_DO:
        ir_push(p->unit, parse_while(p));
        break;
    case KEY_TRY:
        ir_push(p->unit, parse_try(p));
        break;
    case KEY_ELSE: // its `if` is in an unknown macro, or in another branch of an #if
        p->at++;
        Node *unknown = make_opaque(p, first, ir_mark(p->unit)), *body = parse_substatement(p);
        ir_push(p->unit, make_node(p, IR_IF, first, KIDS(unknown, body, NULL)));
        break;
    case KEY_RETURN:
    case KEY_BREAK:
    case KEY_CONTINUE:
    case KEY_GOTO:
        push_jump(p);
        break;
    case KEY_ASM:
        ir_push(p->unit, parse_assembly(p));
        break;
    case KEY_STATIC_ASSERT:
        skip_static_assert(p);
        break;
    case KEY_NAMESPACE:
        push_namespace(p);
        break;
    case KEY_USING:
        push_using(p);
        break;
    case KEY_ACCESS:
        p->at += 1 + (first[1].kind == ':');
        break;
    default:
        if (first->kind == TOKEN_NAME && first[1].kind == ':') {
            p->at += 2;
            if (context != IN_CLASS)
                ir_push(p->unit, make_named(p, IR_LABEL, first, first, NULL, 0));
        } else if (!token_ends(first) && (first->kind != '@' || !push_objective(p))) {
            push_expression(p, context);
        }
    }
}

void push_statement(Parser *p, Context context) {
    const Token *first = p->at;
    if (!descend(p)) {
        ir_push(p->unit, make_opaque(p, first, ir_mark(p->unit)));
        return;
    }
    push_any(p, context);
    if (p->at == first && !token_ends(first))
        p->at = token_after(first);
    p->depth--;
}
