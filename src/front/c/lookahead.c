// The guesses that stand in for a table of symbols. Each looks at a bounded number of tokens or groups, or at
// no more than the parser then takes.
#include "front/c/parser.h"

enum { ANGLE_LIMIT = 400, ANGLE_DEPTH_LIMIT = 24, PEEK_LIMIT = 64 };

static const Token *scan_angles(const Token *less, gboolean in_expression) {
    int depth = 0;
    const Token *token = less;
    for (int seen = 0; seen < ANGLE_LIMIT && depth <= ANGLE_DEPTH_LIMIT && !token_ends(token);
         token = token_after(token), seen++) {
        depth +=
            (token->kind == '<' && (token == less || token[-1].kind >= TOKEN_NAME)) - (token->kind == '>');
        if (depth == 0)
            return token;
        if (token->kind == ';' || (token->kind >= KEY_CASE && token->kind <= KEY_GOTO))
            return NULL;
        // `a<b && c>(d)` compares, and `f<A::value && B>(d)` does not.
        gboolean joins = token->kind == TOKEN_OR || token->kind == '?' || token->kind == ':' ||
                         token->kind == '=' || token->kind == KEY_AND || token->kind == KEY_OR ||
                         (token->kind == TOKEN_AND && starts_operand(token + 1));
        gboolean after_trait = (token > less && (token[-1].kind == '>' || token[-2].kind == TOKEN_SCOPE)) ||
                               token->kind == '?' || token->kind == ':';
        if (in_expression && depth == 1 && joins && (less->flags & TOKEN_SPACED || !after_trait))
            return NULL;
    }
    return NULL;
}

const Token *find_angle_close(const Token *less) {
    return less->kind == '<' ? scan_angles(less, FALSE) : NULL;
}

const Token *find_instance_close(const Token *less, gboolean in_angles) {
    const Token *close = less->kind == '<' ? scan_angles(less, TRUE) : NULL;
    if (close == NULL || in_angles)
        return close;
    int next = close[1].kind;
    if (next == '(' || next == '{' || next == TOKEN_SCOPE)
        return close;
    if (next == '>' || next == TOKEN_AT_LEAST)
        return close[1].flags & TOKEN_SPACED ? close : NULL;
    if (next == '*' || next == '&' || next == '-' || next == '+')
        return (less->flags | close->flags) & TOKEN_SPACED ? NULL : close;
    return starts_operand(close + 1) ? NULL : close;
}

static const Token *skip_operator_name(const Token *token) {
    token += token[1].kind == '(' && token[2].kind == ')' ? 3 : 1;
    if (token->kind == TOKEN_NAME && find_angle_close(token + 1) != NULL)
        token = find_angle_close(token + 1);
    for (int seen = 0; seen < PEEK_LIMIT && token->kind != '(' && token->kind != ';' && !token_ends(token);
         seen++)
        token = token_after(token);
    return token;
}

const Token *skip_path(const Token *token) {
    for (token += token->kind == TOKEN_SCOPE;; token++) {
        token += token->kind == KEY_TEMPLATE;
        token += token->kind == '~';
        if (token->kind == KEY_OPERATOR)
            return skip_operator_name(token);
        if (token->kind != TOKEN_NAME && token->kind != KEY_TYPEOF)
            return token;
        gboolean is_called = token[1].kind == '(' &&
                             (token->kind == KEY_TYPEOF ||
                              (token_after(token + 1)->kind == TOKEN_SCOPE && token_is_macro_like(token)));
        token = is_called ? token_after(token + 1) : token + 1;
        const Token *close = find_angle_close(token);
        token = close ? close + 1 : token;
        if (token->kind != TOKEN_SCOPE)
            return token;
    }
}

const Token *skip_attributes(const Token *token) {
    for (;;) {
        if (token->kind == KEY_ATTRIBUTE)
            token = token[1].kind == '(' ? token_after(token + 1) : token + 1;
        else if (token->kind == '[' && token[1].kind == '[' && token[1].span == token->span - 2)
            token = token_after(token);
        else
            return token;
    }
}

const Token *skip_pointers(const Token *token) {
    while (token->kind == '*' || token->kind == '&' || token->kind == TOKEN_AND || token->kind == KEY_CONST ||
           token->kind == KEY_QUALIFIER)
        token++;
    return token;
}

