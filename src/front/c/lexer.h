// Text to tokens, one at a time, and ways past text that make none. Copy a Lexer to look ahead.
#pragma once

#include "front/c/token.h"

// A longer string, such as a shader, is cut short.
enum { STRING_LIMIT = 2048 };

typedef struct {
    const char *text; // what places count from; it goes on to a NUL
    const char *at;
    const char *end; // no token starts here or later
    guint line;
    gboolean in_directive; // no `#` starts one
    guint open_comment;    // the line of a comment that never ends, or 0
} Lexer;

Lexer lexer_for_text(const char *text, gsize length);

// Reads what follows the `#` of a TOKEN_DIRECTIVE of `text`.
Lexer lexer_for_directive(const char *text, const Token *directive);

// Sets the kind, the spelling, the flags and the place, but not the origin. Gives TOKEN_END at the end, again
// and again.
void lexer_next(Lexer *lexer, Token *token);

// The next TOKEN_DIRECTIVE, far more quickly than by reading the tokens before it.
void lexer_next_directive(Lexer *lexer, Token *token);

typedef enum {
    DIRECTIVE_OTHER,
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELIFDEF,
    DIRECTIVE_ELIFNDEF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
} Directive;

// Reads the first word of a directive.
Directive lexer_directive(Lexer *words);

// What the rest of an #include names, or NULL.
Name lexer_included(const Lexer *words);

// Whether the rest of a directive has more of one brace than of the other.
gboolean lexer_is_unbalanced(const Lexer *words);

typedef enum {
    SKIP_PLAIN,
    SKIP_GUARDED, // it has an #if
    SKIP_DEFINES, // it has a #define or an #undef
    SKIP_REFUSED, // only the preprocessor can tell its end, or it has to see what is inside
    SKIP_ENDLESS,
} BraceSkip;

// After a `{`, moves to just before its `}`; or, where it refuses, not at all.
BraceSkip lexer_skip_braces(Lexer *lexer);

// After a comma, moves past the items that hold only numbers, each with its comma. Whether there were any.
gboolean lexer_skip_numbers(Lexer *lexer);
