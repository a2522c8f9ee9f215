// Text to tokens, one at a time. Copy a Lexer to look ahead.
#pragma once

#include "parse/token.h"

typedef struct {
    const char *at;
    const char *end; // no token starts here or later; the text goes on to a NUL
    guint line;
    guint16 origin;
    gboolean line_start;   // a `#` here starts a directive
    gboolean in_directive; // no `#` does
    guint open_comment;    // the line of a comment that never ends, or 0
} Lexer;

// `text` ends in a NUL.
Lexer lexer_for_text(const char *text, gsize length, guint16 origin);

// Reads what follows the `#` of a TOKEN_DIRECTIVE.
Lexer lexer_for_directive(const Token *directive);

// Gives TOKEN_END at the end, again and again.
Token lexer_next(Lexer *lexer);

// Appends all that is left to an array of Token.
void lexer_drain(Lexer *lexer, GArray *tokens);