gboolean starts_operand(const Token *token) {
    int kind = token->kind;
    if (kind >= TOKEN_NUMBER)
        return kind <= KEY_BUILTIN || kind == KEY_NEW || (kind >= KEY_OPERATOR && kind <= KEY_NOT);
    return kind == '(' || kind == '{' || kind == '[' || kind == '!' || kind == '~' || kind == '-' ||
           kind == '+' || kind == '*' || kind == '&' || kind == '@' || kind == TOKEN_SCOPE ||
           kind == TOKEN_STEP;
}

static gboolean starts_path(const Token *token) {
    return token->kind == TOKEN_NAME || token->kind == TOKEN_SCOPE || token->kind == KEY_TYPEOF;
}

static gboolean ends_type(const Token *token) {
    return token->kind == ',' || token->kind == '>' || token->kind == TOKEN_ELLIPSIS || token_ends(token);
}

// `float(x)` and `typename T::type{}` are expressions.
static gboolean is_conversion(const Token *token) {
    if (token->kind != KEY_BUILTIN && token->kind != KEY_TYPENAME)
        return FALSE;
    const Token *next = token->kind == KEY_BUILTIN ? token + 1 : skip_path(token + 1);
    return next->kind == '{' || (next->kind == '(' && !opens_pointer_declarator(next));
}

gboolean is_surely_type(const Token *token) {
    if (is_specifier(token))
        return !is_conversion(token);
    if (!starts_path(token))
        return FALSE;
    if (token[1].kind == ',' || token[1].kind == ')' || token[1].kind == '.' || token[1].kind == TOKEN_ARROW)
        return FALSE;
    const Token *end = skip_path(token), *after = skip_pointers(end);
    return (after > end && ends_type(after)) || is_specifier(end) || (end->kind == '[' && end->span == 1) ||
           (after->kind == '(' && opens_pointer_declarator(after) && after[2].kind == ')');
}

// As `Node *node` does, and `a * b` could.
static gboolean starts_parameter(const Token *token) {
    if (is_surely_type(token) || token->kind == TOKEN_ELLIPSIS || skip_attributes(token) > token)
        return TRUE;
    if (!starts_path(token))
        return FALSE;
    const Token *end = skip_path(token), *name = skip_pointers(end);
    name += name->kind == TOKEN_ELLIPSIS && name[1].kind == TOKEN_NAME;
    if (name->kind != TOKEN_NAME && !is_specifier(name))
        return name->kind == '(' && opens_pointer_declarator(name);
    return name == end || !token_is_macro_like(name);
}

gboolean holds_parameters(const Token *open) {
    for (const Token *token = open; token != NULL; token = tokens_find(token + 1, ',')) {
        if (starts_parameter(token + 1))
            return TRUE;
        if (!starts_path(token + 1))
            return FALSE;
    }
    return FALSE;
}

gboolean opens_pointer_declarator(const Token *open) {
    if (open->kind != '(' || (token_after(open)->kind != '(' && token_after(open)->kind != '['))
        return FALSE;
    const Token *token = open + 1;
    if (token_is_macro_like(token) && token[1].kind == '*')
        token++;
    else if (token->kind == TOKEN_NAME && skip_path(token)[-1].kind == TOKEN_SCOPE)
        token = skip_path(token);
    const Token *name = skip_pointers(token + (token->kind == '^'));
    if (name == token)
        return FALSE;
    name += name->kind == TOKEN_NAME;
    return (name->kind == '[' ? token_after(name) : name)->kind == ')';
}

const Token *skip_function_tail(const Token *token) {
    gboolean takes_any = FALSE;
    for (int seen = 0; seen < PEEK_LIMIT; seen++) {
        token = skip_attributes(token);
        int kind = token->kind;
        if (kind == '{' || kind == ';' || kind == '=' || kind == ':' || kind == ',' || token_ends(token))
            break;
        takes_any |= kind == TOKEN_ARROW || token_is(token, "requires");
        if (takes_any)
            token = starts_path(token) ? MAX(skip_path(token), token + 1) : token_after(token);
        else if (kind == KEY_THROW || kind == KEY_ASM || token_is_macro_like(token))
            token = token[1].kind == '(' ? token_after(token + 1) : token + 1;
        else if (skip_pointers(token) > token || token_is(token, "override") || token_is(token, "final") ||
                 (kind == TOKEN_NAME && !(token->flags & TOKEN_STARTS_LINE) &&
                  (token[1].kind == '{' || token[1].kind == ':')))
            token++;
        else
            break;
    }
    return token;
}

