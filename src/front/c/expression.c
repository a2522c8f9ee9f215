// Operators, calls and braces.
#include "front/c/parser.h"

enum { DESIGNATOR_LIMIT = 32 };

typedef struct {
    IrOperator op;
    guint8 power; // 0 for none
    guint8 tokens;
} Binary;

static Binary binary_for(int kind) {
    static const Binary BINARIES[] = {
        [TOKEN_OR] = {OP_OR, 1, 1},
        [KEY_OR] = {OP_OR, 1, 1},
        [TOKEN_AND] = {OP_AND, 2, 1},
        [KEY_AND] = {OP_AND, 2, 1},
        ['|'] = {OP_BIT_OR, 3, 1},
        ['^'] = {OP_BIT_XOR, 4, 1},
        ['&'] = {OP_BIT_AND, 5, 1},
        [TOKEN_EQUAL] = {OP_EQUAL, 6, 1},
        [TOKEN_UNEQUAL] = {OP_UNEQUAL, 6, 1},
        ['<'] = {OP_LESS, 7, 1},
        ['>'] = {OP_GREATER, 7, 1},
        [TOKEN_AT_MOST] = {OP_AT_MOST, 7, 1},
        [TOKEN_AT_LEAST] = {OP_AT_LEAST, 7, 1},
        [TOKEN_SHIFT] = {OP_SHIFT_LEFT, 8, 1},
        ['+'] = {OP_ADD, 9, 1},
        ['-'] = {OP_SUBTRACT, 9, 1},
        ['*'] = {OP_MULTIPLY, 10, 1},
        ['/'] = {OP_DIVIDE, 10, 1},
        ['%'] = {OP_MODULO, 10, 1},
        [KEY_XOR] = {OP_BIT_XOR, 4, 1},
        [KEY_COUNTER] = {OP_NONE, 0, 0},
    };
    return BINARIES[kind];
}

static gboolean shifts_and_assigns(const Parser *p) {
    return p->at->kind == '>' && p->at[1].kind == TOKEN_AT_LEAST && !p->in_angles;
}

static inline Binary next_binary(const Parser *p) {
    if (p->at->kind != '>')
        return binary_for(p->at->kind);
    if (p->in_angles || shifts_and_assigns(p))
        return binary_for(TOKEN_END);
    return p->at[1].kind == '>' ? (Binary){OP_SHIFT_RIGHT, 8, 2} : binary_for('>');
}

static Node *with_op(Node *node, IrOperator op) {
    node->op = op;
    return node;
}

static Node *too_deep(Parser *p, const Token *first) {
    return make_opaque(p, first, ir_mark(p->unit));
}

// Most operands are a name or a number with nothing more to it, and need no descent through the grammar.
static inline Node *parse_lone(Parser *p) {
    const Token *token = p->at;
    int next = token[1].kind;
    if ((token->kind != TOKEN_NAME && token->kind != TOKEN_NUMBER) || (token->flags & TOKEN_CONSTANT) ||
        (next != ',' && next != ')' && next != ';' && next != ']') || p->is_objective)
        return NULL;
    return make_leaf(p, token->kind == TOKEN_NAME ? IR_NAME : IR_NUMBER, p->at++);
}

// `x++` and `--x`.
static Node *make_step(Parser *p, const Token *first, const Token *step, Node *target) {
    Node *one = make_word(p, "1", step);
    one->kind = IR_NUMBER;
    return with_op(make_node(p, IR_ASSIGN, first, KIDS(target, one)),
                   step->sign == '+' ? OP_ADD : OP_SUBTRACT);
}

static gboolean holds_statements(const Token *open) {
    return tokens_find(open + 1, ';') != NULL ||
           (open[1].kind >= KEY_CASE && open[1].kind <= KEY_GOTO && open[2].kind != ',');
}

// `.a.b = x`, `[A] = x`, and the old `a: x`.
static Node *parse_initialiser(Parser *p) {
    const Token *first = p->at, *end = first;
    for (int seen = 0;
         seen < DESIGNATOR_LIMIT && (end->kind == '[' || (end->kind == '.' && end[1].kind >= TOKEN_NAME));
         seen++)
        end = end->kind == '[' ? token_after(end) : end + 2;
    gboolean is_old = first->kind == TOKEN_NAME && first[1].kind == ':';
    if (!is_old && (end == first || (end->kind != '=' && (first->kind != '.' || end->kind != '{'))))
        return parse_assignment(p);
    if (!descend(p))
        return too_deep(p, first);
    Node *key;
    if (first->kind == '[') {
        Group group = enter_group(p);
        key = parse_conditional(p);
        leave_group(p, group);
    } else {
        key = make_leaf(p, IR_NAME, is_old ? first : first + 1);
        p->at += 2;
    }
    Node *value = is_old || accept(p, '=') || p->at == end ? parse_assignment(p) : parse_initialiser(p);
    p->depth--;
    Node *pair = make_node(p, IR_PAIR, first, KIDS(key, value));
    pair->flags |= first->kind == '[' ? 0 : IR_FIELD;
    return pair;
}

