#include "parse/statement.h"

#include "parse/code.h"
#include "parse/comparison.h"

enum { LABEL_LIMIT = 32 };

const Token *statement_after_label(TokenRange range) {
    const Token *token = range.begin;
    if (token >= range.end)
        return NULL;
    if (token->kind == TOKEN_CASE) {
        const Token *limit = MIN(range.end, token + LABEL_LIMIT);
        const Token *colon = tokens_find((TokenRange){token, limit}, ':');
        return colon < limit ? colon + 1 : token + 1;
    }
    return (token->kind == TOKEN_DEFAULT || token->kind == TOKEN_NAME) && token[1].kind == ':' ? token + 2
                                                                                               : NULL;
}

const Token *statement_next_case(TokenRange *rest, const Token **label) {
    for (const Token *token = rest->begin; token < rest->end; token = token_after(token)) {
        if (token->kind != TOKEN_CASE && (token->kind != TOKEN_DEFAULT || token[1].kind != ':'))
            continue;
        rest->begin = statement_after_label((TokenRange){token, rest->end});
        *label = rest->begin[-2].kind == TOKEN_NAME ? rest->begin - 2 : NULL;
        return token;
    }
    return NULL;
}

static const Token *simple_end(TokenRange range) {
    const Token *token = range.begin;
    // A macro call may stand for a statement, or for a loop's head, with no semicolon.
    if (token->kind == TOKEN_NAME && token[1].kind == '(' && token_after(token + 1)->kind != ';' &&
        (token_after(token + 1)->kind == '{' || token_after(token + 1)->kind >= TOKEN_NAME) &&
        code_is_macro_name(token))
        return token_after(token + 1);
    for (token = token_after(token); token < range.end && token[-1].kind != ';'; token = token_after(token)) {
        if (token->kind == TOKEN_CASE || token->kind == TOKEN_IF || token->kind == TOKEN_RETURN ||
            token->kind == TOKEN_SWITCH || token->kind == TOKEN_LOOP)
            break;
    }
    return token;
}

static const Token *find_end(TokenRange range, int depth) {
    while (range.begin < range.end && depth < NESTING_LIMIT) {
        const Token *token = range.begin;
        if (token->kind == '{')
            return token_after(token);
        if (token->kind == TOKEN_IF && if_condition(token) != NULL) {
            const Token *end = find_end((TokenRange){token_after(if_condition(token)), range.end}, depth + 1);
            if (end >= range.end || end->kind != TOKEN_ELSE)
                return end;
            range.begin = end + 1;
        } else if ((token->kind == TOKEN_LOOP || token->kind == TOKEN_SWITCH || token->kind == TOKEN_CATCH) &&
                   token[1].kind == '(') {
            range.begin = token_after(token + 1);
        } else if (token->kind == TOKEN_DO) {
            range.begin = find_end((TokenRange){token + 1, range.end}, depth + 1);
        } else if (token->kind == TOKEN_TRY) {
            range.begin++;
        } else {
            return simple_end(range);
        }
    }
    return range.end;
}

const Token *statement_end(TokenRange range) {
    const Token *end = find_end(range, 0);
    return MIN(end, range.end);
}
