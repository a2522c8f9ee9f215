// Tokens of the C family: C, C++, CUDA and Objective-C.
#pragma once

#include "ir/build.h"

#include <string.h>

// A one-character punctuator is its own kind. `>>` is two tokens, since it may close two templates.
typedef enum {
    TOKEN_END = 0,
    TOKEN_STRAY = 1, // a bracket with no partner
    TOKEN_SCOPE = 128,
    TOKEN_ARROW,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_PASTE,
    TOKEN_SHIFT,
    TOKEN_LAUNCH,
    TOKEN_ELLIPSIS,
    TOKEN_UPDATE,    // += and the like; see `sign`
    TOKEN_STEP,      // ++ and --
    TOKEN_DIRECTIVE, // a whole preprocessor line
    TOKEN_OMITTED,   // stands for a long run of numbers
    TOKEN_PARAMETER, // in a macro's body; `span` says which
    TOKEN_MACRO_END, // among the tokens that wait to be scanned again
    TOKEN_NUMBER,    // or a character
    TOKEN_STRING,
    TOKEN_NAME,

    // Keywords follow TOKEN_NAME, because to the preprocessor they are names too. First, those that can start
    // a declaration.
    KEY_BUILTIN, // int, unsigned, auto
    KEY_CONST,
    KEY_STATIC,
    KEY_EXTERN,
    KEY_TYPEDEF,
    KEY_QUALIFIER, // it changes nothing that the IR keeps
    KEY_ATTRIBUTE, // likewise, with what follows in parentheses
    KEY_ENUM,
    KEY_CLASS, // from here to KEY_CATCH, C may use the word as a name
    KEY_TYPENAME,
    KEY_VIRTUAL,
    KEY_TEMPLATE,
    KEY_NAMESPACE,
    KEY_USING,
    KEY_ACCESS,
    KEY_NEW,
    KEY_DELETE,
    KEY_TRY,
    KEY_CATCH,
    KEY_CASE,
    KEY_DEFAULT,
    KEY_SWITCH,
    KEY_IF,
    KEY_ELSE,
    KEY_FOR,
    KEY_WHILE,
    KEY_DO,
    KEY_RETURN,
    KEY_BREAK,
    KEY_CONTINUE,
    KEY_GOTO,
    KEY_ASM,
    KEY_STATIC_ASSERT,
    KEY_THROW,
    KEY_OPERATOR,
    KEY_TYPEOF,
    KEY_SIZEOF,
    KEY_CAST,
    KEY_TRUE,
    KEY_FALSE,
    KEY_NULL,
    KEY_NOT,
    KEY_AND,
    KEY_OR,
    KEY_XOR,
    KEY_COUNTER, // __LINE__ and __COUNTER__
} TokenKind;

enum {
    TOKEN_SPACED = 1 << 0, // white space came before it
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_GENERATED = 1 << 2, // it comes from a macro's definition, and has the place of the call
    TOKEN_LISTED = 1 << 3,   // and there it is a whole argument of another macro, so it is cited at `written`
    TOKEN_SETTLED = 1 << 4,  // a name that is not to be expanded
    TOKEN_CONSTANT = 1 << 5, // a macro that stands for a constant; `span` is the version of the macros
    TOKEN_SKIPPED = 1 << 6,  // a `{` whose inside was left out; `version` is that of the macros
};

typedef struct Token {
    Name name; // of a name, a number, or a string without its quotes
    const Origin *origin;
    union {
        const struct Token *written; // in the macro's definition
        struct {
            guint32 version;
            guint32 expansions; // of a brace: how many came before it
        };
    };
    guint32 line, begin, end;
    gint32 span; // from an opening bracket to its partner
    guint8 kind; // TokenKind
    guint8 flags;
    char sign;
} Token;

// All zero is an empty one.
typedef struct {
    Token *items;
    guint count, room;
} Tokens;

void tokens_reserve(Tokens *tokens, guint more);

// The new token's place, which holds until the next is added.
static inline Token *tokens_add(Tokens *tokens) {
    if (G_UNLIKELY(tokens->count == tokens->room))
        tokens_reserve(tokens, 1);
    return &tokens->items[tokens->count++];
}

// Call before any token is read.
void keywords_init(void);

static inline gboolean token_is(const Token *token, const char *text) {
    return token->kind >= TOKEN_NAME && strcmp(token->name, text) == 0;
}

static inline gboolean token_opens(const Token *token) {
    return token->kind == '(' || token->kind == '[' || token->kind == '{';
}

static inline gboolean token_closes(const Token *token) {
    return token->kind == ')' || token->kind == ']' || token->kind == '}';
}

// Whether nothing more of its group follows.
static inline gboolean token_ends(const Token *token) {
    return token_closes(token) || token->kind == TOKEN_END;
}

// The next token, past the whole group where `token` opens one.
static inline const Token *token_after(const Token *token) {
    return token + (token_opens(token) ? token->span + 1 : 1);
}

// The first token of that kind from `token` on and outside inner brackets, or NULL.
const Token *tokens_find(const Token *token, int kind);

gboolean name_has_lower_case(Name name);

// Whether it is spelt as macros are: IN_CAPITALS, __reserved or _Annotation_.
gboolean token_is_macro_like(const Token *token);

void token_spell(const Token *token, GString *text);

// The source text, cut short past `limit` bytes.
Name tokens_quote(const Token *begin, const Token *end, gsize limit);

#define NESTING_LIMIT 256
enum { END_MARGIN = 4 };
typedef enum { BRACKETS_BALANCED, BRACKETS_UNBALANCED, BRACKETS_TOO_DEEP } Brackets;

// Makes the tokens after the first, which is a TOKEN_END, ready for the parser: every bracket gets a partner
// or becomes TOKEN_STRAY, and so many TOKEN_ENDs follow that a look ahead needs no test. `fault` gets the
// first token at fault.
Brackets tokens_seal(Tokens *tokens, Token *fault);