Node *parse_braces(Parser *p) {
    const Token *first = p->at;
    guint mark = ir_mark(p->unit);
    Group group = enter_group(p);
    push_items(p, parse_initialiser, NULL);
    leave_group(p, group);
    return make_gathered(p, IR_LIST, first, mark);
}

static Node *parse_plain_argument(Parser *p) {
    const Token *first = p->at;
    gboolean is_alone = first[1].kind == ',' || first[1].kind == ')';
    if (is_alone && first->kind > TOKEN_NAME && (first->kind < KEY_TRUE || first->kind > KEY_NULL))
        return make_leaf(p, IR_NAME, p->at++);
    if (is_alone && first->kind < TOKEN_NUMBER && !token_opens(first)) // an operator
        return make_word(p, tokens_quote(first, first + 1, G_MAXINT), p->at++);
    if (first->kind == '{' && holds_statements(first))
        return parse_block(p);
    if (is_surely_type(first) ||
        (first->kind == TOKEN_NAME && !is_alone && skip_path(first)->kind == TOKEN_NAME &&
         !token_is_macro_like(skip_path(first)) &&
         (first[1].kind != '<' || !(first[1].flags & TOKEN_SPACED)))) {
        Node *parameter = parse_parameter(p);
        if (parameter->name != NULL || ir_kid(parameter, 0) == NULL)
            return parameter;
        return (Node *)parameter->kids[0];
    }
    return parse_assignment(p);
}

Node *parse_argument(Parser *p) {
    const Token *first = p->at;
    Node *lone = first[1].kind != ';' && first->kind == TOKEN_NAME ? parse_lone(p) : NULL;
    if (lone != NULL)
        return lone;
    gboolean is_statement =
        ((first->kind >= KEY_TRY && first->kind <= KEY_GOTO) && first[1].kind != ',' && first[1].kind != ')');
    Node *node = is_statement ? NULL : parse_plain_argument(p);
    if (!is_statement && !accept(p, ';'))
        return node;
    guint mark = ir_mark(p->unit);
    if (node != NULL)
        ir_push(p->unit, node);
    while (!token_ends(p->at) && p->at->kind != ',')
        push_statement(p, IN_BLOCK);
    return make_gathered(p, IR_BLOCK, first, mark);
}

Node *parse_call(Parser *p, const Token *first, Node *callee) {
    guint mark = ir_mark(p->unit);
    ir_push(p->unit, callee);
    Group group = enter_group(p);
    push_items(p, parse_argument, NULL);
    leave_group(p, group);
    return make_gathered(p, IR_CALL, first, mark);
}

static Node *parse_member(Parser *p, const Token *first, Node *object) {
    gboolean is_scoped = p->at++->kind == TOKEN_SCOPE;
    if (!is_scoped && accept(p, '*')) // what is called is the member that the pointer holds
        return parse_primary(p);
    if (p->at->kind == KEY_TEMPLATE && p->at[1].kind >= TOKEN_NAME)
        p->at++;
    accept(p, '~');
    Node *member;
    if (p->at->kind == KEY_OPERATOR && skip_path(p->at)->kind == '(') {
        member = parse_operator_name(p, first, object);
    } else if (p->at->kind >= TOKEN_NAME) {
        const Token *name = p->at++;
        member = make_named(p, IR_MEMBER, first, name, KIDS(object));
    } else {
        guint mark = ir_mark(p->unit);
        ir_push(p->unit, object);
        return make_opaque(p, first, mark);
    }
    member->flags = (member->flags & ~IR_SCOPED) | (is_scoped ? IR_SCOPED : 0);
    return member;
}

static Node *parse_index(Parser *p, const Token *first, Node *object) {
    Group group = enter_group(p);
    Node *index = token_ends(p->at) ? NULL : parse_expression(p);
    leave_group(p, group);
    return index ? make_node(p, IR_INDEX, first, KIDS(object, index)) : object;
}

