// Tokens of the C family: C, C++, CUDA and Objective-C.
#pragma once

#include <glib.h>
#include <string.h>

// A one-character punctuator is its own kind.
typedef enum {
    TOKEN_END = 0,
    TOKEN_NUMBER = 128,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_DIRECTIVE, // a whole preprocessor line
    TOKEN_SCOPE,
    TOKEN_ARROW,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_PASTE,
    TOKEN_UPDATE, // += and the like
    TOKEN_SHIFT,
    TOKEN_NAME,
    // Keywords follow TOKEN_NAME, because to the preprocessor they are names too.
    TOKEN_CASE,
    TOKEN_DEFAULT,
    TOKEN_SWITCH,
    TOKEN_IF,
    TOKEN_ELSE,
    TOKEN_LOOP,
    TOKEN_DO,
    TOKEN_RETURN,
    TOKEN_BREAK,
    TOKEN_CONTINUE,
    TOKEN_GOTO,
    TOKEN_THROW,
    TOKEN_TRY,
    TOKEN_CATCH,
    TOKEN_NAMESPACE,
    TOKEN_CLASS,
    TOKEN_ENUM,
    TOKEN_TEMPLATE,
} TokenKind;

typedef struct {
    const char *text; // not terminated; a string's text has no quotes
    unsigned length : 24;
    unsigned kind : 8;
    unsigned line : 30;
    unsigned spaced : 1;    // white space came before it
    unsigned generated : 1; // it comes from a macro's definition
    gint32 span;            // from a bracket to its partner, else 0
    guint16 origin;         // which of the unit's files it was written in
    guint16 guard;          // which of the unit's undecided #if branches holds it; 0 for none
} Token;

// From `begin` up to, and without, `end`.
typedef struct {
    const Token *begin;
    const Token *end;
} TokenRange;

static inline gboolean token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline gboolean token_same(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static inline gboolean token_opens(const Token *token) {
    return token->kind == '(' || token->kind == '[' || token->kind == '{';
}

static inline gboolean token_closes(const Token *token) {
    return token->kind == ')' || token->kind == ']' || token->kind == '}';
}

// The next token, past the whole group where `token` opens one.
static inline const Token *token_after(const Token *token) {
    return token + (token->span > 0 ? token->span + 1 : 1);
}

static inline TokenRange token_inside(const Token *open) {
    return (TokenRange){open + 1, open + MAX(open->span, 1)};
}

// Whether it is one of `words`, which are set apart by single spaces.
gboolean token_among(const Token *token, const char *words);

// The first token of that kind outside brackets, or the range's end.
const Token *tokens_find(TokenRange range, int kind);

// Takes the next piece up to a `separator` off the front of `rest`. FALSE when nothing is left.
gboolean tokens_split(TokenRange *rest, int separator, TokenRange *piece);

// The `>` that closes template arguments opened at `less`, or NULL where it is a comparison.
const Token *tokens_angle_close(const Token *less, const Token *end);

// The `<` that `greater` closes, or NULL.
const Token *tokens_angle_open(const Token *greater);

// The first token of the qualified name (a::b::c) that ends at `last`, and the reverse.
const Token *tokens_name_start(const Token *last);
const Token *tokens_name_last(const Token *first);

// Where the range is one string or one qualified name (perhaps `&name` or `name<T>`), its last name.
const Token *tokens_single(TokenRange range);

// The range without parentheses around all of it.
TokenRange tokens_unwrap(TokenRange range);

// The source text on one line, cut short where it is long. Free with g_free.
char *tokens_quote(TokenRange range);

#define NESTING_LIMIT 256
typedef enum { BRACKETS_BALANCED, BRACKETS_UNBALANCED, BRACKETS_TOO_DEEP } Brackets;

// Sets each bracket's span. One that is never closed reaches to the token after the last.
// `fault` gets the first token at fault.
Brackets tokens_pair(Token *tokens, gsize count, const Token **fault);
