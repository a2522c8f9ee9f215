#include "parse/lexer.h"

enum { LENGTH_LIMIT = (1 << 24) - 1, RAW_DELIMITER_LIMIT = 16 };

static inline gboolean is_name_byte(unsigned char byte) {
    // $ 0-9, then A-Z _ a-z, then all that is not ASCII
    static const guint64 BITS[] = {0x03FF001000000000, 0x07FFFFFE87FFFFFE, G_MAXUINT64, G_MAXUINT64};
    return (BITS[byte >> 6] >> (byte & 63) & 1) != 0;
}

#define KEYWORD(word, kind)                                                                                  \
    if (length == sizeof(word) - 1 && memcmp(text, word, sizeof(word) - 1) == 0)                             \
    return kind

static TokenKind kind_of_name(const char *text, gsize length) {
    switch (text[0]) {
    case 'b':
        KEYWORD("break", TOKEN_BREAK);
        break;
    case 'c':
        KEYWORD("case", TOKEN_CASE);
        KEYWORD("class", TOKEN_CLASS);
        KEYWORD("catch", TOKEN_CATCH);
        KEYWORD("continue", TOKEN_CONTINUE);
        break;
    case 'd':
        KEYWORD("do", TOKEN_DO);
        KEYWORD("default", TOKEN_DEFAULT);
        break;
    case 'e':
        KEYWORD("else", TOKEN_ELSE);
        KEYWORD("enum", TOKEN_ENUM);
        break;
    case 'f':
        KEYWORD("for", TOKEN_LOOP);
        break;
    case 'g':
        KEYWORD("goto", TOKEN_GOTO);
        break;
    case 'i':
        KEYWORD("if", TOKEN_IF);
        break;
    case 'n':
        KEYWORD("namespace", TOKEN_NAMESPACE);
        break;
    case 'r':
        KEYWORD("return", TOKEN_RETURN);
        break;
    case 's':
        KEYWORD("switch", TOKEN_SWITCH);
        KEYWORD("struct", TOKEN_CLASS);
        break;
    case 't':
        KEYWORD("try", TOKEN_TRY);
        KEYWORD("throw", TOKEN_THROW);
        KEYWORD("template", TOKEN_TEMPLATE);
        break;
    case 'u':
        KEYWORD("union", TOKEN_CLASS);
        break;
    case 'w':
        KEYWORD("while", TOKEN_LOOP);
        break;
    default:
        break;
    }
    return TOKEN_NAME;
}