static gboolean names_constructor(const Parser *p, const Token *first, const Token *end) {
    for (const Token *token = first; token < end; token++) {
        if (token->kind == KEY_OPERATOR || token->kind == '~' ||
            (token < end - 1 && token->kind == TOKEN_NAME && token->name == end[-1].name))
            return TRUE;
    }
    return end[-1].name == p->class_name && p->class_name != NULL;
}

// `name(...)` with no type before it is a macro's call, unless a body follows or it is a constructor.
static gboolean is_function_head(const Parser *p, const Token *open) {
    const Token *next = token_after(open);
    if (names_constructor(p, p->at, open))
        return TRUE;
    next = next->kind == '(' ? token_after(next) : next;
    if (token_is_macro_like(next) && token_is_macro_like(open - 1))
        return FALSE;
    const Token *end = skip_function_tail(next);
    return end->kind == '{' || end->kind == ':' || end->kind == KEY_TRY ||
           (!token_is_macro_like(open - 1) && holds_parameters(open) && end->kind == ';');
}

static gboolean follows_local_name(const Token *token, Context context) {
    int kind = token->kind;
    if (context == IN_LIST)
        return kind == '=' || kind == '{';
    return kind == '=' || kind == '{' || kind == ';' || kind == ',' || kind == '[' || kind == '(' ||
           kind == ':' || kind == TOKEN_NAME || kind == KEY_ATTRIBUTE;
}

gboolean starts_declaration(const Parser *p, Context context) {
    const Token *token = p->at;
    gboolean is_local = context >= IN_BLOCK;
    if (is_specifier(token) || token->kind == KEY_TEMPLATE)
        return !is_local || !is_conversion(token);
    if (!starts_path(token))
        return !is_local && (token->kind == '~' || token->kind == KEY_OPERATOR);
    if (token[1].kind == '.' || token[1].kind == TOKEN_ARROW || token[1].kind == '=')
        return FALSE;
    const Token *end = skip_path(token), *name = skip_pointers(end);
    if (context == IN_LIST)
        return name->kind == TOKEN_NAME && follows_local_name(name + 1, context);
    if (end->kind == TOKEN_NAME || is_specifier(end) || end->kind == KEY_OPERATOR || end->kind == '~')
        return TRUE;
    if (name->kind == '(' && opens_pointer_declarator(name))
        return !is_local || name > end || token_after(token_after(name))->kind == '=';
    if (name > end)
        return !is_local || (name->kind == TOKEN_NAME && follows_local_name(name + 1, context));
    return !is_local && end->kind == '(' && is_function_head(p, end);
}

gboolean is_cast(const Token *open) {
    const Token *close = open + open->span, *next = close + 1;
    if (!starts_operand(next) && next->kind != '^')
        return FALSE;
    if (is_surely_type(open + 1))
        return TRUE;
    if (!starts_path(open + 1))
        return FALSE;
    const Token *end = skip_path(open + 1);
    if (end != close)
        return end->kind == '[' && token_after(end) == close && next->kind == '{';
    if (next->kind >= TOKEN_NUMBER || next->kind == '!' || next->kind == '~' || next->kind == '{' ||
        next->kind == TOKEN_SCOPE || next->kind == '@')
        return TRUE;
    // `(f)(x)` or `(T)(x)`, `(a) - 1` or `(T) -1`: only the spelling tells.
    const Token *last = close - 1;
    gboolean is_typedef = last->kind == TOKEN_NAME &&
                          (g_str_has_suffix(last->name, "_t") || g_str_has_suffix(last->name, "_T"));
    gboolean is_capital =
        last->kind != TOKEN_NAME || (g_ascii_isupper(last->name[0]) && !(last->flags & TOKEN_CONSTANT));
    if (next->kind == '(')
        return next->span > 1 && tokens_find(next + 1, ',') == NULL &&
               (is_typedef || is_capital || !(open->flags & TOKEN_GENERATED));
    if (next->kind == '[' || next->kind == '^')
        return FALSE;
    return is_typedef || (is_capital && !(open->flags & TOKEN_GENERATED) && !(next[1].flags & TOKEN_SPACED) &&
                          next->kind != TOKEN_STEP);
}
