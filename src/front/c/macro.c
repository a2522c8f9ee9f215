#include "front/c/macro.h"

gboolean macro_init(Macro *macro, const SourceFile *file, Lexer words) {
    Token name;
    lexer_next(&words, &name);
    if (name.kind != TOKEN_NAME)
        return FALSE;
    *macro = (Macro){name.name, file, words, NULL};
    __atomic_store_n(&name_head(name.name)->was_macro, TRUE, __ATOMIC_RELAXED);
    return TRUE;
}

void macro_clear(Macro *macro) {
    g_free(macro->parsed);
}

static int read_parameters(Lexer *words, Name names[PARAMETER_LIMIT], gboolean *is_variadic) {
    int count = 0;
    Token token;
    gboolean named = FALSE;
    for (lexer_next(words, &token); token.kind != ')' && token.kind != TOKEN_END; lexer_next(words, &token)) {
        gboolean takes_rest = token.kind == TOKEN_ELLIPSIS && !named;
        *is_variadic |= token.kind == TOKEN_ELLIPSIS;
        named = token.kind >= TOKEN_NAME;
        if ((named || takes_rest) && count < PARAMETER_LIMIT)
            names[count++] = named ? token.name : name_of("__VA_ARGS__");
    }
    return count;
}

static gboolean is_operand(const Token *token) {
    return token->kind == TOKEN_PARAMETER || (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_NAME) ||
           (token->kind >= KEY_TRUE && token->kind <= KEY_NULL);
}

static gboolean is_expression(const Token *body, guint count) {
    int depth = 0, operands = 0;
    for (const Token *token = body; token < body + count; token++) {
        depth += (token->kind == '(') - (token->kind == ')');
        operands += is_operand(token);
        gboolean is_name = token->kind == TOKEN_NAME || token->kind == TOKEN_PARAMETER;
        gboolean is_operator = (token->kind < TOKEN_SCOPE && strchr("()+-*/%|&^~!<>?:", token->kind)) ||
                               (token->kind >= TOKEN_EQUAL && token->kind <= TOKEN_OR) ||
                               token->kind == TOKEN_SHIFT || token->kind == KEY_SIZEOF;
        if (depth < 0 || !(is_operand(token) || is_operator || (token->kind == KEY_BUILTIN && depth > 0)) ||
            ((is_name || token->kind == KEY_BUILTIN) && token[1].kind == TOKEN_NAME) ||
            (is_name && (token[1].kind == '(' || token[1].kind == KEY_BUILTIN)))
            return FALSE;
    }
    gboolean starts = is_operand(body) || body->kind == '(' || body->kind == '-' || body->kind == '~';
    return depth == 0 && operands > 0 && starts &&
           (is_operand(&body[count - 1]) || body[count - 1].kind == ')');
}

static Shape shape_of(const Token *body, guint count) {
    if (count == 1 && body->kind == TOKEN_NAME)
        return SHAPE_NAME;
    if (count > 2 && body->kind == TOKEN_NAME && body[1].kind == '(' && body[1].span == (int)count - 2)
        return SHAPE_CALL;
    return is_expression(body, count) ? SHAPE_EXPRESSION : SHAPE_CODE;
}

// One that only closes a brace is not idle: it must be taken from the same branch as the one that opens it.
static gboolean is_idle(const Token *body, guint count) {
    int braces = 0;
    for (const Token *token = body; token < body + count; token++) {
        braces += (token->kind == '{') - (token->kind == '}');
        gboolean is_filler = (token->kind < TOKEN_SCOPE && strchr("(){};<>,", token->kind)) ||
                             token->kind == KEY_DO || token->kind == KEY_WHILE || token->kind == KEY_CAST ||
                             token->kind == KEY_SIZEOF || token->kind == KEY_FALSE ||
                             token_is(token, "void") ||
                             (token->kind == TOKEN_NUMBER && strcmp(token->name, "0") == 0);
        if (!is_filler && (token->kind != TOKEN_PARAMETER || token[1].kind == '('))
            return FALSE;
    }
    return braces == 0;
}

// A `(` with no partner reaches to the end.
static void pair_parentheses(Token *body, guint count) {
    gint32 open = -1; // each open one's span holds the one around it
    for (gint32 i = 0; i < (gint32)count || open >= 0; i++) {
        if (i < (gint32)count && body[i].kind == '(') {
            body[i].span = open;
            open = i;
        } else if (open >= 0 && (i >= (gint32)count || body[i].kind == ')')) {
            gint32 outer = body[open].span;
            body[open].span = MIN(i, (gint32)count) - open;
            open = outer;
        }
    }
}

static MacroBody *parse(const Macro *macro) {
    Lexer words = macro->words;
    Name names[PARAMETER_LIMIT];
    MacroBody head = {.origin.file = macro->file, .parameters = -1};
    if (words.at < words.end && *words.at == '(')
        head.parameters = read_parameters(&words, names, &head.is_variadic);
    if (head.parameters < 0 && words.at[strspn(words.at, " \t")] == '#') // a #pragma, as some compilers allow
        words.at = words.end;
    Tokens tokens = {0};
    do {
        lexer_next(&words, tokens_add(&tokens));
    } while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    MacroBody *self = g_malloc(sizeof head + tokens.count * sizeof(Token));
    *self = head;
    self->count = tokens.count - 1;
    for (guint i = 0; i < tokens.count; i++) {
        Token *token = &self->body[i];
        *token = tokens.items[i];
        token->origin = &self->origin;
        for (int j = 0; token->kind >= TOKEN_NAME && j < self->parameters; j++) {
            if (names[j] == token->name) {
                token->kind = TOKEN_PARAMETER;
                token->span = j;
            }
        }
    }
    g_free(tokens.items);
    pair_parentheses(self->body, self->count);
    self->shape = shape_of(self->body, self->count);
    self->is_idle = is_idle(self->body, self->count);
    return self;
}

const MacroBody *macro_body(const Macro *macro) {
    MacroBody **slot = &((Macro *)macro)->parsed, *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known != NULL)
        return known;
    MacroBody *parsed = parse(macro);
    if (__atomic_compare_exchange_n(slot, &known, parsed, FALSE, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return parsed;
    g_free(parsed);
    return known;
}

gboolean macros_are_alike(const Macro *a, const Macro *b) {
    const MacroBody *left = macro_body(a), *right = macro_body(b);
    if (left->count != right->count || left->parameters != right->parameters)
        return FALSE;
    for (guint i = 0; i < left->count; i++) {
        if (left->body[i].kind != right->body[i].kind || left->body[i].name != right->body[i].name)
            return FALSE;
    }
    return TRUE;
}