// The length of a backslash and the line break after it, or 0.
static int continuation(const char *at) {
    if (at[0] != '\\')
        return 0;
    return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *count_lines(Lexer *lexer, const char *at, const char *end) {
    while ((at = memchr(at, '\n', end - at)) != NULL) {
        lexer->line++;
        at++;
    }
    return end;
}

static const char *skip_line_comment(Lexer *lexer, const char *at) {
    for (;; at++, lexer->line++) {
        at = strchrnul(at, '\n');
        const char *last = at[-1] == '\r' ? at - 2 : at - 1;
        // In GBK and Shift JIS, the byte of a backslash can be the second half of a letter.
        if (*at == '\0' || *last != '\\' || (unsigned char)last[-1] >= 128)
            return at;
    }
}

static const char *skip_comment(Lexer *lexer, const char *at) {
    if (at[1] == '/')
        return skip_line_comment(lexer, at + 2);
    const char *close = strstr(at + 2, "*/");
    if (close == NULL)
        lexer->open_comment = lexer->line;
    return count_lines(lexer, at, close ? close + 2 : at + strlen(at));
}

static gboolean starts_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

// The closing quote, or the end of the line where there is none.
static const char *find_quote(Lexer *lexer, const char *at) {
    char quote = *at++;
    for (; *at != quote && *at != '\n' && *at != '\0'; at++) {
        if (continuation(at)) {
            at += continuation(at) - 1;
            lexer->line++;
        } else if (*at == '\\' && at[1] != '\0') {
            at++;
        }
    }
    return at;
}

static const char *skip_directive(Lexer *lexer, const char *at) {
    for (;;) {
        at += strcspn(at, "\n\\/\"");
        if (*at == '\n' || *at == '\0')
            return at;
        if (continuation(at)) {
            at += continuation(at);
            lexer->line++;
        } else if (starts_comment(at)) {
            at = skip_comment(lexer, at);
        } else if (*at == '"' && at[-1] != '\'') {
            at = find_quote(lexer, at);
            at += *at == '"';
        } else {
            at++;
        }
    }
}

static const char *skip_space(Lexer *lexer) {
    const char *at = lexer->at;
    while (at < lexer->end) {
        if (*at == '\n') {
            lexer->line++;
            lexer->line_start = TRUE;
            at++;
        } else if ((unsigned char)*at <= ' ') {
            at++;
        } else if (starts_comment(at)) {
            at = skip_comment(lexer, at);
        } else if (continuation(at)) {
            at += continuation(at);
            lexer->line++;
        } else {
            break;
        }
    }
    return at;
}

static TokenKind kind_of_pair(const char *at) {
    if (at[1] == '=') {
        switch (at[0]) {
        case '=':
            return TOKEN_EQUAL;
        case '!':
            return TOKEN_UNEQUAL;
        case '<':
            return TOKEN_AT_MOST;
        case '>':
            return TOKEN_AT_LEAST;
        default:
            return strchr("+-*/%&|^", at[0]) ? TOKEN_UPDATE : TOKEN_END;
        }
    }
    if (at[0] != at[1])
        return at[0] == '-' && at[1] == '>' ? TOKEN_ARROW : TOKEN_END;
    switch (at[0]) {
    case ':':
        return TOKEN_SCOPE;
    case '&':
        return TOKEN_AND;
    case '|':
        return TOKEN_OR;
    case '#':
        return TOKEN_PASTE;
    case '<':
        return TOKEN_SHIFT;
    case '+':
    case '-':
        return TOKEN_UPDATE;
    default:
        return TOKEN_END;
    }
}

// `quote` follows the R of R"tag(text)tag".
static gboolean starts_raw_string(const char *quote) {
    gsize tag = strcspn(quote + 1, "() \\\n");
    return tag <= RAW_DELIMITER_LIMIT && quote[1 + tag] == '(';
}

static const char *find_raw_end(Lexer *lexer, const char *quote, const char *text) {
    char closing[RAW_DELIMITER_LIMIT + 3];
    g_snprintf(closing, sizeof closing, ")%.*s\"", (int)(text - quote - 2), quote + 1);
    const char *close = strstr(text, closing);
    if (close == NULL)
        lexer->open_comment = lexer->line;
    return count_lines(lexer, quote, close ? close : text + strlen(text));
}

static const char *skip_number(const char *at) {
    while (is_name_byte(*at) || *at == '.' || (*at == '\'' && g_ascii_isalnum(at[1])))
        at++;
    return at;
}

Token lexer_next(Lexer *lexer) {
    const char *start = skip_space(lexer), *at = start;
    gboolean spaced = start != lexer->at, line_start = lexer->line_start;
    guint line = lexer->line, closer = 0;
    lexer->line_start = FALSE;
    TokenKind kind = TOKEN_STRING;
    if (at >= lexer->end) {
        kind = TOKEN_END;
    } else if (g_ascii_isdigit(*at)) {
        at = skip_number(at);
        kind = TOKEN_NUMBER;
    } else if (is_name_byte(*at)) {
        while (is_name_byte(*at))
            at++;
        if (*at == '"' && at[-1] == 'R' && at - start <= 3 && starts_raw_string(at)) {
            const char *quote = at;
            start = strchr(quote, '(') + 1;
            at = find_raw_end(lexer, quote, start);
            closer = *at ? start - quote : 0;
        } else {
            kind = kind_of_name(start, at - start);
        }
    } else if (*at == '"') {
        at = find_quote(lexer, start++);
        closer = *at == '"';
    } else if (*at == '\'') {
        at = find_quote(lexer, at);
        at += *at == '\'';
        kind = TOKEN_CHARACTER;
    } else if (*at == '#' && line_start && !lexer->in_directive) {
        at = skip_directive(lexer, at);
        kind = TOKEN_DIRECTIVE;
    } else {
        TokenKind pair = kind_of_pair(at);
        kind = pair ? pair : (TokenKind)*at;
        at += pair ? 2 : 1;
    }
    lexer->at = at + closer;
    return (Token){.text = start,
                   .length = MIN(at - start, LENGTH_LIMIT),
                   .kind = kind,
                   .line = line,
                   .spaced = spaced,
                   .origin = lexer->origin};
}

Lexer lexer_for_text(const char *text, gsize length, guint16 origin) {
    return (Lexer){.at = text, .end = text + length, .line = 1, .origin = origin, .line_start = TRUE};
}

Lexer lexer_for_directive(const Token *directive) {
    return (Lexer){.at = directive->text + 1,
                   .end = directive->text + directive->length,
                   .line = directive->line,
                   .origin = directive->origin,
                   .in_directive = TRUE};
}

void lexer_drain(Lexer *lexer, GArray *tokens) {
    for (Token token = lexer_next(lexer); token.kind != TOKEN_END; token = lexer_next(lexer))
        g_array_append_val(tokens, token);
}
