// One #define: where it stands, and its tokens once they are needed.
#pragma once

#include "front/c/lexer.h"

enum { PARAMETER_LIMIT = 256 };

typedef enum {
    SHAPE_CODE,
    SHAPE_EXPRESSION, // literals, names and operators
    SHAPE_NAME,
    SHAPE_CALL, // a name and its parentheses
} Shape;

typedef struct {
    Origin origin;  // of its tokens: only the file is set
    int parameters; // -1 for an object-like macro
    gboolean is_variadic;
    gboolean is_idle; // it is empty, or as good as: `(void)0`
    Shape shape;
    guint count;
    Token body[]; // ends with a TOKEN_END
} MacroBody;

typedef struct {
    Name name;
    const SourceFile *file; // NULL for one that a compiler reported
    Lexer words;            // after the name
    MacroBody *parsed;
} Macro;

// Reads the name that follows `define` or `undef`. FALSE where there is none, or it is a keyword.
gboolean macro_init(Macro *macro, const SourceFile *file, Lexer words);
void macro_clear(Macro *macro);

// Safe on any thread.
const MacroBody *macro_body(const Macro *macro);

// Whether both are written alike.
gboolean macros_are_alike(const Macro *a, const Macro *b);

// FALSE only where no file defines a macro of that name.
static inline gboolean name_may_be_macro(Name name) {
    return __atomic_load_n(&name_head(name)->was_macro, __ATOMIC_RELAXED);
}

static inline gboolean token_may_be_macro(const Token *token) {
    return token->kind == TOKEN_NAME ? !(token->flags & TOKEN_SETTLED) && name_may_be_macro(token->name)
                                     : token->kind == KEY_COUNTER;
}
