// What one simple statement, or one returned value, does for an op.
#pragma once

#include "parse/token.h"

typedef enum {
    EFFECT_NONE,     // declares, logs, or reports success
    EFFECT_ASSERTS,  // demands its first argument
    EFFECT_PREPARES, // may be work, or only what comes before it
    EFFECT_WORKS,
    EFFECT_FAILS,   // sets a status that later code can overwrite
    EFFECT_REFUSES, // throws, aborts, or says "not implemented"
} Effect;

Effect effect_of_statement(TokenRange statement);
Effect effect_of_return(TokenRange value);

// Whether the tokens say "not supported" or the like, and not just that something went wrong.
gboolean tokens_say_unsupported(TokenRange range);

// The name that the range's last call outside brackets calls, or NULL.
const Token *tokens_last_callee(TokenRange range);

// Whether the statement assigns to a variable such as `ok` or `status`.
gboolean statement_sets_status(TokenRange statement);

// Whether a call in it has several arguments: a getter takes one at most, and a kernel takes more.
gboolean tokens_pass_several(TokenRange range);
