#include "match/effect.h"

#include "parse/code.h"
#include "parse/words.h"

enum { MESSAGE_REACH = 200 };

static const char UNSUPPORTED[] =
    "unsupport* notsupport* nosupport* notimpl* unimpl* noimpl* notyet nyi todo enosys enotsup eopnotsupp "
    "onlysupport* supportsonly notavailable unhandled";
static const char ENDING[] = "abort throw fatal fail unreachable panic die raise exit terminate";
static const char CONDITIONAL[] = "if unless on or when";
static const char CHECKING[] = "assert* check dcheck enforce ensure expect require verify";
static const char LOGGING[] =
    "log* alog* vlog print* fprintf puts cout cerr warn* trace* nntrace debug verbose error";
static const char FAILURE[] = "error err fail* invalid* einval unknown bad nullopt";
static const char SUCCESS[] = "ok success* succeed* noerror noerr";
static const char STATUS[] = "ok success status ret res result rc err error";

static gboolean has_word(const Token *token, const char *words) {
    return words_in(token->text, token->length, words);
}

gboolean tokens_say_unsupported(TokenRange range) {
    for (const Token *token = range.begin; token < MIN(range.end, range.begin + MESSAGE_REACH); token++) {
        if ((token->kind == TOKEN_STRING || token->kind == TOKEN_NAME) && has_word(token, UNSUPPORTED))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_string(TokenRange range) {
    for (const Token *token = range.begin; token < MIN(range.end, range.begin + MESSAGE_REACH); token++) {
        if (token->kind == TOKEN_STRING)
            return TRUE;
    }
    return FALSE;
}

const Token *tokens_last_callee(TokenRange range) {
    const Token *callee = NULL;
    for (const Token *token = range.begin; token < range.end; token = token_after(token)) {
        if (token->kind != TOKEN_NAME)
            continue;
        const Token *close = token[1].kind == '<' ? tokens_angle_close(token + 1, range.end) : NULL;
        if ((close ? close : token)[1].kind == '(')
            callee = token;
        token = close ? close : token;
    }
    return callee;
}

// To a bare DEVICE_CHECK(0), zero is the status of success.
static gboolean is_success_code(TokenRange statement, const Token *head) {
    return head[1].span == 2 && token_is(head + 2, "0") && head + 4 == statement.end &&
           !has_word(head, "assert*") && !token_among(head, "CHECK DCHECK");
}

static gboolean is_false(TokenRange range) {
    const Token *token = tokens_unwrap(range).begin;
    if (token->kind == '!')
        return token[1].kind == TOKEN_STRING;
    return token_among(token, "false 0 FALSE") && token[1].kind != TOKEN_EQUAL &&
           token[1].kind != TOKEN_UNEQUAL && token[1].kind != '<' && token[1].kind != TOKEN_AT_MOST;
}

static gboolean is_declaration(TokenRange statement) {
    const Token *token = statement.begin;
    if (token->kind == TOKEN_CLASS || token->kind == TOKEN_ENUM)
        return TRUE;
    if (token->kind != TOKEN_NAME || token_among(token, "new delete"))
        return FALSE;
    token = tokens_name_last(token);
    const Token *close = token[1].kind == '<' ? tokens_angle_close(token + 1, statement.end) : NULL;
    for (token = (close ? close : token) + 1;
         token->kind == '*' || token->kind == '&' || token->kind == TOKEN_AND;)
        token++;
    return token < statement.end && (token->kind == TOKEN_NAME || token->kind == TOKEN_CLASS);
}

gboolean tokens_pass_several(TokenRange range) {
    for (const Token *token = range.begin; token < MIN(range.end, range.begin + MESSAGE_REACH); token++) {
        if (token->kind == ',')
            return TRUE;
    }
    return FALSE;
}

gboolean statement_sets_status(TokenRange statement) {
    return statement.begin[1].kind == '=' && has_word(statement.begin, STATUS);
}

static gboolean keeps_status_of_call(TokenRange declaration) {
    const Token *sign = tokens_find(declaration, '=');
    TokenRange value = {sign + 1, declaration.end};
    return sign < declaration.end && has_word(sign - 1, STATUS) && tokens_last_callee(value) != NULL &&
           effect_of_return(value) == EFFECT_WORKS;
}

Effect effect_of_statement(TokenRange statement) {
    statement.end -= statement.end[-1].kind == ';';
    const Token *first = statement.begin + (statement.begin->kind == TOKEN_SCOPE);
    if (first >= statement.end ||
        (first->kind == '(' && token_is(first + 1, "void") && statement.end[-1].kind != ')'))
        return EFFECT_NONE;
    if (first->kind == '[' || token_among(first, "using typedef static_assert _Pragma"))
        return EFFECT_NONE;
    if (is_declaration(statement))
        return tokens_pass_several(statement) || keeps_status_of_call(statement) ? EFFECT_PREPARES
                                                                                 : EFFECT_NONE;
    if (statement_sets_status(statement))
        return effect_of_return((TokenRange){first + 2, statement.end}) == EFFECT_REFUSES ? EFFECT_FAILS
                                                                                          : EFFECT_WORKS;
    if (first->kind != TOKEN_NAME)
        return EFFECT_WORKS;

    const Token *head = tokens_name_last(first);
    gboolean is_macro = code_is_macro_name(head), is_call = head[1].kind == '(';
    gboolean speaks = has_string(statement);
    if (!is_macro && !speaks && !token_among(head, "assert abort exit terminate __builtin_unreachable") &&
        !has_word(head, UNSUPPORTED))
        return EFFECT_WORKS;
    if (has_word(head, "unused fallthrough"))
        return EFFECT_NONE;
    if (has_word(head, CONDITIONAL) && is_macro)
        return EFFECT_PREPARES;
    gboolean checks =
        is_call && has_word(head, CHECKING) && head[2].kind != ')' && head[2].kind != TOKEN_STRING;
    if ((has_word(head, ENDING) && !checks) || (is_call && token_is(head + 2, "FATAL")))
        return EFFECT_REFUSES;
    if (is_call && has_word(head, CHECKING))
        return is_false(token_inside(head + 1)) && !is_success_code(statement, head) ? EFFECT_REFUSES
                                                                                     : EFFECT_ASSERTS;
    gboolean logs = has_word(head, LOGGING) && (speaks || has_word(head, "trace* nntrace* verbose"));
    if (tokens_say_unsupported(statement) &&
        (logs || has_word(head, UNSUPPORTED) || has_word(head, "report*")))
        return EFFECT_REFUSES;
    return logs ? EFFECT_NONE : EFFECT_WORKS;
}

Effect effect_of_return(TokenRange value) {
    value = tokens_unwrap(value);
    const Token *first = value.begin;
    if (first >= value.end)
        return EFFECT_NONE;
    if (first + 1 == value.end && (first->kind == TOKEN_NUMBER || token_among(first, "true TRUE")))
        return EFFECT_NONE;
    if (first->kind == '-' || (first->kind == '{' && first->span == 1) ||
        (first + 1 == value.end && token_among(first, "false FALSE nullptr NULL")))
        return EFFECT_REFUSES;
    if (first->kind != TOKEN_NAME)
        return EFFECT_WORKS;
    const Token *head = tokens_name_last(first);
    if (head + 1 == value.end && !code_is_constant(head))
        return has_word(head, STATUS) ? EFFECT_NONE : EFFECT_WORKS;
    if (head + 1 != value.end && token_after(head + 1) != value.end)
        return EFFECT_WORKS;
    gboolean is_bare = head + 1 == value.end || head[1].span == 1;
    if (is_bare && has_word(head, SUCCESS))
        return EFFECT_NONE;
    gboolean is_status = is_bare || has_string(value) || has_word(head, "status");
    if (is_status && (has_word(head, FAILURE) || tokens_say_unsupported(value) ||
                      (!is_bare && has_word(head, "status") && has_string(value))))
        return EFFECT_REFUSES;
    return EFFECT_WORKS;
}
