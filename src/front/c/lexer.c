#include "front/c/lexer.h"

enum { RAW_DELIMITER_LIMIT = 16 };

#define EIGHT 1, 1, 1, 1, 1, 1, 1, 1
#define THIRTY_TWO EIGHT, EIGHT, EIGHT, EIGHT
static const guint8 IS_NAME_BYTE[256] = {['$'] = 1,
                                         ['0'] = EIGHT,
                                         1,
                                         1,
                                         ['A'] = EIGHT,
                                         EIGHT,
                                         EIGHT,
                                         1,
                                         1,
                                         ['_'] = 1,
                                         ['a'] = EIGHT,
                                         EIGHT,
                                         EIGHT,
                                         1,
                                         1,
                                         [128] = THIRTY_TWO,
                                         THIRTY_TWO,
                                         THIRTY_TWO,
                                         THIRTY_TWO};

static inline gboolean is_name_byte(char byte) {
    return IS_NAME_BYTE[(guint8)byte];
}

// The length of a backslash and the line break after it, or 0.
static int continuation(const char *at) {
    if (at[0] != '\\')
        return 0;
    return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static guint count_lines(const char *at, const char *end) {
    enum { BLOCK = 32 }; // a fixed count, so that the compiler vectorises it
    guint lines = 0;
    for (; end - at >= BLOCK; at += BLOCK) {
        guint8 here = 0;
        for (int i = 0; i < BLOCK; i++)
            here += at[i] == '\n';
        lines += here;
    }
    for (; at < end; at++)
        lines += *at == '\n';
    return lines;
}

static void move_to(Lexer *lexer, const char *at) {
    lexer->line += count_lines(lexer->at, at);
    lexer->at = at;
}

static gboolean starts_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

// These give the end of what starts at `at`, and leave lines to their callers.

static const char *line_comment_end(const char *at) {
    for (;; at++) {
        const char *end = strchr(at, '\n');
        if (end == NULL)
            return at + strlen(at);
        at = end;
        const char *last = at[-1] == '\r' ? at - 2 : at - 1;
        // In GBK and Shift JIS, the byte of a backslash can be the second half of a letter.
        if (*last != '\\' || (unsigned char)last[-1] >= 128)
            return at;
    }
}

static const char *never_ends(Lexer *lexer, const char *at) {
    lexer->open_comment = 1 + count_lines(lexer->text, at);
    return at + strlen(at);
}

static const char *comment_end(Lexer *lexer, const char *at) {
    if (at[1] == '/')
        return line_comment_end(at + 2);
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : never_ends(lexer, at);
}

// The closing quote, or the end of the line where there is none.
static const char *find_quote(const char *at) {
    char quote = *at++;
    for (; *at != quote && *at != '\n' && *at != '\0'; at++) {
        if (*at == '\\' && at[1] != '\0')
            at += continuation(at) == 3 ? 2 : 1;
    }
    return at;
}

static const char *quoted_end(const char *at) {
    const char *close = find_quote(at);
    return close + (*close == *at);
}

// The length of `"tag(` where `quote` follows the R of R"tag(text)tag"; else 0.
static gsize raw_opening(const Lexer *lexer, const char *quote) {
    if (quote == lexer->text || quote[-1] != 'R')
        return 0;
    const char *start = quote - 1;
    while (start > lexer->text && quote - start < 4 && is_name_byte(start[-1]))
        start--;
    if (start < quote - 1 && (quote - start > 3 || strchr("LuU", *start) == NULL))
        return 0;
    for (gsize i = 1; i <= RAW_DELIMITER_LIMIT + 1 && strchr(") \\\n\"", quote[i]) == NULL; i++) {
        if (quote[i] == '(')
            return i + 1;
    }
    return 0;
}

static const char *string_end(Lexer *lexer, const char *quote) {
    gsize opening = raw_opening(lexer, quote);
    if (opening == 0)
        return quoted_end(quote);
    char closing[RAW_DELIMITER_LIMIT + 3];
    g_snprintf(closing, sizeof closing, ")%.*s\"", (int)opening - 2, quote + 1);
    const char *close = strstr(quote + opening, closing);
    return close ? close + opening : never_ends(lexer, quote);
}

static const char *number_end(const char *at) {
    while (is_name_byte(*at) || *at == '.' || (*at == '\'' && g_ascii_isalnum(at[1])) ||
           ((*at == '-' || *at == '+') && ((at[-1] | 32) == 'e' || (at[-1] | 32) == 'p')))
        at++;
    return at;
}

static const char *directive_end(Lexer *lexer, const char *at) {
    for (;;) {
        at += strcspn(at, "\n\\/\"");
        if (*at == '\n' || *at == '\0')
            return at;
        if (starts_comment(at))
            at = comment_end(lexer, at);
        else if (*at == '"' && at[-1] != '\'')
            at = string_end(lexer, at);
        else
            at += MAX(continuation(at), 1);
    }
}

static gboolean starts_line(const Lexer *lexer, const char *at) {
    while (at > lexer->text && (at[-1] == ' ' || at[-1] == '\t' || at[-1] == '\f'))
        at--;
    return at == lexer->text || at[-1] == '\n' || (at - lexer->text > 1 && at[-1] == '/' && at[-2] == '*');
}

// Or a continuation.
G_GNUC_NO_INLINE static const char *skip_comment(Lexer *lexer, const char *at) {
    lexer->at = at;
    move_to(lexer, *at == '/' ? comment_end(lexer, at) : at + continuation(at));
    return lexer->at;
}

static inline const char *skip_space(Lexer *lexer, guint8 *flags) {
    const char *at = lexer->at;
    *flags = *at == ' ' && at < lexer->end ? TOKEN_SPACED : 0;
    for (at += *flags != 0;; *flags |= TOKEN_SPACED) {
        if (((guint8)*at > ' ' && *at != '/' && *at != '\\') || at >= lexer->end)
            return at;
        if (*at == '\n') {
            lexer->line++;
            *flags |= TOKEN_STARTS_LINE;
            for (at++; at + 4 < lexer->end && memcmp(at, "    ", 4) == 0;)
                at += 4;
        } else if ((guint8)*at <= ' ') {
            at++;
        } else if (starts_comment(at) || continuation(at)) {
            at = skip_comment(lexer, at);
        } else {
            return at;
        }
    }
}

static const char *take(Token *token, TokenKind kind, const char *end) {
    token->kind = kind;
    return end;
}

static const char *read_punctuator(Token *token, const char *at) {
    char first = token->sign = at[0];
    if (at[1] == '=') {
        TokenKind kind = first == '='   ? TOKEN_EQUAL
                         : first == '!' ? TOKEN_UNEQUAL
                         : first == '<' ? TOKEN_AT_MOST
                         : first == '>' ? TOKEN_AT_LEAST
                                        : TOKEN_UPDATE;
        if (kind != TOKEN_UPDATE || strchr("+-*/%&|^", first))
            return take(token, kind, at + 2);
    } else if (at[1] == first) {
        switch (first) {
        case ':':
            return take(token, TOKEN_SCOPE, at + 2);
        case '&':
            return take(token, TOKEN_AND, at + 2);
        case '|':
            return take(token, TOKEN_OR, at + 2);
        case '#':
            return take(token, TOKEN_PASTE, at + 2);
        case '+':
        case '-':
            return take(token, TOKEN_STEP, at + 2);
        case '<':
            return at[2] == '<' || at[2] == '='
                       ? take(token, at[2] == '<' ? TOKEN_LAUNCH : TOKEN_UPDATE, at + 3)
                       : take(token, TOKEN_SHIFT, at + 2);
        default:
            if (first == '.' && at[2] == '.')
                return take(token, TOKEN_ELLIPSIS, at + 3);
        }
    } else if (first == '-' && at[1] == '>') {
        return take(token, TOKEN_ARROW, at + 2);
    }
    return take(token, (TokenKind)first, at + 1);
}

static Name intern_short(const char *text, gsize length) {
    if (length <= STRING_LIMIT)
        return name_intern(text, length);
    for (length = STRING_LIMIT; length > 0 && (text[length] & 0xC0) == 0x80;)
        length--;
    return name_intern(text, length);
}

G_GNUC_NO_INLINE static const char *read_quoted(Lexer *lexer, Token *token, const char *quote) {
    const char *end = *quote == '"' ? string_end(lexer, quote) : quoted_end(quote);
    gsize margin = *quote == '"' ? MAX(raw_opening(lexer, quote), 1) : 0, length = end - quote - margin;
    gboolean closed = length >= margin && end[-1] == *quote;
    token->name = intern_short(quote + margin, closed ? length - margin : length);
    token->kind = *quote == '"' ? TOKEN_STRING : TOKEN_NUMBER;
    lexer->line += count_lines(quote, end);
    return end;
}

static inline const char *read_name(Lexer *lexer, Token *token, const char *start) {
    const char *at = start + 1;
    while (is_name_byte(*at))
        at++;
    if (G_UNLIKELY(*at == '"' || *at == '\'') && at - start <= 3 &&
        strspn(start, "LuU8R") == (gsize)(at - start))
        return read_quoted(lexer, token, at);
    token->name = name_intern(start, at - start);
    token->kind = MAX(name_head(token->name)->keyword, TOKEN_NAME);
    return at;
}

G_GNUC_NO_INLINE static const char *read_other(Lexer *lexer, Token *token, const char *start) {
    const char *at = start;
    if ((*at >= '0' && *at <= '9') || (*at == '.' && at[1] >= '0' && at[1] <= '9')) {
        at = take(token, TOKEN_NUMBER, number_end(at));
        token->name = intern_short(start, at - start);
    } else if (*at == '"' || *at == '\'') {
        at = read_quoted(lexer, token, at);
    } else if (*at == '#' && !lexer->in_directive && starts_line(lexer, at)) {
        at = take(token, TOKEN_DIRECTIVE, directive_end(lexer, at));
        lexer->line += count_lines(start, at);
    } else {
        at = read_punctuator(token, at);
    }
    return at;
}

void lexer_next(Lexer *lexer, Token *token) {
    // Half of all tokens are of one of these bytes, which start nothing longer.
    static const guint8 STANDS_ALONE[256] = {
        ['('] = 1, [')'] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1, [','] = 1, [';'] = 1};
    guint8 flags = 0;
    const char *at = skip_space(lexer, &flags);
    // One by one, because GCC clears a whole struct here with a slow string instruction.
    token->name = NULL;
    token->line = lexer->line;
    token->begin = at - lexer->text;
    token->flags = flags;
    if (G_UNLIKELY(at >= lexer->end))
        token->kind = TOKEN_END;
    else if (STANDS_ALONE[(guint8)*at])
        token->kind = token->sign = *at++;
    else if (is_name_byte(*at) && (*at < '0' || *at > '9'))
        at = read_name(lexer, token, at);
    else
        at = read_other(lexer, token, at);
    token->end = at - lexer->text;
    lexer->at = at;
}

Lexer lexer_for_text(const char *text, gsize length) {
    keywords_init();
    return (Lexer){.text = text, .at = text, .end = text + length, .line = 1};
}

Lexer lexer_for_directive(const char *text, const Token *directive) {
    return (Lexer){.text = text,
                   .at = text + directive->begin + 1,
                   .end = text + directive->end,
                   .line = directive->line,
                   .in_directive = TRUE};
}

// As in 1'000.
static gboolean separates_digits(const Lexer *lexer, const char *quote) {
    const char *start = quote;
    while (start > lexer->text && quote - start < 64 && (is_name_byte(start[-1]) || start[-1] == '\''))
        start--;
    return g_ascii_isdigit(*start) && g_ascii_isalnum(quote[1]);
}

// The next directive, or brace if `stops` has them, outside comments and strings; or the NUL.
static const char *find_stop(Lexer *lexer, const char *at, const char *stops) {
    for (;;) {
        at += strcspn(at, stops);
        if (at >= lexer->end)
            return at;
        if (starts_comment(at))
            at = comment_end(lexer, at);
        else if (*at == '"')
            at = string_end(lexer, at);
        else if (*at == '\'')
            at = separates_digits(lexer, at) ? at + 1 : quoted_end(at);
        else if (*at == '/' || (*at == '#' && !starts_line(lexer, at)) || (*at == '}' && stops[0] != '{'))
            at++;
        else
            return at;
    }
}

void lexer_next_directive(Lexer *lexer, Token *token) {
    const char *at = find_stop(
        lexer, lexer->at, lexer->end[0] == '\0' ? "#/\"'" : "#/\"'}"); // or it would search on past a body
    move_to(lexer, MAX(MIN(at, lexer->end), lexer->at));
    lexer_next(lexer, token);
}

Directive lexer_directive(Lexer *words) {
    static const char *const WORDS[] = {"if",       "ifdef",  "ifndef",      "elif",   "elifdef",
                                        "elifndef", "else",   "endif",       "define", "undef",
                                        "include",  "import", "include_next"};
    Token word;
    lexer_next(words, &word);
    for (gsize i = 0; word.kind >= TOKEN_NAME && i < G_N_ELEMENTS(WORDS); i++) {
        if (word.name[0] == WORDS[i][0] && token_is(&word, WORDS[i]))
            return MIN(DIRECTIVE_IF + i, DIRECTIVE_INCLUDE);
    }
    return DIRECTIVE_OTHER;
}

Name lexer_included(const Lexer *words) {
    const char *name = words->at + strspn(words->at, " \t");
    return *name == '"' || *name == '<' ? name_intern(name + 1, strcspn(name + 1, "\">\r\n")) : NULL;
}

gboolean lexer_is_unbalanced(const Lexer *words) {
    int depth = 0;
    gsize length = MAX(words->end - words->at, 0);
    if (memchr(words->at, '{', length) == NULL && memchr(words->at, '}', length) == NULL)
        return FALSE;
    for (const char *at = words->at; at < words->end; at++)
        depth += (*at == '{') - (*at == '}');
    return depth != 0;
}

// Where every branch of each #if closes the braces that it opens, the end is the same whichever are taken.
BraceSkip lexer_skip_braces(Lexer *lexer) {
    enum { IF_LIMIT = 32 };
    guint depth = 1, depth_at_if[IF_LIMIT], ifs = 0;
    BraceSkip skip = SKIP_PLAIN;
    Lexer ahead = *lexer;
    for (const char *at = lexer->at; depth < NESTING_LIMIT / 2; at++) {
        at = find_stop(&ahead, at, "{}#/\"'");
        if (*at == '\0')
            return SKIP_ENDLESS;
        depth += (*at == '{') - (*at == '}');
        if (depth == 0 && ifs == 0)
            move_to(lexer, at);
        if (depth == 0)
            return ifs == 0 ? skip : SKIP_REFUSED;
        if (*at != '#')
            continue;
        Lexer words = {
            .text = lexer->text, .at = at + 1, .end = directive_end(&ahead, at), .in_directive = TRUE};
        Directive directive = lexer_directive(&words);
        at = words.end - 1;
        if (directive >= DIRECTIVE_IF && directive <= DIRECTIVE_IFNDEF && ifs < IF_LIMIT) {
            depth_at_if[ifs++] = depth;
            skip = MAX(skip, SKIP_GUARDED);
        } else if (directive >= DIRECTIVE_ELIF && directive <= DIRECTIVE_ENDIF && ifs > 0 &&
                   depth_at_if[ifs - 1] == depth) {
            ifs -= directive == DIRECTIVE_ENDIF;
        } else if ((directive == DIRECTIVE_DEFINE || directive == DIRECTIVE_UNDEF) &&
                   !lexer_is_unbalanced(&words)) {
            skip = SKIP_DEFINES;
        } else if (directive != DIRECTIVE_OTHER) {
            break;
        }
    }
    return SKIP_REFUSED;
}

gboolean lexer_skip_numbers(Lexer *lexer) {
    const char *last_comma = NULL;
    int depth = 0;
    for (const char *at = lexer->at; at < lexer->end && depth >= 0;) {
        if (*at >= '0' && *at <= '9') {
            at = number_end(at);
        } else if (starts_comment(at)) {
            at = comment_end(lexer, at);
        } else if ((guint8)*at <= ' ' || *at == ',' || *at == '-' || *at == '+' || *at == '{' || *at == '}') {
            depth += (*at == '{') - (*at == '}');
            last_comma = *at == ',' && depth == 0 ? at : last_comma;
            at++;
        } else {
            break;
        }
    }
    if (last_comma != NULL)
        move_to(lexer, last_comma + 1);
    return last_comma != NULL;
}