// The grid is left out.
static Node *parse_launch(Parser *p, const Token *first, Node *kernel) {
    while (!token_ends(p->at) && p->at->kind != ';' &&
           !(p->at->kind == '(' && p->at[-1].kind == '>' && p->at[-2].kind == '>' && p->at[-3].kind == '>'))
        p->at = token_after(p->at);
    Node *call =
        p->at->kind == '(' ? parse_call(p, first, kernel) : make_node(p, IR_CALL, first, KIDS(kernel));
    call->flags |= IR_LAUNCH;
    return call;
}

static gboolean may_be_type(const Node *node) {
    return node->kind == IR_NAME || node->kind == IR_INSTANCE ||
           (node->kind == IR_MEMBER && node->flags & IR_SCOPED);
}

static Node *parse_postfix(Parser *p) {
    const Token *first = p->at;
    for (Node *node = parse_primary(p);;) {
        const Token *token = p->at, *close;
        switch (token->kind) {
        case '(':
            node = parse_call(p, first, node);
            break;
        case '[':
            if (skip_attributes(token) > token)
                return node;
            node = parse_index(p, first, node);
            break;
        case '.':
        case TOKEN_ARROW:
        case TOKEN_SCOPE:
            node = parse_member(p, first, node);
            break;
        case '<':
            if (token[-1].kind != TOKEN_NAME || (close = find_instance_close(token, p->in_angles)) == NULL)
                return node;
            node = parse_instance(p, first, node, close);
            break;
        case '{':
            if ((token[-1].kind == ')' ? first->kind != KEY_TYPEOF : !may_be_type(node)) ||
                holds_statements(token))
                return node;
            Node *items = parse_braces(p);
            node = make_node(p, IR_CALL, first, KIDS(node, items));
            break;
        case TOKEN_STEP:
            node = make_step(p, first, p->at++, node);
            break;
        case TOKEN_LAUNCH:
            node = parse_launch(p, first, node);
            break;
        case TOKEN_ELLIPSIS:
            if (token[1].kind != ',' && token[1].kind != '>' && !token_ends(token + 1))
                return node;
            p->at++;
            return with_op(make_node(p, IR_UNARY, first, KIDS(node)), OP_SPREAD);
        default:
            return node;
        }
    }
}

static Node *parse_new(Parser *p) {
    const Token *first = p->at++;
    if (p->at->kind == '(' && token_after(p->at)->kind >= TOKEN_NAME)
        p->at = token_after(p->at);
    Node *type = p->at->kind == '(' ? parse_primary(p) : parse_type(p), *call;
    if (p->at->kind == '(') {
        call = parse_call(p, first, type);
    } else {
        Node *items = p->at->kind == '{' ? parse_braces(p) : NULL;
        call = make_node(p, IR_CALL, first, (const Node *[]){type, items}, items ? 2 : 1);
    }
    call->flags |= IR_NEW;
    return call;
}

// `sizeof x` and `delete x`.
static Node *parse_word_operator(Parser *p) {
    const Token *first = p->at++;
    Node *callee = make_leaf(p, IR_NAME, first);
    accept(p, TOKEN_ELLIPSIS);
    if (first->kind == KEY_SIZEOF && p->at->kind == '(')
        return parse_call(p, first, callee);
    if (p->at->kind == '[' && p->at->span == 1)
        p->at += 2;
    Node *operand = parse_unary(p);
    return make_node(p, IR_CALL, first, KIDS(callee, operand));
}

static Node *parse_prefixed(Parser *p) {
    static const guint8 OPS[] = {
        ['!'] = OP_NOT,     [KEY_NOT] = OP_NOT,       ['-'] = OP_NEGATE,     ['~'] = OP_COMPLEMENT,
        ['&'] = OP_ADDRESS, [TOKEN_AND] = OP_ADDRESS, ['*'] = OP_DEREFERENCE};
    const Token *first = p->at;
    if (first->kind == KEY_NEW)
        return parse_new(p);
    if (first->kind == KEY_SIZEOF || first->kind == KEY_DELETE)
        return parse_word_operator(p);
    p->at = token_after(first);
    Node *operand = parse_unary(p);
    if (first->kind == TOKEN_STEP)
        return make_step(p, first, first, operand);
    if (first->kind == '+' || first->kind == '(' || first->kind == KEY_QUALIFIER)
        return operand;
    return with_op(make_node(p, IR_UNARY, first, KIDS(operand)), OPS[first->kind]);
}

