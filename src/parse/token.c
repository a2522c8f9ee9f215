#include "parse/token.h"

enum { QUOTE_LIMIT = 400, TEMPLATE_ARGUMENT_LIMIT = 64, QUALIFIER_LIMIT = 16 };

gboolean token_among(const Token *token, const char *words) {
    if (token->length == 0 || token->text[0] == '\0')
        return FALSE;
    for (const char *word = words; (word = strchr(word, token->text[0])) != NULL; word++) {
        if ((word == words || word[-1] == ' ') && strchrnul(word, ' ') - word == token->length &&
            memcmp(word, token->text, token->length) == 0)
            return TRUE;
    }
    return FALSE;
}

const Token *tokens_find(TokenRange range, int kind) {
    const Token *token = range.begin;
    while (token < range.end && token->kind != kind)
        token = token_after(token);
    return MIN(token, range.end);
}

const Token *tokens_angle_close(const Token *less, const Token *end) {
    int depth = 0;
    const Token *token = less;
    for (int seen = 0; token < end && seen < TEMPLATE_ARGUMENT_LIMIT; token = token_after(token), seen++) {
        if (token->kind == '<')
            depth++;
        else if (token->kind == '>' && --depth == 0)
            return token;
        else if (token->kind == ';' || token->kind == '{' || token->kind == TOKEN_AND ||
                 token->kind == TOKEN_OR || token_closes(token))
            break;
    }
    return NULL;
}

const Token *tokens_angle_open(const Token *greater) {
    int depth = 0;
    for (const Token *token = greater;
         token > greater - TEMPLATE_ARGUMENT_LIMIT && token->kind != TOKEN_END && token->kind != ';';
         token--) {
        depth += (token->kind == '>') - (token->kind == '<');
        if (depth == 0)
            return token;
    }
    return NULL;
}

gboolean tokens_split(TokenRange *rest, int separator, TokenRange *piece) {
    if (rest->begin >= rest->end)
        return FALSE;
    const Token *token = rest->begin;
    while (token < rest->end && token->kind != separator) {
        const Token *close = token->kind == '<' ? tokens_angle_close(token, rest->end) : NULL;
        token = close ? close + 1 : token_after(token);
    }
    *piece = (TokenRange){rest->begin, MIN(token, rest->end)};
    rest->begin = MIN(token + 1, rest->end);
    return TRUE;
}

const Token *tokens_name_start(const Token *last) {
    for (int i = 0; i < QUALIFIER_LIMIT && last[-1].kind == TOKEN_SCOPE && last[-2].kind == TOKEN_NAME; i++)
        last -= 2;
    return last;
}

const Token *tokens_name_last(const Token *first) {
    for (int i = 0; i < QUALIFIER_LIMIT && first[1].kind == TOKEN_SCOPE && first[2].kind == TOKEN_NAME; i++)
        first += 2;
    return first;
}

const Token *tokens_single(TokenRange range) {
    const Token *token = range.begin;
    if (token < range.end && (token->kind == '&' || token->kind == TOKEN_SCOPE))
        token++;
    if (token >= range.end || (token->kind != TOKEN_NAME && token->kind != TOKEN_STRING))
        return NULL;
    token = tokens_name_last(token);
    if (token + 1 == range.end)
        return token;
    return token[1].kind == '<' && tokens_angle_close(token + 1, range.end) == range.end - 1 ? token : NULL;
}

TokenRange tokens_unwrap(TokenRange range) {
    while (range.begin < range.end && range.begin->kind == '(' && token_after(range.begin) == range.end)
        range = token_inside(range.begin);
    return range;
}

char *tokens_quote(TokenRange range) {
    GString *text = g_string_new(NULL);
    for (const Token *token = range.begin; token < range.end; token++) {
        if (text->len > QUOTE_LIMIT) {
            g_string_append(text, " ...");
            break;
        }
        if (token->spaced && token > range.begin)
            g_string_append_c(text, ' ');
        if (token->kind == TOKEN_STRING)
            g_string_append_c(text, '"');
        g_string_append_len(text, token->text, MIN((int)token->length, QUOTE_LIMIT));
        if (token->kind == TOKEN_STRING)
            g_string_append_c(text, '"');
    }
    return g_strdelimit(g_string_free(text, FALSE), "\r\n\t", ' ');
}

static void pair(Token *open, Token *close) {
    open->span = (gint32)(close - open);
    close->span = -open->span;
}

Brackets tokens_pair(Token *tokens, gsize count, const Token **fault) {
    Token *open[NESTING_LIMIT];
    guint depth = 0;
    *fault = NULL;
    for (Token *token = tokens; token < tokens + count; token++) {
        token->span = 0;
        if (token_opens(token)) {
            if (depth == NESTING_LIMIT) {
                *fault = token;
                return BRACKETS_TOO_DEEP;
            }
            open[depth++] = token;
        } else if (token_closes(token)) {
            int wanted = token->kind == ')' ? '(' : token->kind == ']' ? '[' : '{';
            // A brace ends whatever was left open inside it, which keeps a syntax error local.
            while (wanted == '{' && depth > 0 && open[depth - 1]->kind != '{') {
                *fault = *fault ? *fault : open[depth - 1];
                open[--depth]->kind = '?';
            }
            if (depth > 0 && open[depth - 1]->kind == wanted) {
                pair(open[--depth], token);
            } else {
                *fault = *fault ? *fault : token;
                token->kind = '?';
            }
        }
    }
    for (; depth > 0; depth--) {
        *fault = *fault ? *fault : open[depth - 1];
        if (open[depth - 1]->kind == '{')
            open[depth - 1]->span = (gint32)(tokens + count - open[depth - 1]);
        else
            open[depth - 1]->kind = '?';
    }
    return *fault ? BRACKETS_UNBALANCED : BRACKETS_BALANCED;
}