static inline gboolean is_prefix(const Token *token) {
    switch (token->kind) {
    case '(':
        return is_cast(token) && token_after(token)->kind != '{';
    case KEY_NOT:
        return starts_operand(token + 1);
    case '!':
    case '-':
    case '+':
    case '~':
    case '&':
    case '*':
    case TOKEN_AND:
    case TOKEN_STEP:
    case KEY_NEW:
    case KEY_DELETE:
    case KEY_SIZEOF:
    case KEY_QUALIFIER:
        return TRUE;
    default:
        return FALSE;
    }
}

Node *parse_unary(Parser *p) {
    const Token *first = p->at;
    if (!descend(p))
        return too_deep(p, first);
    if (first->kind == TOKEN_SCOPE && (first[1].kind == KEY_NEW || first[1].kind == KEY_DELETE))
        p->at++;
    Node *node = is_prefix(p->at) ? parse_prefixed(p) : parse_postfix(p);
    p->depth--;
    return node;
}

static Node *parse_binary(Parser *p, guint least_power) {
    const Token *first = p->at;
    Node *left = parse_unary(p);
    for (Binary next = next_binary(p); next.power >= least_power; next = next_binary(p)) {
        p->at += next.tokens;
        Node *right = parse_binary(p, next.power + 1);
        left = with_op(make_node(p, IR_BINARY, first, KIDS(left, right)), next.op);
    }
    return left;
}

static Node *parse_deeper(Parser *p, ReadItem read) {
    const Token *first = p->at;
    if (!descend(p))
        return too_deep(p, first);
    Node *node = read(p);
    p->depth--;
    return node;
}

Node *parse_conditional(Parser *p) {
    const Token *first = p->at;
    Node *condition = parse_binary(p, 1);
    if (!accept(p, '?'))
        return condition;
    // GNU's `a ?: b` gives `a`.
    if (accept(p, ':')) {
        Node *otherwise = parse_deeper(p, parse_assignment);
        return with_op(make_node(p, IR_BINARY, first, KIDS(condition, otherwise)), OP_OR);
    }
    Node *then = parse_deeper(p, parse_expression);
    Node *otherwise = accept(p, ':') ? parse_deeper(p, parse_assignment) : too_deep(p, p->at);
    return make_node(p, IR_CONDITIONAL, first, KIDS(condition, then, otherwise));
}

// In `x = #if A 1 #else 2 #endif`, the branches are the arms of a conditional.
static Node *parse_other_branches(Parser *p, const Token *first, Node *node) {
    const Guard *guard = first->origin->guard;
    if (guard == NULL || guard != p->at[-1].origin->guard || !starts_operand(p->at) ||
        !guards_exclude(guard, p->at->origin->guard) || first[-1].kind == ';' || first[-1].kind == '}')
        return node;
    Node *condition = guard_condition(p, guard, p->at->origin->guard);
    Node *otherwise = parse_deeper(p, parse_assignment);
    Node *choice = make_node(p, IR_CONDITIONAL, first, KIDS(condition, node, otherwise));
    return choice;
}

Node *parse_assignment(Parser *p) {
    const Token *first = p->at;
    Node *lone = parse_lone(p);
    if (lone != NULL)
        return lone;
    if (accept(p, KEY_THROW)) {
        Node *value = starts_operand(p->at) ? parse_deeper(p, parse_assignment) : NULL;
        return make_node(p, IR_THROW, first, KIDS(value));
    }
    Node *target = parse_conditional(p);
    const Token *sign = p->at;
    IrOperator op = OP_NONE;
    if (sign->kind == TOKEN_UPDATE)
        op = sign->sign == '<' ? OP_SHIFT_LEFT : binary_for(sign->sign).op;
    else if (shifts_and_assigns(p))
        op = OP_SHIFT_RIGHT;
    else if (sign->kind != '=')
        return parse_other_branches(p, first, target);
    p->at += op == OP_SHIFT_RIGHT ? 2 : 1;
    Node *value = parse_deeper(p, parse_assignment);
    return with_op(make_node(p, IR_ASSIGN, first, KIDS(target, value)), op);
}

Node *parse_expression(Parser *p) {
    const Token *first = p->at;
    Node *left = parse_assignment(p);
    while (p->at->kind == ',' && (starts_operand(p->at + 1) || p->at[1].kind == TOKEN_ELLIPSIS)) {
        p->at++;
        Node *right = parse_assignment(p);
        left = with_op(make_node(p, IR_BINARY, first, KIDS(left, right)), OP_COMMA);
    }
    return left;
}
